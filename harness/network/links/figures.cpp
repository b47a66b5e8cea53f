// A link as it was requested and as it turned out, in the same terms.
#include <algorithm>
#include <cmath>

#include "network/links/link_counts.hpp"
#include "network/links/loss_model.hpp"
#include "network/links/replay.hpp"

namespace fairshot::harness {
namespace {

double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Of packets sent at an even pace.
PathFigures traced_figures(const Replay& trace) {
  double lost_s = 0, passing_s = 0, sum = 0, square_sum = 0;
  for (std::size_t probe = 0; probe < trace.delays_s.size(); ++probe) {
    const double span_s = trace.span_s(probe), delay_ms = 1000.0 * trace.delays_s[probe];
    (std::isinf(delay_ms) ? lost_s : passing_s) += span_s;
    if (std::isinf(delay_ms)) continue;
    sum += span_s * delay_ms;
    square_sum += span_s * delay_ms * delay_ms;
  }
  if (passing_s == 0) return {};
  const double mean_ms = sum / passing_s;
  return {.delay_ms = mean_ms,
          .jitter_ms = std::sqrt(std::max(0.0, square_sum / passing_s - mean_ms * mean_ms)),
          .loss = lost_s / (lost_s + passing_s)};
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
