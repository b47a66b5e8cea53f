#pragma once

#include <optional>

namespace fairshot::detail {

/// The caller's time, with any step backwards taken out. A clock that is set back then looks like one that stood still.
class SteadyTime {
 public:
  /// For each update.
  double advance(double now_s) {
    if (last_s_ && now_s < *last_s_ - least_step_s) offset_s_ += *last_s_ - now_s;
    last_s_ = now_s;
    return at(now_s);
  }
  /// For a packet's arrival, which may be dated before the last update.
  double at(double now_s) const { return now_s + offset_s_; }
  double to_callers(double steady_s) const { return steady_s - offset_s_; }

 private:
  /// Less is a clock's noise, which must not add up.
  static constexpr double least_step_s = 0.1;

  std::optional<double> last_s_;
  double offset_s_ = 0;
};

}  // namespace fairshot::detail
