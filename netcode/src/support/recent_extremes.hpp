#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace fairshot::detail {

/// The least and greatest sample of the last eight periods that had any.
class RecentExtremes {
 public:
  void add(std::int64_t period, double sample) {
    if (empty()) periods_.fill({sample, sample});
    if (period != period_) {
      current_ = (current_ + 1) % periods_.size();
      periods_[current_] = {sample, sample};
      period_ = period;
    }
    Span& now = periods_[current_];
    all_ = now = {std::min(now.least, sample), std::max(now.greatest, sample)};
    for (const Span& each : periods_) all_ = {std::min(all_.least, each.least), std::max(all_.greatest, each.greatest)};
  }
  bool empty() const { return period_ < 0; }
  double least() const { return all_.least; }
  double greatest() const { return all_.greatest; }

 private:
  struct Span {
    double least = 0, greatest = 0;
  };
  std::array<Span, 8> periods_;
  Span all_;
  std::size_t current_ = 0;
  std::int64_t period_ = -1;
};

}  // namespace fairshot::detail
