// Rounds as the report lists them.
#pragma once

#include "fairshot/exhibits.hpp"
#include "weapons/round.hpp"

namespace fairshot::sim {

/// Its muzzle speed, its drag, and its firing table as far as it flies.
void describe_flight(const Drag& drag, float muzzle_speed_mps, float lifetime_s, RoundSheet& sheet);
/// The same, with what it does to armour.
void describe(const Round& round, RoundSheet& sheet);

}  // namespace fairshot::sim
