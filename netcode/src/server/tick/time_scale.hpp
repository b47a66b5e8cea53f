#pragma once

#include "match/time_map.hpp"

namespace fairshot::detail {

/// Turns the scales that the game asks for into a map of time. Each change is put far enough ahead for the clients to
/// hear of it first, so none predicts a tick too many or too few. Times are in unscaled ticks.
class TimeScale {
 public:
  explicit TimeScale(const Timing& timing) : timing_(timing) {}

  const TimeMap& map() const { return map_; }
  /// As of the last `advance`.
  double scale() const { return map_.scale_at(now_); }
  double paused_s() const { return (now_ - map_.at_unscaled(now_).unscaled) / timing_.tick_hz; }

  void request(double scale);
  bool has_request() const { return wanted_ != map_.last().scale; }
  void advance(double now) { now_ = now; }
  /// Puts the request into the map, `notice` from now, unless it must wait for an earlier one.
  void schedule(double notice);

 private:
  const Timing& timing_;
  TimeMap map_;
  double wanted_ = 1, now_ = 0;
  double scheduled_at_ = -HUGE_VAL;
};

}  // namespace fairshot::detail
