#include "damage/condition.hpp"

#include <algorithm>
#include <limits>

namespace fairshot::sim {
namespace {

std::uint8_t nearest_module_left(const Layout& layout, const ModulePoints& health, Vec3f from) {
  std::uint8_t nearest = no_module;
  float least_m = std::numeric_limits<float>::infinity();
  for (std::size_t i = 0; i < layout.modules.size(); ++i) {
    const float distance_m = length(layout.modules[i].centre - from);
    if (health[i] > 0 && distance_m < least_m) nearest = static_cast<std::uint8_t>(i), least_m = distance_m;
  }
  return nearest;
}

}  // namespace

Condition intact(const Layout& layout) {
  Condition condition{.extinguishers = static_cast<std::uint8_t>(layout.extinguishers)};
  for (std::size_t i = 0; i < layout.modules.size(); ++i) condition.health[i] = layout.modules[i].health;
  return condition;
}

void suffer(Condition& condition, const Harm& harm) {
  for (std::size_t i = 0; i < max_modules; ++i) condition.health[i] -= std::min(condition.health[i], harm.damage[i]);
  if (!condition.on_fire()) condition.burning = harm.ignites;
}

bool is_lost(const Layout& layout, const ModulePoints& health) {
  int crew_alive = 0;
  for (std::size_t i = 0; i < layout.modules.size(); ++i) {
    if (layout.modules[i].vital && health[i] == 0) return true;
    crew_alive += is_crew(layout.modules[i].role) && health[i] > 0;
  }
  return crew_alive < layout.least_crew;
}

float efficiency(const Layout& layout, const ModulePoints& health, ModuleRole role) {
  float worst = 1;
  for (std::size_t i = 0; i < layout.modules.size(); ++i) {
    const Module& module = layout.modules[i];
    if (module.role == role) worst = std::min(worst, static_cast<float>(health[i]) / module.health);
  }
  return worst;
}

void burn(const Layout& layout, Condition& condition, Tick tick, float dt_s) {
  if (condition.burning >= layout.modules.size()) return;
  // Whole points fall at fixed times of the match, so that no fraction need be kept.
  const auto points_by = [&](Tick end) {
    return std::floor(static_cast<double>(end) * dt_s * layout.fire_damage_per_s);
  };
  std::uint16_t& health = condition.health[condition.burning];
  health -= static_cast<std::uint16_t>(std::min<double>(health, points_by(tick) - points_by(tick - 1)));
  if (health > 0) return;
  condition.burning = nearest_module_left(layout, condition.health, layout.modules[condition.burning].centre);
}

bool extinguish(Condition& condition) {
  if (!condition.on_fire() || condition.extinguishers == 0) return false;
  --condition.extinguishers;
  condition.burning = no_module;
  return true;
}

}  // namespace fairshot::sim
