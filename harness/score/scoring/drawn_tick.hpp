// What is kept of a tick that a client drew, until the truth about it is known.
#pragma once

#include <vector>

#include "fairshot/game.hpp"

namespace fairshot::harness {

struct DrawnPose {
  EntityId id;
  TypeId type = 0;
  std::uint8_t teleports = 0;
  bool continuous = false;
  bool own = false;
  bool in_sight = false;  ///< Of the viewer's eye.
  Pose pose;
};

/// Where one of the client's own entities was on its parent.
struct DrawnRide {
  EntityId id, parent;
  Vec3d local_position;
};

struct DrawnTick {
  Tick tick = 0;
  bool compared = false;
  EntityId viewer;  ///< The entity from which the client looked, if it had one.
  Vec3d eye;
  std::uint64_t corrections = 0;  ///< That came straight after this tick was shown.
  std::vector<DrawnPose> poses;   ///< Of living entities.
  std::vector<DrawnRide> rides;
};

}  // namespace fairshot::harness
