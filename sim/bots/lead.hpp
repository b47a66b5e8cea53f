// Where to point a gun so that its round meets a moving target.
#pragma once

#include "ballistics/flight.hpp"
#include "bots/human.hpp"

namespace fairshot::sim {

struct Lead {
  Vec3f direction;  ///< A unit vector.
  float flight_s = 0;
};

/// For a round that flies straight, and takes nothing from the shooter's motion.
Lead straight_lead(Vec3d muzzle, float speed_mps, const Motion& target);

/// For a round that drops, slows and drifts, fired from a moving gun. Good for direct fire.
Lead ballistic_lead(const Projectile& gun, float muzzle_speed_mps, const Drag& drag, const Surroundings& surroundings,
                    const Motion& target);

}  // namespace fairshot::sim
