#include "client/server_connection.hpp"

namespace fairshot::detail {
namespace {

/// An echo of an older packet is no use. At the tick rate, they last for at least 16 seconds.
std::size_t timed_packets(const Timing& timing) { return 8 * static_cast<std::size_t>(timing.history); }

}  // namespace

ServerConnection::ServerConnection(const MatchContext& context, const WelcomePacket& welcome, ClientClock& clock)
    : timing_(context.timing),
      epoch_(welcome.epoch),
      welcome_digest_(digest(welcome)),
      snapshot_phase_(timing_.snapshot_phase(welcome.client)),
      clock_(clock),
      congestion_(context.settings.back_off),
      sent_at_us_(context.memory, timed_packets(timing_)) {}

bool ServerConnection::receive(const SnapshotPacket& packet, double now_s) {
  if (packet.epoch != epoch_ || !first_packet_s_) return false;
  if (arrived_.contains(packet.number) || packet.number <= arrived_.newest() - view_mask_bits) return false;
  arrived_.add(packet.number);
  if (packet.number == arrived_.newest()) {
    heard_s_ = now_s;
    clock_.set_extra_lead(packet.extra_lead_ms);
    server_report_ = packet.report.value_or(server_report_);
  }
  for (int back = 0; back <= packet.skipped; ++back) accounted_.add(packet.number - back * timing_.regular_stride);
  const auto tick = static_cast<double>(timing_.tick_of(packet.number));
  const double sent = clock_.map().unscaled_at(tick), hold = static_cast<double>(packet.echo_hold) / echo_units;
  if (tick >= clock_.map().first().game && std::isfinite(sent))
    measure({packet.echo_sequence, sent - hold, hold}, now_s);
  return true;
}

void ServerConnection::receive(const Pulse& pulse, double now_s) {
  if (!first_packet_s_) return;
  if (pulse.time) {
    clock_.set_map(*pulse.time);
    owes_time_revision_ = true;
  }
  measure(pulse.echo, now_s);
}

void ServerConnection::measure(const Echo& echo, double now_s) {
  // A stamp wraps after 71 minutes, so an old echo is no use. A repeated one is no news.
  if (echo.hold > 60 * timing_.tick_hz || std::exchange(last_echo_, echo.sequence) == echo.sequence) return;
  const std::uint32_t sent_since = static_cast<std::uint32_t>(sequence_ - 1) - echo.sequence;
  if (sent_since >= sequence_ || sent_since >= timed_packets(timing_)) return;
  echoed_.add(sequence_ - 1 - sent_since);
  const double since_sent_s = static_cast<std::int32_t>(stamp_us(now_s) - sent_at_us_[echo.sequence]) * 1e-6;
  clock_.add_sample(now_s - since_sent_s, echo.arrival);
  congestion_.note_arrival(now_s - since_sent_s, echo.arrival / timing_.tick_hz, now_s);
  round_trip_s_.add(std::max(0.0, since_sent_s - echo.hold / timing_.tick_hz));
}

Bytes ServerConnection::send(InputPacket packet, double now_s) {
  if (!first_packet_s_) first_packet_s_ = now_s;
  last_packet_s_ = now_s;
  packet.epoch = epoch_;
  sent_at_us_[sequence_] = stamp_us(now_s);
  packet.sequence = sequence_++;
  if (std::exchange(owes_time_revision_, false)) packet.time_revision = clock_.map().revision();
  if (arrived_.newest() >= 0) {
    packet.heard_number = static_cast<std::uint16_t>(arrived_.newest() + 1);
    packet.heard_at_ms = static_cast<std::uint16_t>(std::llround((heard_s_ - *first_packet_s_) * 1e3));
  } else {
    packet.welcome_digest = welcome_digest_;
  }
  const Bytes bytes = encode(packet, buffer_);
  // Packing can shrink a parcel.
  const std::size_t parcel_bytes = packet.parcel ? std::min(packet.parcel->size(), bytes.size()) : 0;
  congestion_.note_unpaced(parcel_bytes);
  congestion_.note_sent(now_s, bytes.size() - parcel_bytes);
  return bytes;
}

void ServerConnection::report(ClientStatistics& statistics) const {
  statistics.rtt_ms = static_cast<float>(round_trip_s_.mean() * 1000);
  statistics.jitter_ms = static_cast<float>(round_trip_s_.deviation() * 1000);
  statistics.loss_down = accounted_.missing_share(timing_.regular_stride, snapshot_phase_);
  statistics.loss_up = server_report_.loss_up;
  statistics.input_margin_ms = server_report_.input_margin_ms;
  statistics.guessed_inputs = server_report_.guessed_inputs;
  statistics.clamps = server_report_.clamps;
  statistics.missed_events += server_report_.missed_events;
  congestion_.report(statistics);
}

}  // namespace fairshot::detail
