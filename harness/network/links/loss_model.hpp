#pragma once

#include <limits>

#include "fairshot/random.hpp"
#include "network/links/link_counts.hpp"
#include "network/links/link_spec.hpp"

namespace fairshot::harness {

/// False too where a phase sets a loss that the bursts cannot give, such as an outage's. The loss is what holds.
inline bool has_bursts(const PathSpec& path) {
  return (path.burst_packets > 0 || path.burst_ms > 0) && path.loss > path.loss_between_bursts &&
         path.loss < path.loss_in_burst;
}

/// The share of packets sent during bursts that gives the path its overall loss.
inline double share_in_bursts(const PathSpec& path) {
  return (path.loss - path.loss_between_bursts) / (path.loss_in_burst - path.loss_between_bursts);
}

/// Bursts and the calms between them, each of an exponentially distributed length, whatever is sent meanwhile.
class TimedBursts {
 public:
  explicit TimedBursts(Random random) : random_(random) {}

  /// A burst that is under way goes on, unless these differ from before. 0 is for no bursts.
  void configure(double burst_s, double share);
  bool in_burst(double now_s, PathCounts& counts);

 private:
  Random random_;
  double burst_s_ = 0, share_ = 0;
  bool in_burst_ = false;
  double until_s_ = -std::numeric_limits<double>::infinity();
};

/// Independent losses, or Gilbert and Elliott's chain of a good and a bad state, which steps by packet or by time.
class LossModel {
 public:
  LossModel(Random by_packet, Random by_time) : random_(by_packet), timed_bursts_(by_time) {}

  void configure(const PathSpec& path);

  bool loses(double now_s, PathCounts& counts) {
    if (chain_ == Chain::by_packet) in_burst_ = in_burst_ ? !random_.chance(leave_) : random_.chance(enter_);
    if (chain_ == Chain::by_time) in_burst_ = timed_bursts_.in_burst(now_s, counts);
    return random_.chance(in_burst_ ? loss_in_burst_ : loss_);
  }

 private:
  enum class Chain : std::uint8_t { none, by_packet, by_time };

  Random random_;
  TimedBursts timed_bursts_;
  Chain chain_ = Chain::none;
  bool in_burst_ = false;
  double loss_ = 0, loss_in_burst_ = 1, enter_ = 0, leave_ = 1;
};

}  // namespace fairshot::harness
