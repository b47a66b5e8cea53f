// Point-mass flight: gravity, Mach-dependent drag, wind, and thinner, colder air with height.
#pragma once

#include <limits>

#include "ballistics/drag.hpp"
#include "fairshot/game.hpp"

namespace fairshot::sim {

/// z is the height above sea level.
struct Surroundings {
  Vec3f wind_mps;
  /// Level ground that stops rounds. By default there is none, and `reach` is left alone.
  float ground_z_m = std::numeric_limits<float>::lowest();
  /// Against the dry standard atmosphere. 78% humidity makes it 0.995.
  float air_density = 1;
};

/// Flies a batch through one step, to second order in `dt_s`. A round's result has the same bits on every instruction
/// set, and wherever it sits in a batch.
void fly(const Drag& drag, const Surroundings& surroundings, float dt_s, const RoundBatch& rounds);

struct Projectile {
  Vec3d position;
  Vec3f velocity_mps;
};

/// One round, one step later.
Projectile flown(const Drag& drag, const Surroundings& surroundings, float dt_s, const Projectile& round);

}  // namespace fairshot::sim
