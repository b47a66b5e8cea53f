// Lines of sight and of fire, through the static world and the entities that are cover.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// How far from a surface a round goes on, or bursts.
inline constexpr double surface_gap_m = 0.01;

/// Where an entity looks from, and what others look at: the centre of its hull's first part, or its position.
Vec3d eye_of(const Scene& scene, const Mover& mover, double fraction);

/// The lines from one point, at one instant of a scene.
struct Outlook {
  const ScoringRules& rules;
  const Scene& scene;
  double fraction = 1;
  Vec3d from;
  EntityId source;  ///< Who looks or shoots, and so is not in the way.
  std::uint32_t layers = all_layers;
  float penetration_m = 0;  ///< How much static wall is no obstacle.

  /// `point` is on `target`, which is therefore not in the way.
  bool reaches(Vec3d point, EntityId target) const {
    const bool passes_world = penetration_m > 0 ? passes_walls(point) : rules.game.cast_world(from, point) >= 1;
    return passes_world && (!scene.may_have_cover() || passes_covers(point, target));
  }
  bool reaches_eye(const Mover& mover) const { return reaches(eye_of(scene, mover, fraction), mover.id); }
  /// Whether a line reaches the centre of any part, or its surface along one of its own axes.
  bool reaches_any_part(const Mover& mover) const;

  bool passes_walls(Vec3d point) const;
  bool passes_covers(Vec3d point, EntityId target) const;
};

}  // namespace fairshot::harness
