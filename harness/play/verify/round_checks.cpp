// Whether a game gives blasts, swings, homing, bounces and penetration what they need.
#include <fmt/format.h>

#include <algorithm>

#include "play/verify/inspector.hpp"

namespace fairshot::harness {
namespace {

/// Fewer cases than this can all be chance: a missile fired blind, or a ray into the ground.
constexpr std::size_t telling_count = 10;

bool is_buried(const Game& game, Vec3d point) {
  constexpr double way_m = 0.01;
  const std::array<Vec3d, 3> ways = {{{way_m, 0, 0}, {0, way_m, 0}, {0, 0, way_m}}};
  return std::ranges::all_of(ways, [&](Vec3d way) {
    return game.cast_world(point, point + way) < 1 && game.cast_world(point, point - way) < 1;
  });
}

}  // namespace

void Inspector::check_shot(Tick tick, const Shot& shot) {
  const RoundKind& kind = description_.rounds[shot.kind];
  RoundUse& use = round_uses_[shot.kind];
  ++use.fired;
  use.with_target += shot.target ? 1 : 0;
  use.buried += kind.lifetime_s == 0 && is_buried(*fresh_, shot.origin) ? 1 : 0;
  if (kind.swing_half_angle_rad > 0 && shot.velocity_mps == Vec3f{})
    report({"round", kind.name, "velocity_mps", {}, tick, "a swing needs it for its direction, and it is zero"});
}

void Inspector::check_surface(Vec3d point, Vec3d direction, const Surface& surface) {
  const auto complain = [&](const char* check, const std::string& message) {
    report({check, "", "surface_at", {}, tick_, message});
  };
  ++surface_count_;
  has_thin_wall_ |= std::isfinite(surface.thickness_m);
  const Surface other = fresh_->surface_at(point, direction);
  if (!(std::abs(length(surface.normal) - 1) < 0.01F)) {
    complain("surface", fmt::format("it gives a normal of length {}, instead of 1", length(surface.normal)));
  } else if (!(surface.thickness_m >= 0)) {
    complain("surface", fmt::format("it gives a thickness of {}, so nothing passes", surface.thickness_m));
  } else if (other.normal != surface.normal || other.thickness_m != surface.thickness_m) {
    complain("instance", "it describes the same wall differently on another instance of the game");
  }
}

void Inspector::check_round_uses() {
  for (std::size_t id = 0; id < round_uses_.size(); ++id) {
    const RoundKind& kind = description_.rounds[id];
    const RoundUse& use = round_uses_[id];
    if (use.fired < telling_count) continue;
    if (kind.homing_radps > 0 && use.with_target == 0)
      report({"round", kind.name, "target", {}, tick_, "it homes, but no shot of it set Shot::target"});
    if (4 * use.buried > use.fired) {
      report({"round",
              kind.name,
              "origin",
              {},
              tick_,
              fmt::format("{} of its {} blasts were inside the static world, which shelters everyone from them. Keep "
                          "the origin a centimetre clear of it",
                          use.buried, use.fired)});
    }
    if (kind.penetration_m > 0 && surface_count_ >= telling_count && !has_thin_wall_) {
      report({"surface",
              kind.name,
              "penetration_m",
              {},
              tick_,
              "every wall that rounds met was infinitely thick. Override surface_at to give each wall's thickness"});
    }
  }
}

}  // namespace fairshot::harness
