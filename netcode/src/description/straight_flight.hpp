#pragma once

#include "fairshot/game.hpp"

namespace fairshot::detail {

/// The default flight, around whichever `cast_world` its caller can reach most directly.
template <typename CastWorld>
void fly_straight(const Moment& moment, const RoundBatch& rounds, CastWorld cast_world) {
  for (std::size_t i = 0; i < rounds.count; ++i) {
    const Vec3d from{rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]};
    const Vec3f velocity_mps{rounds.velocity_x[i], rounds.velocity_y[i], rounds.velocity_z[i]};
    const Vec3d to = from + Vec3d(velocity_mps * ((1 - rounds.start_fraction[i]) * moment.dt_s));
    rounds.to_x[i] = to.x;
    rounds.to_y[i] = to.y;
    rounds.to_z[i] = to.z;
    rounds.reach[i] = cast_world(from, to);
  }
}

}  // namespace fairshot::detail
