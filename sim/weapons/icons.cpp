#include "weapons/icons.hpp"

#include <fmt/format.h>

#include "rules/angles.hpp"

namespace fairshot::sim {

std::vector<EffectIcon> effect_icons(const Round& round) {
  std::vector<EffectIcon> icons;
  const auto add = [&](std::string_view name, float strength, float second_grade, float third_grade, std::string text) {
    if (strength > 0)
      icons.push_back({name, 1 + int{strength >= second_grade} + int{strength >= third_grade}, std::move(text)});
  };
  const auto add_splinters = [&](std::string_view name, const Splinters& splinters) {
    add(name, static_cast<float>(splinters.count) * splinters.damage, 500, 5000,
        fmt::format("{} pieces that fly {:g} m and defeat {:g} mm", splinters.count, splinters.radius_m,
                    splinters.penetration_mm));
  };
  const Warhead& warhead = round.warhead;
  add("kinetic", round.kinetic_damage, 100, 3000, fmt::format("{:g} hit points", round.kinetic_damage));
  const float from_deg = warhead.ricochet_from_rad / radians(1), full_deg = warhead.ricochet_full_rad / radians(1);
  add("ricochet", warhead.ricochet_chance * (90 - (from_deg + full_deg) / 2), 15, 30,
      fmt::format("from {:.0f} deg, and {:.0f}% at {:.0f} deg", from_deg, 100 * warhead.ricochet_chance, full_deg));
  add_splinters("spall", warhead.spall);
  add("fire", warhead.fire_chance, 0.2F, 0.5F, fmt::format("{:.0f}% by tracer or sparks", 100 * warhead.fire_chance));
  if (const std::optional<Charge>& charge = warhead.charge) {
    add("blast", charge->blast.armour_mm, 10, 35,
        fmt::format("defeats {:g} mm close up, and reaches {:g} m", charge->blast.armour_mm, charge->blast.radius_m));
    add_splinters("fragments", charge->fragments);
  }
  return icons;
}

}  // namespace fairshot::sim
