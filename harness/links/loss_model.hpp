#pragma once

#include <algorithm>

#include "fairshot/random.hpp"
#include "harness/links/link_spec.hpp"

namespace fairshot::harness {

/// The share of packets sent during bursts that gives the path its overall loss.
inline double share_in_bursts(const PathSpec& path) {
  return (path.loss - path.loss_between_bursts) / (path.loss_in_burst - path.loss_between_bursts);
}

/// Independent losses, or Gilbert and Elliott's chain of a good and a bad state.
class LossModel {
 public:
  explicit LossModel(Random random) : random_(random) {}

  void configure(const PathSpec& path) {
    // A phase may set a loss that the bursts cannot give, such as an outage's. The loss is what holds.
    bursty_ = path.burst_packets > 0 && path.loss > path.loss_between_bursts && path.loss < path.loss_in_burst;
    loss_ = bursty_ ? path.loss_between_bursts : path.loss;
    in_burst_ = false;
    if (!bursty_) return;
    const double share = share_in_bursts(path);
    loss_in_burst_ = path.loss_in_burst;
    leave_ = std::min(1 / path.burst_packets, (1 - share) / share);
    enter_ = leave_ * share / (1 - share);
    in_burst_ = random_.chance(share);
  }

  bool loses() {
    if (bursty_) in_burst_ = in_burst_ ? !random_.chance(leave_) : random_.chance(enter_);
    return random_.chance(in_burst_ ? loss_in_burst_ : loss_);
  }

 private:
  Random random_;
  bool bursty_ = false, in_burst_ = false;
  double loss_ = 0, loss_in_burst_ = 1, enter_ = 0, leave_ = 1;
};

}  // namespace fairshot::harness
