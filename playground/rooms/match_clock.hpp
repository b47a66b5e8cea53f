// A match's time. It follows the lobby's, unless the machine cannot keep up. The match then runs in slow motion, where
// catching up would only put it further behind.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/wall_clock.hpp"

namespace fairshot::playground {

/// By default, a match neither waits nor reads the wall clock.
struct Pacing {
  double longest_work_s = HUGE_VAL;  ///< One `advance` starts no more work once it has taken this long.
  double ready_s = 0;                ///< See `StartingGate`.
};

class MatchClock {
 public:
  MatchClock(double now_s, double longest_work_s) : origin_s_(now_s), longest_work_s_(longest_work_s) {}

  /// Calls `play_until` with rising times of the match.
  template <typename Play>
  void advance(double now_s, Play play_until) {
    if (const double lost_s = now_s - origin_s_ - match_s_ - longest_lag_s; lost_s > 0) {
      origin_s_ += lost_s;
      slowed_at_s_ = match_s_;
    }
    const harness::WallClock work;
    for (const double due_s = now_s - origin_s_; match_s_ < due_s;) {
      play_until(match_s_ = std::min(due_s, match_s_ + slice_s));
      if (work.now_s() > longest_work_s_) break;
    }
  }

  /// In place of `advance`: no time passes in the match.
  void hold(double now_s) { origin_s_ = now_s - match_s_; }

  double match_s() const { return match_s_; }
  /// Whether it has lately given up time.
  bool is_slowed() const { return match_s_ < slowed_at_s_ + longest_lag_s; }

 private:
  static constexpr double longest_lag_s = 0.3, slice_s = 0.004;

  double origin_s_, longest_work_s_;
  double match_s_ = 0, slowed_at_s_ = -HUGE_VAL;
};

}  // namespace fairshot::playground
