#include "wire/packets.hpp"

#include <capnp/message.h>
#include <capnp/serialize-packed.h>

#include "fairshot/random.hpp"
#include "support/storage.hpp"
#include "wire/bits.hpp"
#include "wire/protocol.capnp.h"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {
namespace {

capnp::Data::Reader as_data(Bytes bytes) { return {reinterpret_cast<const kj::byte*>(bytes.data()), bytes.size()}; }
Bytes from_data(capnp::Data::Reader data) { return {reinterpret_cast<const std::byte*>(data.begin()), data.size()}; }

template <typename Root, typename Fill>
Bytes build_packet(std::span<std::byte> buffer, Fill fill) {
  std::array<capnp::word, 176> segment{};
  capnp::FlatMessageBuilder message(kj::arrayPtr(segment.data(), segment.size()));
  fill(message.initRoot<Root>());
  kj::ArrayOutputStream stream(kj::arrayPtr(reinterpret_cast<kj::byte*>(buffer.data()), buffer.size()));
  capnp::writePackedMessage(stream, message);
  return {buffer.data(), stream.getArray().size()};
}

/// False if Cap'n Proto refuses the bytes.
template <typename Root, typename Read>
bool parse_packet(Bytes bytes, std::span<std::byte> scratch, Read read) {
  // A packed message of one segment starts with a tag whose low four bits are clear.
  if (bytes.size() < 2 || bytes.size() > max_packet_bytes || (std::to_integer<int>(bytes[0]) & 0x0f) != 0) return false;
  const std::size_t words = scratch.size() / sizeof(capnp::word);
  try {
    kj::ArrayInputStream stream(as_data(bytes));
    // The limit also keeps the message within the scratch space, which the packet's spans point into.
    capnp::PackedMessageReader message(stream, {.traversalLimitInWords = words, .nestingLimit = 4},
                                       kj::arrayPtr(reinterpret_cast<capnp::word*>(scratch.data()), words));
    return read(message.getRoot<Root>());
  } catch (const kj::Exception&) {
    return false;
  }
}

bool counters_in_range(std::initializer_list<std::uint64_t> counters) { return std::max(counters) < max_tick; }

/// A game may size its buffers by `max_message_bytes`, whatever a peer sends.
bool records_in_range(Bytes records, std::size_t max_record_bytes) {
  if (records.size() > max_reliable_bytes) return false;
  while (const std::optional<Bytes> record = RecordList::take(records)) {
    if (record->size() > max_record_bytes) return false;
  }
  return true;
}

void write_parcel(const Parcel& parcel, protocol::Parcel::Builder out) {
  out.setSequence(parcel.sequence);
  out.setHeardSequence(parcel.receipt.sequence);
  out.setHeldMs(parcel.receipt.held_ms);
  out.setHeardBytes(parcel.receipt.bytes);
  out.setHeads(as_data(parcel.heads));
  if (!parcel.payload.empty()) out.setPayload(as_data(parcel.payload));
}

template <typename Holder>
std::optional<Parcel> read_parcel(Holder holder) {
  if (!holder.hasParcel()) return std::nullopt;
  const protocol::Parcel::Reader in = holder.getParcel();
  return Parcel{in.getSequence(),
                {in.getHeardSequence(), in.getHeldMs(), in.getHeardBytes()},
                from_data(in.getHeads()),
                from_data(in.getPayload())};
}

void write_pulse(const Pulse& pulse, protocol::Pulse::Builder out) {
  out.setEchoSequence(pulse.echo.sequence);
  out.setEchoArrival(pulse.echo.arrival);
  out.setEchoHold(static_cast<float>(pulse.echo.hold));
  out.setMessageAck(pulse.reliable.ack);
  out.setFirstEvent(pulse.reliable.first);
  if (!pulse.reliable.records.empty()) out.setEvents(as_data(pulse.reliable.records));
  if (!pulse.time) return;
  out.setTimeRevision(pulse.time->revision());
  out.setTimeMap(as_data(pulse.time->bytes()));
}

std::optional<Pulse> read_pulse(protocol::Pulse::Reader in) {
  const Pulse pulse{{in.getEchoSequence(), in.getEchoArrival(), in.getEchoHold()},
                    TimeMap::from(in.getTimeRevision(), from_data(in.getTimeMap())),
                    {in.getMessageAck(), in.getFirstEvent(), from_data(in.getEvents())}};
  const bool is_sound = std::abs(pulse.echo.arrival) < static_cast<double>(max_tick) &&
                        std::abs(pulse.echo.hold) < 1e9 && pulse.time.has_value() == in.hasTimeMap() &&
                        counters_in_range({in.getFirstEvent()}) &&
                        records_in_range(pulse.reliable.records, max_message_bytes + 1);
  return is_sound ? std::optional(pulse) : std::nullopt;
}

std::optional<BulletinPacket> read_bulletin(std::uint32_t epoch, protocol::Bulletin::Reader in) {
  if (!counters_in_range({in.getAfterSnapshot()})) return std::nullopt;
  BulletinPacket packet{epoch, read_parcel(in), static_cast<SnapshotNumber>(in.getAfterSnapshot()) - 1};
  if (!in.hasPulse()) return packet;
  packet.pulse = read_pulse(in.getPulse());
  return packet.pulse ? std::optional(packet) : std::nullopt;
}

std::optional<WelcomePacket> read_welcome(std::uint32_t epoch, protocol::Downstream::Welcome::Reader in) {
  WelcomePacket packet{.epoch = epoch, .protocol = in.getProtocol()};
  if (packet.protocol != protocol_version) return packet;
  packet.fingerprint = in.getFingerprint();
  packet.seed = in.getSeed();
  packet.client = in.getClient();
  packet.nonce = in.getNonce();
  packet.first_spawn_slot = in.getFirstSpawnSlot();
  const Bytes values = from_data(in.getSettings());
  if (values.size() != setting_keys().size() * sizeof(double)) return std::nullopt;
  std::size_t offset = 0;
  for (const SettingKey& key : setting_keys()) {
    const auto value = load<double>(values.data(), offset);
    if (!(value >= key.min && value <= key.max)) return std::nullopt;
    key.set(packet.settings, value);
    offset += sizeof value;
  }
  return packet;
}

std::optional<SnapshotPacket> read_snapshot(std::uint32_t epoch, protocol::Downstream::Snapshot::Reader in) {
  if (!counters_in_range({in.getNumber(), in.getInputAck(), in.getFirstEvent()})) return std::nullopt;
  // An event's kind takes a byte.
  if (!records_in_range(from_data(in.getEvents()), max_message_bytes + 1)) return std::nullopt;
  SnapshotPacket packet{.epoch = epoch,
                        .number = static_cast<SnapshotNumber>(in.getNumber()),
                        .settled_lag = in.getSettledLag(),
                        .echo_sequence = in.getEchoSequence(),
                        .echo_hold = in.getEchoHold(),
                        .newest_input = static_cast<Tick>(in.getInputAck()) - 1,
                        .event_count = in.getFirstEvent() + in.getLaterEvents(),
                        .entities = from_data(in.getEntities()),
                        .reliable = {in.getMessageAck(), in.getFirstEvent(), from_data(in.getEvents())},
                        .skipped = in.getSkipped(),
                        .extra_lead_ms = in.getExtraLeadMs(),
                        .timeline = in.getTimeline()};
  packet.introduced = {packet.number - in.getIntroducedLag()};
  if (in.getForegroundLag() > 0) packet.introduced.foreground = packet.number + 1 - in.getForegroundLag();
  if (in.getHasReport()) {
    packet.report = {static_cast<float>(in.getLossUp()) / 255, static_cast<float>(in.getInputMarginMs()),
                     in.getGuessedInputs(), in.getClamps(), in.getMissedEvents()};
  }
  return packet;
}

constexpr int epoch_order = 4, rider_size_order = 6, hit_report_size_order = 4;

/// A number that is usually 0, or else fills its type.
template <typename Number>
void write_optional(BitWriter& out, Number value) {
  out.flag(value != 0);
  if (value != 0) out.bits(value, 8 * sizeof value);
}

template <typename Number>
void read_optional(BitReader& in, Number& value) {
  if (in.flag()) value = static_cast<Number>(in.bits(8 * sizeof value));
}

/// Empty if the packet needs none.
Bytes write_rider(const InputPacket& packet, PacketBuffer& buffer) {
  const Bytes messages = packet.reliable.records;
  if (packet.welcome_digest == 0 && packet.time_revision == 0 && messages.empty() && !packet.parcel) return {};
  return build_packet<protocol::Rider>(buffer, [&](protocol::Rider::Builder out) {
    out.setWelcomeDigest(packet.welcome_digest);
    out.setTimeRevision(packet.time_revision);
    if (packet.parcel) write_parcel(*packet.parcel, out.initParcel());
    if (messages.empty()) return;
    out.setFirstMessage(packet.reliable.first);
    out.setMessages(as_data(messages));
  });
}

bool read_rider(protocol::Rider::Reader in, InputPacket& packet) {
  packet.welcome_digest = in.getWelcomeDigest();
  packet.time_revision = in.getTimeRevision();
  packet.reliable.first = in.getFirstMessage();
  packet.reliable.records = from_data(in.getMessages());
  packet.parcel = read_parcel(in);
  return counters_in_range({in.getFirstMessage()}) && records_in_range(packet.reliable.records, max_message_bytes);
}

}  // namespace

std::uint32_t digest(const WelcomePacket& welcome) {
  std::uint64_t sum =
      Random({welcome.epoch, welcome.seed, welcome.client, welcome.first_spawn_slot, welcome.nonce}).next();
  for (const SettingKey& key : setting_keys())
    sum = Random({sum, std::bit_cast<std::uint64_t>(key.get(welcome.settings))}).next();
  return static_cast<std::uint32_t>(sum) | 1;
}

// A client sends a packet each tick, most of which would be Cap'n Proto's envelope. So the usual fields are bits.
Bytes encode(const InputPacket& packet, PacketBuffer& buffer) {
  PacketBuffer rider_buffer;
  const Bytes rider = write_rider(packet, rider_buffer);
  BitWriter head(buffer.data());
  head.golomb(packet.epoch, epoch_order);
  head.counter(packet.sequence);
  head.counter(packet.first_tick);
  head.counter(packet.reliable.ack);
  write_optional(head, packet.timeline);
  write_optional(head, packet.checksums.controlled);
  write_optional(head, packet.checksums.shared);
  head.bits(packet.heard_number, 16);
  head.bits(packet.heard_at_ms, 16);
  head.flag(!rider.empty());
  if (!rider.empty()) head.golomb(static_cast<std::uint32_t>(rider.size()), rider_size_order);
  head.flag(!packet.hit_report.empty());
  if (!packet.hit_report.empty())
    head.golomb(static_cast<std::uint32_t>(packet.hit_report.size()), hit_report_size_order);
  std::size_t size = head.finish().size();
  for (const Bytes part : {rider, packet.hit_report, packet.inputs}) {
    assert(size + part.size() <= buffer.size());
    std::ranges::copy(part, buffer.data() + size);
    size += part.size();
  }
  return {buffer.data(), size};
}

Bytes encode(const WelcomePacket& packet, PacketBuffer& buffer) {
  return build_packet<protocol::Downstream>(buffer, [&](protocol::Downstream::Builder root) {
    root.setEpoch(packet.epoch);
    auto out = root.initWelcome();
    out.setProtocol(packet.protocol);
    out.setFingerprint(packet.fingerprint);
    out.setSeed(packet.seed);
    out.setClient(packet.client);
    out.setNonce(packet.nonce);
    out.setFirstSpawnSlot(packet.first_spawn_slot);
    auto values = out.initSettings(static_cast<unsigned>(setting_keys().size() * sizeof(double)));
    std::size_t offset = 0;
    for (const SettingKey& key : setting_keys()) {
      store(values.begin(), offset, key.get(packet.settings));
      offset += sizeof(double);
    }
  });
}

Bytes encode(const SnapshotPacket& packet, PacketBuffer& buffer) {
  return build_packet<protocol::Downstream>(buffer, [&](protocol::Downstream::Builder root) {
    root.setEpoch(packet.epoch);
    auto out = root.initSnapshot();
    out.setNumber(packet.number);
    out.setSettledLag(packet.settled_lag);
    out.setSkipped(packet.skipped);
    out.setExtraLeadMs(packet.extra_lead_ms);
    out.setTimeline(packet.timeline);
    out.setIntroducedLag(
        static_cast<std::uint16_t>(std::min<SnapshotNumber>(packet.number - packet.introduced.all, UINT16_MAX)));
    if (const SnapshotNumber lag = packet.number - packet.introduced.foreground;
        packet.introduced.foreground > packet.introduced.all && lag < UINT8_MAX)
      out.setForegroundLag(static_cast<std::uint8_t>(lag + 1));
    out.setEchoSequence(packet.echo_sequence);
    out.setEchoHold(packet.echo_hold);
    out.setInputAck(packet.newest_input + 1);
    out.setMessageAck(packet.reliable.ack);
    out.setFirstEvent(packet.reliable.first);
    out.setLaterEvents(static_cast<std::uint32_t>(packet.event_count - packet.reliable.first));
    if (!packet.entities.empty()) out.setEntities(as_data(packet.entities));
    if (!packet.reliable.records.empty()) out.setEvents(as_data(packet.reliable.records));
    if (!packet.report) return;
    out.setHasReport(true);
    out.setLossUp(static_cast<std::uint8_t>(std::lround(packet.report->loss_up * 255)));
    out.setInputMarginMs(
        static_cast<std::int16_t>(std::lround(std::clamp(packet.report->input_margin_ms, -3e4F, 3e4F))));
    out.setGuessedInputs(packet.report->guessed_inputs);
    out.setClamps(packet.report->clamps);
    out.setMissedEvents(packet.report->missed_events);
  });
}

Bytes encode(const BulletinPacket& packet, PacketBuffer& buffer) {
  return build_packet<protocol::Downstream>(buffer, [&](protocol::Downstream::Builder root) {
    root.setEpoch(packet.epoch);
    auto out = root.initBulletin();
    out.setAfterSnapshot(packet.after + 1);
    if (packet.parcel) write_parcel(*packet.parcel, out.initParcel());
    if (packet.pulse) write_pulse(*packet.pulse, out.initPulse());
  });
}

std::optional<InputPacket> PacketReader::upstream(Bytes bytes) {
  InputPacket packet;
  BitReader head(bytes);
  packet.epoch = head.golomb(epoch_order);
  packet.sequence = static_cast<std::int64_t>(head.counter());
  packet.first_tick = static_cast<Tick>(head.counter());
  packet.reliable.ack = head.counter();
  read_optional(head, packet.timeline);
  read_optional(head, packet.checksums.controlled);
  read_optional(head, packet.checksums.shared);
  packet.heard_number = static_cast<std::uint16_t>(head.bits(16));
  packet.heard_at_ms = static_cast<std::uint16_t>(head.bits(16));
  const std::size_t rider_size = head.flag() ? head.golomb(rider_size_order) : 0;
  const std::size_t report_size = head.flag() ? head.golomb(hit_report_size_order) : 0;
  if (head.failed() || bytes.size() > max_packet_bytes || report_size > max_hit_report_bytes ||
      rider_size > head.rest().size() || report_size > head.rest().size() - rider_size)
    return std::nullopt;
  packet.hit_report = head.rest().subspan(rider_size, report_size);
  packet.inputs = head.rest().subspan(rider_size + report_size);
  const auto read = [&](protocol::Rider::Reader in) { return read_rider(in, packet); };
  if (rider_size > 0 && !parse_packet<protocol::Rider>(head.rest().first(rider_size), unpacked_, read))
    return std::nullopt;
  return packet;
}

DownstreamPacket PacketReader::downstream(Bytes bytes) {
  DownstreamPacket packet;
  const auto keep = [&](const auto& decoded) {
    if (decoded) packet = *decoded;
    return decoded.has_value();
  };
  const bool valid = parse_packet<protocol::Downstream>(bytes, unpacked_, [&](protocol::Downstream::Reader in) {
    if (in.isWelcome()) return keep(read_welcome(in.getEpoch(), in.getWelcome()));
    if (in.isBulletin()) return keep(read_bulletin(in.getEpoch(), in.getBulletin()));
    return in.isSnapshot() && keep(read_snapshot(in.getEpoch(), in.getSnapshot()));
  });
  if (!valid) return std::monostate{};
  return packet;
}

}  // namespace fairshot::detail
