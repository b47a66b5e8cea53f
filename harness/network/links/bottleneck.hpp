#pragma once

#include <boost/circular_buffer.hpp>
#include <cstddef>
#include <limits>

#include "network/links/conditions.hpp"

namespace fairshot::harness {

/// A finite queue in front of a rate limit or a capacity trace.
class Bottleneck {
 public:
  /// The trace is `trace_start_s` into its loop at time 0.
  Bottleneck(LinkSpec spec, Direction direction, double trace_start_s);

  /// When the packet's last byte has passed, or infinity if the queue has no room for it.
  double pass(const PathSpec& path, double now_s, std::size_t bytes) {
    if (path.rate_kbps == 0 && !path.trace && departures_s_.empty()) return now_s;
    return pass_queue(path, now_s, bytes);
  }

 private:
  double pass_queue(const PathSpec& path, double now_s, std::size_t bytes);
  void send_at_rate(double bits);
  double pass_trace(const Replay& trace, double ready_s, std::size_t bytes);

  Conditions head_;  ///< At `sent_until_s_`, since a packet leaves at the rate that holds when its turn comes.
  double trace_start_s_;
  std::size_t opportunity_ = 0;  ///< The one in use, counted through all loops of the trace.
  std::size_t used_bytes_ = 0;   ///< Of that one.
  double sent_until_s_ = -std::numeric_limits<double>::infinity();  ///< At the rate limit.
  boost::circular_buffer<double> departures_s_;
};

}  // namespace fairshot::harness
