// The tick pose: what a client draws of someone else's entity at a tick.
//
// It is a pure function of the states as sent and of the client's views at that tick and the few before. The client
// calls it to draw, and the server calls it to judge, only for the targets that have a round nearby.
#pragma once

#include "snapshots/records.hpp"
#include "views/trail.hpp"

namespace fairshot::detail {

/// All that decides what a client drew at one tick.
struct View {
  Tick tick = -1;
  Window applied;  ///< The snapshots that had taken effect.
  int delay = 0;   ///< Of interpolated entities, in subticks.
};
using ViewLog = Ring<View>;

struct TickPose {
  enum class Status : std::uint8_t {
    drawn,
    absent,     ///< The client has not heard of the entity, or knows that it is gone.
    forgotten,  ///< Its snapshot is no longer kept.
  };
  Status status = Status::absent;
  std::uint8_t teleports = 0;
  ClientId owner = no_client;
  Tick age = 0;               ///< From its snapshot to the time drawn.
  bool interpolated = false;  ///< A later snapshot was there too.
};

/// Writes `state` only when the result is `drawn`.
TickPose tick_pose(const Rules& rules, Trail& trail, const Mentions& mentions, const ViewLog& views, Tick tick,
                   void* state);

}  // namespace fairshot::detail
