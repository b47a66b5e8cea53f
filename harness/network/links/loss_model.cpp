#include "network/links/loss_model.hpp"

#include <algorithm>
#include <cmath>

namespace fairshot::harness {

void TimedBursts::configure(double burst_s, double share) {
  if (burst_s != burst_s_ || share != share_) until_s_ = -std::numeric_limits<double>::infinity();
  burst_s_ = burst_s;
  share_ = share;
}

bool TimedBursts::in_burst(double now_s, PathCounts& counts) {
  // The chain has no memory, so at its start, or after a long silence, it can begin anywhere.
  constexpr double forgotten_after_cycles = 1000;
  if (now_s - until_s_ > forgotten_after_cycles * burst_s_ / share_) {
    until_s_ = now_s;
    in_burst_ = !random_.chance(share_);
  }
  while (until_s_ <= now_s) {
    in_burst_ = !in_burst_;
    const double mean_s = in_burst_ ? burst_s_ : burst_s_ * (1 - share_) / share_;
    const double length_s = -mean_s * std::log(1 - random_.uniform());
    until_s_ += length_s;
    if (!in_burst_) continue;
    ++counts.bursts;
    counts.burst_sum_10us += static_cast<std::uint64_t>(std::llrint(length_s * 1e5));
  }
  return in_burst_;
}

void LossModel::configure(const PathSpec& path) {
  chain_ = !has_bursts(path) ? Chain::none : path.burst_ms > 0 ? Chain::by_time : Chain::by_packet;
  loss_ = chain_ == Chain::none ? path.loss : path.loss_between_bursts;
  loss_in_burst_ = path.loss_in_burst;
  in_burst_ = false;
  const double share = chain_ == Chain::none ? 0 : share_in_bursts(path);
  timed_bursts_.configure(path.burst_ms / 1000, share);
  if (chain_ != Chain::by_packet) return;
  leave_ = std::min(1 / path.burst_packets, (1 - share) / share);
  enter_ = leave_ * share / (1 - share);
  in_burst_ = random_.chance(share);
}

}  // namespace fairshot::harness
