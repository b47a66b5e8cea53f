#include "server/seat.hpp"

namespace fairshot::detail {
namespace {

constexpr double packets_per_tick = 2;
/// A link that stalls releases this much at once.
constexpr double burst_s = 2;
constexpr int snapshots_per_report = 16;

}  // namespace

Seat::Seat(const Rules& match_rules, const Hooks& hooks, ClientId client, std::uint32_t seat_epoch, Tick tick)
    : rules(match_rules),
      id(client),
      epoch(seat_epoch),
      log(hooks, "client " + std::to_string(client) + ": "),
      inbox(rules, tick, statistics, log),
      world_input(rules),
      arsenal(rules),
      judged_tick(tick),
      owned(rules.memory),
      interests(rules.memory),
      channel(rules.memory),
      messages(rules.memory) {}

bool Seat::within_rate(double now) {
  packet_credit_ =
      std::min(packet_credit_ + std::max(0.0, now - credited_at_) * packets_per_tick, burst_s * rules.timing.tick_hz);
  credited_at_ = std::max(credited_at_, now);
  if (packet_credit_ < 1) return false;
  packet_credit_ -= 1;
  return true;
}

void Seat::receive(Bytes bytes, double now, PacketReader& reader) {
  ++statistics.packets_received;
  statistics.bytes_received += bytes.size();
  if (!within_rate(now)) {
    ++statistics.violations.flood_packets;
    return log.say("sends packets faster than twice the tick rate");
  }
  const std::optional<InputPacket> packet = reader.upstream(bytes);
  if (packet) {
    if (packet->epoch != epoch && packet->epoch != former_epoch) {
      ++statistics.violations.foreign_packets;
      return log.say("sends packets in another seat's name");
    }
    if (packet->epoch != epoch || received_packets_.contains(packet->sequence)) return;
    received_packets_.add(packet->sequence);
    has_answered = true;
    echo_us_ = packet->sent_at_us;
    echo_arrival_ = now;
    if (!channel.acknowledge(packet->reliable.ack)) {
      ++statistics.violations.false_acks;
      log.say("acknowledges an event that it was not sent");
    }
    if (inbox.receive(packet->first_tick, packet->inputs, now, sent_snapshots) &&
        channel.receive(packet->reliable, messages))
      return;
  }
  ++statistics.violations.malformed_packets;
  log.say("sent a malformed packet");
}

void Seat::send_event(Bytes record) {
  if (channel.send(record)) return;
  ++missed_events_;
  log.say("its queue of events is full, so new ones are dropped");
}

// Each lost snapshot ages the view, so a lossy link gets extra ones. A link that loses packets because its queue is
// full would only lose more.
bool Seat::gets_snapshot(SnapshotNumber number) {
  if (number % rules.timing.regular_stride == 0) return true;
  const double loss = inbox.acknowledged().missing_share(rules.timing.regular_stride);
  boosted_ = loss > rules.settings.boost_loss / (boosted_ ? 2 : 1) && !inbox.link_is_queueing();
  return boosted_;
}

SnapshotPacket Seat::start_snapshot(SnapshotNumber number) {
  const Tick tick = rules.timing.tick_of(number);
  sent_snapshots.add(number);
  SnapshotPacket packet{.epoch = epoch,
                        .number = number,
                        .settled_lag = static_cast<std::uint16_t>(tick - inbox.settled_tick()),
                        .echo_us = echo_us_,
                        .echo_hold = static_cast<std::int32_t>(
                            std::clamp((static_cast<double>(tick) - echo_arrival_) * echo_units, -2e9, 2e9)),
                        .newest_input = inbox.newest_input(),
                        .event_count = channel.sent_count(),
                        .reliable = channel.next_part()};
  if (number % snapshots_per_report == 0) {
    const SeatStatistics now = report();
    packet.report = {now.loss_up, now.input_margin_ms, now.guessed_inputs, now.clamps, missed_events_};
  }
  return packet;
}

SeatStatistics Seat::report() const {
  const auto milliseconds = [&](double ticks) { return static_cast<float>(rules.timing.milliseconds(ticks)); };
  SeatStatistics now = statistics;
  now.rtt_ms = milliseconds(inbox.round_trip_ticks().mean());
  now.jitter_ms = milliseconds(inbox.round_trip_ticks().deviation());
  now.input_margin_ms = milliseconds(inbox.margin_ticks().mean());
  now.loss_up = received_packets_.missing_share();
  now.loss_down = inbox.acknowledged().missing_share(rules.timing.regular_stride);
  return now;
}

}  // namespace fairshot::detail
