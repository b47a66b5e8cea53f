#pragma once

#include "fairshot/game.hpp"

namespace fairshot::harness {

/// An entity over one step.
struct Mover {
  EntityId id;
  TypeId type = 0;
  std::uint8_t teleports = 0;
  ClientId owner = no_client;
  bool alive = true;        ///< At the step's end.
  bool hittable = true;     ///< During the step.
  bool continuous = false;  ///< False when it has just appeared or jumped, and so stands still at `to`.
  Pose from, to;
  Vec3f velocity_from_mps, velocity_to_mps;
  const void *state_from = nullptr, *state_to = nullptr;
};

}  // namespace fairshot::harness
