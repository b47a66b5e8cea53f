#pragma once

#include <bit>
#include <cassert>
#include <limits>

#include "support/storage.hpp"

namespace fairshot::detail {

/// A body's state at one tick. The state is null if the body is not there.
struct Posed {
  const void* state = nullptr;
  std::uint8_t teleports = 0;  ///< Differs between two ticks when the body jumped.
};

/// Where a step starts. A body that has just appeared or jumped stands still at its new pose, so that nothing is hit on
/// the way there.
inline Posed start_of_step(Posed before, Posed after) {
  return before.state != nullptr && before.teleports == after.teleports ? before : after;
}

/// One body's states over its last few ticks. Recording a tick overwrites the oldest.
class PoseHistory {
 public:
  explicit PoseHistory(Memory memory) : states_(memory), stamps_(memory) {}

  /// Forgets everything. `ticks` must be a power of two.
  void reset(std::size_t state_bytes, std::size_t ticks) {
    assert(std::has_single_bit(ticks));
    states_.reset(state_bytes, ticks);
    stamps_.assign(ticks, {});
  }
  void clear() { stamps_.assign(stamps_.size(), {}); }

  /// Returns where to write the state of `tick`. If that tick is held already, its state is still there.
  void* record(Tick tick, std::uint8_t teleports) {
    stamps_[place(tick)] = {tick, teleports};
    return states_.at_tick(tick);
  }
  void forget(Tick tick) {
    if (holds(tick)) stamps_[place(tick)] = {};
  }
  bool holds(Tick tick) const { return stamps_[place(tick)].tick == tick; }
  Posed at(Tick tick) const {
    return holds(tick) ? Posed{states_.at_tick(tick), stamps_[place(tick)].teleports} : Posed{};
  }
  /// The tick must be held.
  void* state(Tick tick) {
    assert(holds(tick));
    return states_.at_tick(tick);
  }
  /// The memory that `record` will give for `tick`, for a caller that learns the teleports while it writes the state.
  void* storage(Tick tick) { return states_.at_tick(tick); }

 private:
  struct Stamp {
    Tick tick = std::numeric_limits<Tick>::min();
    std::uint8_t teleports = 0;
  };
  std::size_t place(Tick tick) const { return ring_place(tick, stamps_.size()); }

  StateArray states_;
  Vector<Stamp> stamps_;
};

}  // namespace fairshot::detail
