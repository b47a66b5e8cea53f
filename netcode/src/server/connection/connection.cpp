#include "server/connection/connection.hpp"

namespace fairshot::detail {
namespace {

constexpr double packets_per_tick = 2;
/// So much of the backlog of a link that stalled is read at once. Later packets repeat whatever is of use in the rest.
constexpr double burst_s = 2;
constexpr double longest_stall_s = 120;
/// So many snapshots must be lost beyond `boost_loss` before it is more than chance.
constexpr double boost_evidence = 8;
constexpr int snapshots_per_report = 16;
constexpr double typical_envelope_bytes = 36;
/// Below this, most of a snapshot would be overhead, so it is better to send fewer.
constexpr double least_allowance_bytes = 200;
constexpr double most_allowances_overdrawn = 16;

}  // namespace

Seat::Seat(const MatchContext& match_context, const Hooks& hooks, ClientId client, std::uint32_t seat_epoch, Tick tick)
    : context(match_context),
      id(client),
      epoch(seat_epoch),
      log(hooks, "client " + std::to_string(client) + ": "),
      inbox(context, tick, statistics, log),
      world_input(context),
      arsenal(context),
      guesses(context),
      judged_tick(tick),
      owned(context.memory),
      interests(context.memory),
      standings(context.memory),
      channel(context.memory),
      messages(context.memory),
      congestion_(context.settings.back_off) {}

bool Seat::within_rate(double now) {
  const double burst_packets = burst_s * context.timing.tick_hz;
  const double elapsed_ticks = credited_at_ ? std::max(0.0, now - *credited_at_) : 0;
  credited_at_ = credited_at_.value_or(now) + elapsed_ticks;
  spent_packets_ = std::max(0.0, spent_packets_ - elapsed_ticks * packets_per_tick);
  backlog_packets_ = std::min(backlog_packets_ + elapsed_ticks, longest_stall_s * context.timing.tick_hz);
  if (spent_packets_ + 1 <= burst_packets) {
    spent_packets_ += 1;
    backlog_packets_ = std::max(backlog_packets_ - 1, std::min(backlog_packets_, 0.0));
    return true;
  }
  // The slack is for a link that duplicates.
  if (backlog_packets_ > -burst_packets) {
    backlog_packets_ -= 1;
    ++statistics.link_trouble.burst_packets;
    log.say("its link let go more packets at once than are read");
  } else {
    ++statistics.violations.flood_packets;
    log.say("sends packets faster than twice the tick rate");
  }
  return false;
}

void Seat::receive(Bytes bytes, double now, PacketReader& reader) {
  ++statistics.packets_received;
  statistics.bytes_received += bytes.size();
  if (!within_rate(now)) return;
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
    note_heard(*packet, now);
    if (!channel.acknowledge(packet->reliable.ack)) {
      ++statistics.violations.false_acks;
      log.say("acknowledges an event that it was not sent");
    }
    if (inbox.receive(*packet, now, sent_snapshots) && channel.receive(packet->reliable, messages)) return;
  }
  ++statistics.violations.malformed_packets;
  log.say("sent a malformed packet");
}

double Seat::sent_s(SnapshotNumber number) const {
  return static_cast<double>(context.timing.tick_of(number)) / context.timing.tick_hz;
}

// A client that lies here can only be sent less, which it could as well have dropped.
void Seat::note_heard(const InputPacket& packet, double now) {
  const SnapshotNumber newest = sent_snapshots.newest();
  const SnapshotNumber number = newest - static_cast<std::uint16_t>(newest + 1 - packet.heard_number);
  if (packet.heard_number == 0 || number < 0) return;
  const std::int64_t sent_ms = context.timing.tick_of(number) * 1000 / context.timing.tick_hz;
  heard_delay_ms_ += static_cast<std::int16_t>(packet.heard_at_ms - sent_ms - heard_delay_ms_);
  congestion_.note_arrival(sent_s(number), static_cast<double>(sent_ms + heard_delay_ms_) / 1000,
                           now / context.timing.tick_hz);
}

void Seat::note_clamp(const Clamp& clamp, Vector<Clamp>& clamps) {
  const auto all_of = [](const Clamp& each) { return std::tie(each.client, each.tick, each.target, each.cause); };
  if (!clamps.empty() && all_of(clamps.back()) == all_of(clamp)) return;
  clamps.push_back(clamp);
  ++statistics.clamps;
}

void Seat::send_event(Bytes record) {
  if (channel.send(record)) return;
  ++missed_events_;
  log.say("its queue of events is full, so new ones are dropped");
}

void Seat::even_out(double slowest_round_trip) {
  const double round_trip = inbox.round_trips().usual();
  const double most_ticks = context.settings.equalise_ms * context.timing.tick_hz / 1000;
  inbox.set_extra_lead(round_trip > 0 ? std::min(slowest_round_trip - round_trip, most_ticks) : 0);
  // Each change moves its entities on others' screens, so it does not follow a round trip that lies between two ticks.
  const double lag = round_trip + inbox.extra_lead_ticks();
  if (std::abs(lag - lag_ticks) > 0.75) lag_ticks = static_cast<int>(std::lround(lag));
}

// Each lost snapshot ages the view, so a lossy link gets extra ones. So does a client that would go on firing at, or
// from, an entity that has just been killed. A link that loses packets because its queue is full would only lose more.
bool Seat::gets_snapshot(SnapshotNumber number) {
  if (number % context.timing.regular_stride != 0) {
    const bool is_urgent = urgent_tick > context.timing.tick_of(number - 1);
    return (boosted_ || is_urgent) && !congestion_.limited() && !inbox.round_trips().is_queueing();
  }
  constexpr double least_boost_loss = 0.01;
  excess_losses_ = std::clamp(excess_losses_ + loss_down() - std::max(context.settings.boost_loss, least_boost_loss),
                              0.0, 1.5 * boost_evidence);
  boosted_ = excess_losses_ > (boosted_ ? 0 : boost_evidence);
  if (congestion_.may_send(sent_s(number))) return true;
  ++skipped_;
  return false;
}

float Seat::loss_down() const {
  const int stride = context.timing.regular_stride;
  const float acknowledged = 1 - inbox.acknowledged().missing_share(stride);
  const float sent = 1 - sent_snapshots.missing_share(stride);
  return acknowledged < sent ? 1 - acknowledged / sent : 0;
}

double Seat::allowance_bytes() const {
  const double paced_bytes =
      congestion_.limit_bytes_per_s() * context.timing.ticks_per_snapshot() / context.timing.tick_hz -
      packet_overhead_bytes;
  return std::min<double>(std::max(paced_bytes, least_allowance_bytes), context.settings.snapshot_bytes);
}

// A burst of events takes at most half of what entities may use.
std::size_t Seat::entity_budget_bytes(std::size_t event_bytes) const {
  const double room_bytes = allowance_bytes() - typical_envelope_bytes;
  return static_cast<std::size_t>(
      std::max(room_bytes - overdrawn_bytes_ - static_cast<double>(event_bytes), room_bytes / 2));
}

void Seat::note_sent(SnapshotNumber number, std::size_t packet_bytes) {
  ++statistics.packets_sent;
  statistics.bytes_sent += packet_bytes;
  const double allowance = allowance_bytes();
  overdrawn_bytes_ = std::clamp(overdrawn_bytes_ + static_cast<double>(packet_bytes) - allowance, 0.0,
                                most_allowances_overdrawn * allowance);
  congestion_.note_sent(sent_s(number), packet_bytes);
}

SnapshotPacket Seat::start_snapshot(SnapshotNumber number) {
  const Tick tick = context.timing.tick_of(number);
  sent_snapshots.add(number);
  SnapshotPacket packet{
      .epoch = epoch,
      .number = number,
      .settled_lag = static_cast<std::uint16_t>(tick - inbox.settled_tick()),
      .echo_us = echo_us_,
      .echo_hold =
          static_cast<std::int32_t>(std::clamp((static_cast<double>(tick) - echo_arrival_) * echo_units, -2e9, 2e9)),
      .newest_input = inbox.newest_input(),
      .event_count = channel.sent_count(),
      .reliable = channel.next_part(),
      .skipped = std::exchange(skipped_, 0),
      .extra_lead_ms = static_cast<std::uint16_t>(context.timing.milliseconds(inbox.extra_lead_ticks()))};
  if (number % snapshots_per_report <= packet.skipped * context.timing.regular_stride) {
    const SeatStatistics now = report();
    packet.report = {now.loss_up, now.input_margin_ms, now.guessed_inputs, now.clamps, missed_events_};
  }
  return packet;
}

SeatStatistics Seat::report() const {
  const auto milliseconds = [&](double ticks) { return static_cast<float>(context.timing.milliseconds(ticks)); };
  SeatStatistics now = statistics;
  now.rtt_ms = milliseconds(inbox.round_trips().average().mean());
  now.jitter_ms = milliseconds(inbox.round_trips().average().deviation());
  now.input_margin_ms = milliseconds(inbox.margin_ticks().mean());
  now.loss_up = received_packets_.missing_share();
  now.loss_down = loss_down();
  congestion_.report(now);
  return now;
}

}  // namespace fairshot::detail
