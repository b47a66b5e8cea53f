#pragma once

#include "description/timing.hpp"
#include "server/tick/server_time.hpp"
#include "server/tick/time_scale.hpp"
#include "support/steady_time.hpp"

namespace fairshot::detail {

/// Says when the server's ticks are due. Each function takes the caller's time, and the next tick to be run.
class ServerClock {
 public:
  /// Of the ticks that one update runs, so that its caller can still read each of them from the history.
  static constexpr double max_update_s = 1;

  ServerClock(const Timing& timing, const Hooks& hooks) : timing_(timing), hooks_(hooks), scale_(timing) {}

  TimeScale& scale() { return scale_; }

  /// At the start of each update. It starts the clock, and decides what becomes of a stall.
  void advance(double now_s, Tick next);
  bool is_due(double now_s, Tick next) const;
  /// Whether the clock has started, and the time is near the tick's: not in a stall, and not set back.
  bool is_current(double now_s, Tick next) const {
    return anchor_s_ && behind_s(now_s, next) <= max_update_s && now_s >= wake_s(next) - max_update_s;
  }
  /// The clock must have started.
  ServerTime time_at(double now_s) const;
  /// Connections are served at each tick, and at the real tick rate while ticks are slower. True if that is now.
  bool take_beat(double now_s, Tick next, bool has_ticked);
  /// When the next tick or beat is due. Minus infinity until the clock starts.
  double wake_s(Tick next) const;

 private:
  /// Infinite in a pause.
  double due_s(Tick next) const;
  double behind_s(double now_s, Tick next) const { return now_s - due_s(next); }

  const Timing& timing_;
  const Hooks& hooks_;
  TimeScale scale_;
  SteadyTime time_;
  std::optional<double> anchor_s_;
  double anchor_unscaled_ = 0;
  double beat_s_ = 0;         ///< Of the last.
  double last_behind_s_ = 0;  ///< At the start of the last update.
};

}  // namespace fairshot::detail
