// Points and lines against a hull at one instant of its step.
#pragma once

#include "fairshot/description.hpp"
#include "fairshot/sweep.hpp"

namespace fairshot::detail {

inline bool is_shield(const EntityType& type, std::size_t part) {
  return (type.hull[part].layers & type.shield_layers) != 0;
}
/// A barrier ends every round that hits it, and shelters what is behind it from blasts and swings.
inline bool is_barrier(const EntityType& type, std::size_t part) { return type.is_cover || is_shield(type, part); }
inline bool has_barriers(const EntityType& type) { return type.is_cover || type.shield_layers != 0; }

inline bool can_be_hit(const Part& part, std::uint32_t layers) { return part.enabled && (part.layers & layers) != 0; }

/// Where a part's own frame lies in the world.
Pose part_pose(const MovingHull& hull, std::size_t part, float fraction);
/// The point of the solid part that is nearest to `point`. Both are in the part's frame.
Vec3f nearest_in_part(const Part& part, Vec3f point);
/// Whether `line`, whose radius is ignored, touches one of the hull's barriers.
bool touches_barrier(const EntityType& type, const MovingHull& hull, float fraction, const Ray& line);
/// Whether `line` comes near enough to touch anything within `bound`.
bool passes_through(const TargetBound& bound, float fraction, const Ray& line);

}  // namespace fairshot::detail
