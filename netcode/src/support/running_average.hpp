#pragma once

#include <algorithm>
#include <cmath>

namespace fairshot::detail {

/// The mean and spread of about the last 32 samples.
class RunningAverage {
 public:
  void add(double sample) {
    samples_ = std::min(samples_ + 1, 32);
    const double gain = 1.0 / samples_;
    const double deviation = sample - mean_;
    mean_ += gain * deviation;
    variance_ = (1 - gain) * (variance_ + gain * deviation * deviation);
  }
  double mean() const { return mean_; }
  double deviation() const { return std::sqrt(variance_); }

 private:
  int samples_ = 0;
  double mean_ = 0, variance_ = 0;
};

}  // namespace fairshot::detail
