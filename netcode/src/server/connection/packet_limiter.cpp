#include "server/connection/packet_limiter.hpp"

namespace fairshot::detail {
namespace {

constexpr double packets_per_tick = 2;
/// So much of the backlog of a link that stalled is read at once. Later packets repeat whatever is of use in the rest.
constexpr double burst_s = 2;
constexpr double longest_stall_s = 120;
constexpr double longest_burst_ms = 250;

}  // namespace

bool PacketLimiter::admits(const ServerTime& time) {
  // A client sends at the game's tick rate or the real one, whichever is faster.
  const ServerTime last = std::exchange(last_time_, time).value_or(time);
  if (time.unscaled > last.unscaled)
    fast_ticks_ += std::max(0.0, (time.ticks - last.ticks) - (time.unscaled - last.unscaled));
  const double now = time.unscaled + fast_ticks_;
  const double burst_packets = burst_s * timing_.tick_hz;
  const double elapsed_ticks = credited_at_ ? std::max(0.0, now - *credited_at_) : 0;
  credited_at_ = credited_at_.value_or(now) + elapsed_ticks;
  spent_packets_ = std::max(0.0, spent_packets_ - elapsed_ticks * packets_per_tick);
  backlog_packets_ = std::min(backlog_packets_ + elapsed_ticks, longest_stall_s * timing_.tick_hz);
  if (spent_packets_ + 1 <= burst_packets) {
    spent_packets_ += 1;
    backlog_packets_ = std::max(backlog_packets_ - 1, std::min(backlog_packets_, 0.0));
    return true;
  }
  // A host whose clock stood still while it was suspended finds a backlog that no time explains, but only for a moment.
  if (now - refused_at_ > timing_.tick_hz) refusing_since_ = now;
  refused_at_ = now;
  const bool has_just_begun = timing_.milliseconds(now - refusing_since_) < longest_burst_ms;
  // The slack is for a link that duplicates.
  if (backlog_packets_ > -burst_packets || has_just_begun) {
    backlog_packets_ = std::max(backlog_packets_ - 1, -burst_packets);
    log_.count(log_.counts.link_trouble.burst_packets, "its link let go more packets at once than are read");
  } else {
    log_.count(log_.counts.violations.flood_packets, "sends packets faster than twice the tick rate");
  }
  return false;
}

}  // namespace fairshot::detail
