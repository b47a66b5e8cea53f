// Aircraft as a battle sees them.
#pragma once

#include "battle/battle.hpp"
#include "dogfight/aircraft.hpp"

namespace fairshot::sim {

/// A battle's aircraft, and where they fight.
struct Sky {
  bool has(TypeId type) const { return type >= first_type; }
  const Airframe& airframe(TypeId type) const { return airframes[type - first_type]; }

  const Battle& battle;
  const std::vector<Airframe>& airframes;
  std::size_t first_type = 0;
  Vec3d centre;  ///< Where the fight starts, and where aces bring it back to.
  double start_radius_m = 0;
  float start_speed_mps = 130;
};

/// Adds a type for each airframe, as the battle's last. Its input must start with a `PilotInput`, and `sky` must last.
void add_fighters(Battle& battle, const Sky& sky);

}  // namespace fairshot::sim
