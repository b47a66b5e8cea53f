// Keeps a trooper out of other troopers, the ball, jeeps, doors and barricades, as its player drew them.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

/// Follows the trooper's run in each step that it takes on foot.
void resolve_contacts(const TrooperStep& now);

/// 0 where troopers pass through each other.
inline float trooper_spacing_m(const SkirmishRules& rules) {
  return rules.has(Feature::brawl) ? 2 * rules.figures.body.radius_m : 0;
}

/// The level move that takes a point at `place` to at least `distance_m` from `centre`.
Vec3d move_clear_of(Vec3d centre, double distance_m, Vec3d place);

}  // namespace fairshot::sim
