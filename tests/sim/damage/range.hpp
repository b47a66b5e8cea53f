#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "damage/strike.hpp"

namespace fairshot::sim {

/// A round and a target, built in or from a test's own text.
struct FiringRange {
  FiringRange(std::string_view round_name, std::string_view layout_name, const std::vector<DataSource>& files = {})
      : catalogue(Catalogue::with(files)),
        round(*catalogue->find<Round>(round_name)),
        layout(*catalogue->find<Layout>(layout_name)),
        parts(layout.hull),
        condition(intact(layout)) {}

  Victim victim() const { return {layout, parts, condition.health}; }

  /// At the muzzle speed, unless `speed_share` says otherwise.
  StrikeResult fire(Vec3f point, Vec3f direction, std::uint64_t key = 1, float speed_share = 1) {
    return strike(victim(), round, {point, normalised(direction) * round.muzzle_speed_mps * speed_share}, key, &trace);
  }

  std::size_t module(std::string_view name) const {
    for (std::size_t i = 0;; ++i) {
      if (layout.modules.at(i).name == name) return i;
    }
  }
  int damage(const StrikeResult& result, std::string_view name) const { return result.harm.damage[module(name)]; }

  /// The first of its kind in the last trace, or null.
  const TraceStep* step(TraceStep::Event event) const {
    const auto found =
        std::find_if(trace.steps.begin(), trace.steps.end(), [&](const auto& s) { return s.event == event; });
    return found == trace.steps.end() ? nullptr : &*found;
  }

  std::shared_ptr<const Catalogue> catalogue;
  Round round;
  const Layout& layout;
  std::vector<Part> parts;
  Condition condition;
  Trace trace;
};

/// A 4 m cube whose back is at x = 0, and whatever `more` adds. BR-471 is set to defeat 200 mm.
inline FiringRange cube_range(std::string_view material, double thickness_mm, std::string_view more = "") {
  const std::string text = fmt::format(R"(kind = "layout"
[[parts]]
name = "cube"
shape = "box"
centre_m = [2, 0, 0]
size_m = [4, 4, 4]
material = "{}"
thickness_mm = {}
{})",
                                       material, thickness_mm, more);
  FiringRange range("br471", "cube", {{"cube.toml", text}});
  range.round.muzzle_penetration_mm = 200;
  return range;
}

/// A module across the cube, from `x_m` on.
inline std::string slab(std::string_view name, double x_m, double depth_m, std::string_view more = "") {
  return fmt::format(R"([[solids]]
name = "{}"
part = "cube"
shape = "box"
centre_m = [{}, 0, 0]
size_m = [{}, 3.9, 3.9]
material = "machinery"
role = "engine"
health = 60000
{}
)",
                     name, x_m + depth_m / 2, depth_m, more);
}

}  // namespace fairshot::sim
