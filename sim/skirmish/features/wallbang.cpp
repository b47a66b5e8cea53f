#include "skirmish/features/wallbang.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

double length_inside_m(const Wall& wall, Vec3d from, Vec3d to) {
  const double enter = wall.cast(from, to);
  return enter < 1 ? (1 - wall.cast(to, from) - enter) * length(to - from) : 0;
}

}  // namespace

void let_penetrate(const SkirmishRules& rules, RoundKind& bullet) {
  bullet.penetration_m = rules.figures.wallbang.penetration_m;
  bullet.max_victims = static_cast<std::uint8_t>(rules.figures.wallbang.victims);
}

Surface surface_of(const InfantryMap& map, Vec3d point, Vec3d direction) {
  // `point` comes from a share that is a float, so it may lie a little to either side of the face.
  constexpr double slack_m = 0.002;
  const Vec3d outside = point - direction * slack_m;
  for (const Wall& wall : map.walls.all()) {
    if (wall.cast(outside, point + direction * slack_m) >= 1) continue;
    const Vec3d offset = point - wall.centre(), half = (wall.high - wall.low) / 2.0;
    const Vec3d beyond{std::abs(offset.x) - half.x, std::abs(offset.y) - half.y, std::abs(offset.z) - half.z};
    const Vec3f axis = beyond.x >= std::max(beyond.y, beyond.z) ? forward_axis
                       : beyond.y >= beyond.z                   ? left_axis
                                                                : up_axis;
    const double thickness_m = length_inside_m(wall, outside, point + direction * (2 * length(half)));
    return {dot(Vec3f(offset), axis) < 0 ? -axis : axis, static_cast<float>(thickness_m)};
  }
  return {up_axis};
}

double wall_between_m(const InfantryMap& map, Vec3d from, Vec3d to) {
  double total_m = 0;
  for (const Wall& wall : map.walls.all()) total_m += length_inside_m(wall, from, to);
  return total_m;
}

}  // namespace fairshot::sim
