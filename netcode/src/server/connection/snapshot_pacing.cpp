#include "server/connection/snapshot_pacing.hpp"

namespace fairshot::detail {
namespace {

/// So many snapshots must be lost beyond `boost_loss` before it is more than chance.
constexpr double boost_evidence = 8;
constexpr double least_boost_loss = 0.01;
constexpr double typical_envelope_bytes = 36;
/// Below this, most of a snapshot would be overhead, so it is better to send fewer.
constexpr double least_allowance_bytes = 200;
constexpr double most_allowances_overdrawn = 16;

}  // namespace

double SnapshotPacing::sent_at(SnapshotNumber number) const {
  return time_.unscaled_at(static_cast<double>(context_.timing.tick_of(number)));
}

double SnapshotPacing::sent_s(SnapshotNumber number) const { return sent_at(number) / context_.timing.tick_hz; }

// A client that lies here can only be sent less, which it could as well have dropped.
void SnapshotPacing::note_heard(SnapshotNumber number, std::uint16_t heard_at_ms, double now) {
  const Timing& timing = context_.timing;
  if (number <= heard_) return;
  heard_ = number;
  const auto sent_ms = static_cast<std::int64_t>(timing.milliseconds(sent_at(number)));
  heard_delay_ms_ += static_cast<std::int16_t>(heard_at_ms - sent_ms - heard_delay_ms_);
  congestion_.note_arrival(sent_s(number), static_cast<double>(sent_ms + heard_delay_ms_) / 1000, now / timing.tick_hz);
}

// Each lost snapshot ages the view, so a lossy link gets extra ones. A link that loses packets because its queue is
// full would only lose more.
bool SnapshotPacing::is_due(SnapshotNumber number, float loss, bool is_queueing) {
  if (number % context_.timing.regular_stride != phase_) {
    // All are sent the tick on which a pause starts.
    if (std::isinf(sent_at(number + 1))) return true;
    const bool is_hurried = hurried_tick_ > context_.timing.tick_of(number - 1);
    return (boosted_ || is_hurried) && !congestion_.limited() && !is_queueing;
  }
  const double allowed_loss = std::max(context_.settings.boost_loss, least_boost_loss);
  excess_losses_ = std::clamp(excess_losses_ + loss - allowed_loss, 0.0, 1.5 * boost_evidence);
  boosted_ = excess_losses_ > (boosted_ ? 0 : boost_evidence);
  if (congestion_.may_send(sent_s(number))) return true;
  ++skipped_;
  return false;
}

double SnapshotPacing::allowance_bytes() const {
  const Timing& timing = context_.timing;
  const double paced_bytes =
      congestion_.limit_bytes_per_s() * timing.ticks_per_snapshot() / timing.tick_hz - packet_overhead_bytes;
  return std::min<double>(std::max(paced_bytes, least_allowance_bytes), context_.settings.snapshot_bytes);
}

// A burst of events takes at most half of what entities may use.
std::size_t SnapshotPacing::entity_budget_bytes(std::size_t event_bytes) const {
  const double room_bytes = allowance_bytes() - typical_envelope_bytes;
  return static_cast<std::size_t>(
      std::max(room_bytes - overdrawn_bytes_ - static_cast<double>(event_bytes), room_bytes / 2));
}

void SnapshotPacing::note_sent(SnapshotNumber number, std::size_t packet_bytes) {
  const double allowance = allowance_bytes();
  overdrawn_bytes_ = std::clamp(overdrawn_bytes_ + static_cast<double>(packet_bytes) - allowance, 0.0,
                                most_allowances_overdrawn * allowance);
  congestion_.note_sent(sent_s(number), packet_bytes);
}

}  // namespace fairshot::detail
