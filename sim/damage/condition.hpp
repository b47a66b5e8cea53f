// The state of a vehicle's modules, and the rules of fire.
#pragma once

#include "damage/layout.hpp"

namespace fairshot::sim {

/// Hit points, by place in `Layout::modules`.
using ModulePoints = std::array<std::uint16_t, max_modules>;

struct Condition {
  ModulePoints health{};
  std::uint8_t burning = no_module;
  std::uint8_t extinguishers = 0;

  bool on_fire() const { return burning != no_module; }
};

/// What one hit or burst does.
struct Harm {
  ModulePoints damage{};  ///< Never more than the health that was left.
  std::uint8_t ignites = no_module;
};

/// As a vehicle spawns or respawns.
Condition intact(const Layout& layout);

void suffer(Condition& condition, const Harm& harm);

/// Whether a vital module is destroyed, or too few of the crew are alive.
bool is_lost(const Layout& layout, const ModulePoints& health);

/// The share of its health that the worst module in a role has left. 1 if the layout has none.
float efficiency(const Layout& layout, const ModulePoints& health, ModuleRole role);

/// One step of a fire, if there is one. It destroys its module, then moves to the nearest that is left.
void burn(const Layout& layout, Condition& condition, Tick tick, float dt_s);

/// Puts a fire out and uses up an extinguisher, if there are both.
bool extinguish(Condition& condition);

}  // namespace fairshot::sim
