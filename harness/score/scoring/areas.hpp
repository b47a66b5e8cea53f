// What a blast or a swing reaches at one instant.
#pragma once

#include "score/scoring/impact.hpp"

namespace fairshot::harness {

struct Area {
  Vec3d centre;
  double radius_m = 0;
  double fraction = 0;  ///< Of the scene's step.
  std::uint32_t layers = all_layers;
  Vec3d axis;                        ///< Of a swing.
  double half_angle_rad = 0;         ///< 0 for a blast.
  EntityId absent;                   ///< It is not hit, and blocks nothing.
  std::span<const EntityId> spared;  ///< These are not hit, but still block.
};

/// Replaces `impacts` with one for each entity in reach, nearest first.
void find_in_area(const ScoringRules& rules, const Scene& scene, const Area& area, std::vector<Impact>& impacts);

}  // namespace fairshot::harness
