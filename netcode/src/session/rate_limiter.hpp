#pragma once

#include <algorithm>
#include <cassert>
#include <limits>

namespace fairshot::detail {

/// A token bucket, which starts full.
class RateLimiter {
 public:
  constexpr RateLimiter(double per_second, double burst) : interval_s_(1 / per_second), burst_s_(burst / per_second) {
    assert(per_second > 0 && burst >= 1);
  }

  bool allows(double now_s) {
    const double empty_s = std::max(empty_s_, now_s - burst_s_) + interval_s_;
    if (empty_s > now_s + interval_s_ / 2) return false;
    empty_s_ = empty_s;
    return true;
  }

 private:
  double interval_s_, burst_s_;
  double empty_s_ = -std::numeric_limits<double>::infinity();  ///< It has been filling since then.
};

}  // namespace fairshot::detail
