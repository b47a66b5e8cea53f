// A link as it was requested and as it turned out, in the same terms.
#include <algorithm>
#include <cmath>

#include "harness/links/link_counts.hpp"
#include "harness/links/loss_model.hpp"
#include "harness/links/replay.hpp"

namespace fairshot::harness {
namespace {

double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Of one packet sent at each probe.
PathFigures traced_figures(const Replay& trace) {
  PathCounts counts;
  for (const float delay_s : trace.delays_s) {
    const bool lost = std::isinf(delay_s);
    const auto delay_10us = lost ? 0 : static_cast<std::uint64_t>(std::llrint(delay_s * 1e5));
    counts += {.sent = 1, .lost = lost, .delay_sum_10us = delay_10us, .delay_square_sum = delay_10us * delay_10us};
  }
  return achieved_figures(counts);
}

}  // namespace

PathFigures achieved_figures(const PathCounts& counts) {
  const std::uint64_t passed = counts.sent - counts.lost;
  const double mean = share_of(counts.delay_sum_10us, passed);
  return {.delay_ms = mean / 100,
          .jitter_ms = std::sqrt(std::max(0.0, share_of(counts.delay_square_sum, passed) - mean * mean)) / 100,
          .loss = share_of(counts.lost, counts.sent),
          .burst_packets = share_of(counts.lost, counts.loss_runs),
          .burst_ms = share_of(counts.burst_sum_10us, counts.bursts) / 100,
          .duplicate = share_of(counts.duplicated, passed),
          .corrupt = share_of(counts.corrupted, passed)};
}

PathFigures requested_figures(const PathSpec& path) {
  const PathFigures traced = path.trace ? traced_figures(*path.trace) : PathFigures{};
  PathFigures figures{.delay_ms = path.delay_ms + path.extra_delay_ms + traced.delay_ms,
                      .jitter_ms = std::hypot(path.jitter_ms, traced.jitter_ms),
                      .loss = path.loss + traced.loss - path.loss * traced.loss,
                      .duplicate = path.duplicate,
                      .corrupt = path.corrupt};
  // How many packets a trace's blackout, a timed burst or a leaky one takes in a row is not one of the settings.
  if (path.burst_ms > 0) {
    figures.burst_ms = has_bursts(path) ? path.burst_ms : 0;
  } else if (path.loss > 0 && path.loss < 1 && traced.loss == 0 && path.loss_in_burst == 1 &&
             path.loss_between_bursts == 0) {
    figures.burst_packets = path.burst_packets > 0 ? path.burst_packets : 1 / (1 - path.loss);
  }
  return figures;
}

}  // namespace fairshot::harness
