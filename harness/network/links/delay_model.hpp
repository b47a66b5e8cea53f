#pragma once

#include <limits>

#include "fairshot/random.hpp"
#include "network/links/link_spec.hpp"

namespace fairshot::harness {

struct Moments {
  double mean, mean_square;
};

/// Of `max(0, shift + draw)`, where a draw has mean 0 and standard deviation 1.
Moments clipped_moments(JitterShape shape, double shift);

/// Each packet's delay: never negative, with exactly the mean and the standard deviation that were asked for.
class DelayModel {
 public:
  explicit DelayModel(Random random) : random_(random) {}

  void configure(const PathSpec& path);
  /// Of a packet that leaves at `now_s`, on top of `traced_s` from a trace.
  double delay_s(double now_s, double traced_s);

 private:
  double independent_draw();
  double ordered_draw(double now_s);

  Random random_;
  JitterShape shape_ = JitterShape::normal;
  bool reorder_ = true;
  double correlation_ = 0;
  /// The delay is `extra + max(0, offset + scale * draw)`, where a draw has mean 0 and standard deviation 1.
  double extra_s_ = 0, offset_s_ = 0, scale_s_ = 0;
  double last_draw_ = 0;
  /// In order, the draw falls from `top` to `bottom` between two times.
  struct Tooth {
    double start_s = 0, end_s = -std::numeric_limits<double>::infinity();
    double top = 0, bottom = 0;
  } tooth_;
};

}  // namespace fairshot::harness
