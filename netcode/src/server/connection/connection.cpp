#include "server/connection/connection.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

constexpr int snapshots_per_report = 16;

}  // namespace

Connection::Connection(const MatchContext& context, const Hooks& hooks, const TimeMap& time,
                       const WelcomePacket& welcome, Tick tick, const Inheritance& inherited)
    : timing_(context.timing),
      log_(hooks, welcome.client, inherited.statistics),
      limiter_(timing_, log_),
      handshake_(welcome, inherited.former_epoch, log_),
      time_sync_(timing_, time),
      round_trips_(timing_, time),
      inputs_(context, tick, round_trips_, log_),
      channel_(timing_, context.memory, log_, tick),
      channels_(context.description, Senders::server, context.memory),
      pacing_(context, time, welcome.client),
      replication_(timing_, context.memory),
      lookout_(context.memory),
      predicted_(inputs_, context.memory),
      viewpoint_(inherited.viewpoint),
      kept_packet_(context.memory) {}

void Connection::receive(Bytes bytes, const ServerTime& now, PacketReader& reader) {
  ++log_.counts.packets_received;
  log_.counts.bytes_received += bytes.size();
  if (!limiter_.admits(now)) return;
  const std::optional<InputPacket> packet = reader.upstream(bytes);
  if (!packet || !read(*packet, now)) log_.count(log_.counts.violations.malformed_packets, "sent a malformed packet");
}

bool Connection::read(const InputPacket& packet, const ServerTime& time) {
  const double now = time.ticks;
  if (!handshake_.admits(packet) || received_packets_.contains(packet.sequence)) return true;
  received_packets_.add(packet.sequence);
  time_sync_.receive(packet, time);
  // The echo of this packet will tell the client that its report has arrived, so no older one may take its place.
  if (!packet.hit_report.empty() && packet.sequence > hit_report_sequence_) {
    hit_report_sequence_ = packet.sequence;
    std::ranges::copy(packet.hit_report, hit_report_.begin());
    hit_report_size_ = packet.hit_report.size();
  }
  const SnapshotNumber sent = replication_.sent_snapshots().newest();
  const SnapshotNumber heard =
      packet.heard_number == 0 ? -1 : sent - static_cast<std::uint16_t>(sent + 1 - packet.heard_number);
  if (heard >= 0) pacing_.note_heard(heard, packet.heard_at_ms, time.unscaled);
  return inputs_.receive(packet, now, sent, heard) && channel_.receive(packet.reliable, static_cast<Tick>(now)) &&
         (!packet.parcel || channels_.receive(*packet.parcel, -1, time.real_s));
}

void Connection::deliver_messages(MessageCodec& codec, Game& game, World& world) {
  Violations& violations = log_.counts.violations;
  const bool is_sound = channels_.deliver(-1, [&](ChannelId channel, Bytes sent) {
    if (const std::optional<Bytes> message = codec.decode(channel, sent)) {
      game.receive_message(world, {channel, id(), *message});
    } else {
      log_.count(violations.out_of_range_inputs, "sends messages outside their range");
    }
  });
  if (!is_sound) log_.count(violations.malformed_packets, "sends messages that are too long for their channel");
}

Bytes Connection::next_pulse(const ServerTime& now, PacketBuffer& buffer) {
  if (!handshake_.is_answered()) return {};
  BulletinPacket packet{.epoch = handshake_.epoch(), .pulse = time_sync_.take_pulse(now)};
  if (!packet.pulse) return {};
  // At any other time, events must not overtake the snapshots that introduce their entities.
  if (time_sync_.is_paused(now)) channel_.write(*packet.pulse);
  return send_bulletin(packet, buffer);
}

Bytes Connection::next_parcel(const ServerTime& now, PacketBuffer& buffer) {
  if (!handshake_.is_answered()) return {};
  BulletinPacket packet{.epoch = handshake_.epoch(), .after = messages_after_};
  ParcelBuffer parcel;
  packet.parcel = channels_.write(now.real_s, {loss_down(), pacing_.limit_bytes_per_s()}, max_payload_bytes, parcel);
  return packet.parcel ? send_bulletin(packet, buffer) : Bytes();
}

Bytes Connection::send_bulletin(const BulletinPacket& packet, PacketBuffer& buffer) {
  const Bytes bytes = encode(packet, buffer);
  count_sent(bytes.size());
  pacing_.note_bulletin(bytes.size());
  return bytes;
}

float Connection::loss_down() const {
  const int phase = timing_.snapshot_phase(id());
  const float acknowledged = 1 - inputs_.acknowledged().missing_share(timing_.regular_stride, phase);
  const float sent = 1 - replication_.sent_snapshots().missing_share(timing_.regular_stride, phase);
  return acknowledged < sent ? 1 - acknowledged / sent : 0;
}

SnapshotPacket Connection::start_snapshot(SnapshotNumber number) {
  const Tick tick = timing_.tick_of(number);
  replication_.start_snapshot(number);
  SnapshotPacket packet{
      .epoch = handshake_.epoch(),
      .number = number,
      .settled_lag = static_cast<std::uint16_t>(tick - predicted_.final_tick()),
      .skipped = pacing_.take_skipped(),
      .extra_lead_ms = static_cast<std::uint16_t>(timing_.milliseconds(round_trips_.extra_lead_ticks()))};
  time_sync_.echo_in(packet);
  inputs_.acknowledge_in(packet);
  channel_.write(packet);
  if ((number ^ timing_.snapshot_phase(id())) % snapshots_per_report <= packet.skipped * timing_.regular_stride) {
    const SeatStatistics now = statistics();
    packet.report = {now.loss_up, now.input_margin_ms, now.guessed_inputs, now.clamps, channel_.missed_events()};
  }
  return packet;
}

void Connection::count_sent(std::size_t packet_bytes) {
  ++log_.counts.packets_sent;
  log_.counts.bytes_sent += packet_bytes;
}

void Connection::note_sent(SnapshotNumber number, std::size_t packet_bytes) {
  count_sent(packet_bytes);
  pacing_.note_sent(number, packet_bytes);
}

SeatStatistics Connection::statistics() const {
  const auto milliseconds = [&](double ticks) { return static_cast<float>(timing_.milliseconds(ticks)); };
  SeatStatistics now = log_.counts;
  now.rtt_ms = milliseconds(round_trips_.average().mean());
  now.jitter_ms = milliseconds(round_trips_.average().deviation());
  now.input_margin_ms = milliseconds(inputs_.margin_ticks());
  now.loss_up = received_packets_.missing_share();
  now.loss_down = loss_down();
  pacing_.report(now);
  return now;
}

std::optional<Error> Connection::validate(Tick tick) const {
  FAIRSHOT_INVARIANT(handshake_.is_answered() == (received_packets_.newest() >= 0));
  FAIRSHOT_INVARIANT(handshake_.is_answered() || replication_.sent_snapshots().newest() < 0);
  FAIRSHOT_INVARIANT(replication_.sent_snapshots().newest() <= timing_.snapshot_at(tick));
  FAIRSHOT_VALIDATE_PART(channel_);
  FAIRSHOT_VALIDATE_PART(channels_);
  if (std::optional<Error> broken = inputs_.validate(tick)) return broken;
  return replication_.validate(inputs_.acknowledged());
}

}  // namespace fairshot::detail
