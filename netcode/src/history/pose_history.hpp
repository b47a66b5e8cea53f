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
///
/// A body that does not change can be *held*: one state then stands for every tick from some tick on, at a fixed
/// address. Only a change writes the ticks before it out, so a body that has long been still needs no more than that.
class PoseHistory {
 public:
  explicit PoseHistory(Memory memory) : states_(memory), stamps_(memory), held_(memory) {}

  /// Forgets everything. `ticks` must be a power of two.
  void reset(std::size_t state_bytes, std::size_t ticks) {
    describe(state_bytes, ticks);
    make_ring();
    held_from_ = never;
  }
  /// Forgets everything, and holds a copy of `posed` from `tick` on.
  void reset_held(std::size_t state_bytes, std::size_t ticks, Tick tick, Posed posed) {
    describe(state_bytes, ticks);
    hold(tick, posed);
    release_ring();
  }
  void clear() { stamps_.assign(stamps_.size(), {}), held_from_ = never; }
  std::size_t ticks() const { return ticks_; }

  /// Returns where to write the state of `tick`. If that tick is there already, so is its state. While the body is
  /// held, a tick from `held_since` on must be the newest, and the change is to all later ones too.
  void* record(Tick tick, std::uint8_t teleports) {
    if (tick >= held_from_) {
      write_out(tick - 1);
      held_from_ = tick, held_teleports_ = teleports;
      return held_.data();
    }
    stamps_[place(tick)] = {tick, teleports};
    return states_.at_tick(tick);
  }
  void forget(Tick tick) {
    if (is_in_ring(tick)) stamps_[place(tick)] = {};
  }
  bool holds(Tick tick) const { return tick >= held_from_ ? tick <= held_through_ : is_in_ring(tick); }
  Posed at(Tick tick) const {
    if (tick >= held_from_) return tick <= held_through_ ? Posed{held_.data(), held_teleports_} : Posed{};
    return is_in_ring(tick) ? Posed{states_.at_tick(tick), stamps_[place(tick)].teleports} : Posed{};
  }
  /// To write to, as with `record`. The tick must be there.
  void* state(Tick tick) {
    assert(holds(tick));
    return tick >= held_from_ ? record(tick, held_teleports_) : states_.at_tick(tick);
  }
  /// The memory that `record` will give for `tick`, for a caller that learns the teleports while it writes the state.
  void* storage(Tick tick) {
    assert(!is_held());
    return states_.at_tick(tick);
  }

  bool is_held() const { return held_from_ != never; }
  Tick held_since() const { return held_from_; }
  /// Holds a copy of `posed` from `tick` on.
  void hold(Tick tick, Posed posed) {
    held_.resize((state_bytes_ + 7) / 8);
    std::memcpy(held_.data(), posed.state, state_bytes_);
    held_from_ = tick, held_through_ = never, held_teleports_ = posed.teleports;
  }
  /// The held body is not there after `last`.
  void end_at(Tick last) { held_through_ = last; }
  /// Ends the hold. The ticks up to `newest` stay, and can be changed one by one.
  void let_go(Tick newest) {
    if (!is_held()) return;
    if (stamps_.empty()) make_ring();
    write_out(std::min(newest, held_through_));
    held_from_ = never;
  }
  /// Forgets the ticks before the held ones, and gives their memory back.
  void release_ring() { states_.release(), release(stamps_); }

 private:
  static constexpr Tick never = std::numeric_limits<Tick>::max();
  struct Stamp {
    Tick tick = std::numeric_limits<Tick>::min();
    std::uint8_t teleports = 0;
  };

  void describe(std::size_t state_bytes, std::size_t ticks) {
    assert(std::has_single_bit(ticks));
    state_bytes_ = static_cast<std::uint16_t>(state_bytes), ticks_ = static_cast<std::uint32_t>(ticks);
  }
  void make_ring() {
    states_.reset(state_bytes_, ticks_);
    stamps_.assign(ticks_, {});
  }
  /// Copies the held state to the ring, for the held ticks up to `last`.
  void write_out(Tick last) {
    if (last < held_from_) return;
    if (stamps_.empty()) make_ring();
    for (Tick tick = std::max(held_from_, last - ticks_ + 1); tick <= last; ++tick) {
      stamps_[place(tick)] = {tick, held_teleports_};
      states_.copy(states_.at_tick(tick), held_.data());
    }
  }
  std::size_t place(Tick tick) const { return ring_place(tick, ticks_); }
  bool is_in_ring(Tick tick) const { return !stamps_.empty() && stamps_[place(tick)].tick == tick; }

  Tick held_from_ = never;
  std::uint32_t ticks_ = 1;
  std::uint16_t state_bytes_ = 0;
  std::uint8_t held_teleports_ = 0;
  StateArray states_;
  Vector<Stamp> stamps_;
  Tick held_through_ = never;
  Vector<std::uint64_t> held_;
};

}  // namespace fairshot::detail
