// How rounds pass through the static world.
#pragma once

#include "fairshot/game.hpp"

namespace fairshot::detail {

/// A round goes on, or bursts, this far from a surface, so that the next cast does not start inside it.
inline constexpr double surface_gap_m = 0.01;
/// The most walls that a round meets in one step.
inline constexpr int max_legs = 16;

/// Whether a round that has passed `passed_m` of wall passes `wall` too.
inline bool can_pass(const Surface& wall, float passed_m, float penetration_m) {
  return penetration_m > 0 && wall.thickness_m >= 0 && passed_m + wall.thickness_m <= penetration_m;
}

/// Whether the walls between two points are at most `penetration_m` thick in all.
inline bool penetrates(const Game& game, Vec3d from, Vec3d to, float penetration_m) {
  float passed_m = 0;
  for (int leg = 0; leg < max_legs; ++leg) {
    const float reach = game.cast_world(from, to);
    if (reach >= 1) return true;
    if (penetration_m == 0) return false;
    const Vec3d direction = normalised(to - from), entry = lerp(from, to, double{reach});
    const Surface wall = game.surface_at(entry, direction);
    if (!can_pass(wall, passed_m, penetration_m)) return false;
    passed_m += wall.thickness_m;
    from = entry + direction * (wall.thickness_m + surface_gap_m);
    if (dot(to - from, direction) <= 0) return true;
  }
  return false;
}

}  // namespace fairshot::detail
