// The game protocol's packets as plain structs. Cap'n Proto stays behind this header.
#pragma once

#include <array>
#include <variant>

#include "match/time_map.hpp"
#include "snapshots/introduced.hpp"

namespace fairshot::detail {

/// What a packet's two bit streams may hold together. The envelope, and packing at its worst, take the rest.
inline constexpr std::size_t max_payload_bytes = 1020;
/// The reliable records' share of that. One message of the greatest size fits.
inline constexpr std::size_t max_reliable_bytes = 470;
/// A report of hits goes only in a packet that has this much of its payload to spare.
inline constexpr std::size_t max_hit_report_bytes = 96;
/// `echo_hold` counts these to a tick.
inline constexpr int echo_units = 256;

/// An `echo_hold` so long that the client ignores the echo.
inline constexpr std::int32_t no_echo = 2'000'000'000;

/// Records of a reliable channel.
struct ReliablePart {
  std::uint64_t ack = 0;    ///< For the other direction.
  std::uint64_t first = 0;  ///< The number of the first record.
  Bytes records;
};

/// What has arrived of the peer's parcels.
struct Receipt {
  std::uint32_t sequence = 0;  ///< The greatest.
  std::uint16_t held_ms = 0;   ///< Since that one arrived.
  std::uint32_t bytes = 0;     ///< Of all, wrapping.
};

/// One packet's worth of the channels.
struct Parcel {
  std::size_t size() const { return heads.size() + payload.size(); }

  std::uint32_t sequence = 0;  ///< 0 without fragments.
  Receipt receipt;
  Bytes heads, payload;
};
/// What a parcel's own fields take of `max_payload_bytes`.
inline constexpr std::size_t parcel_envelope_bytes = 48;

/// Of the states that a client has predicted after a tick. 0 stands for none.
struct Checksums {
  std::uint32_t controlled = 0;
  std::uint16_t shared = 0;
};

struct InputPacket {
  std::uint32_t epoch = 0;
  std::int64_t sequence = 0;
  Tick first_tick = 0;
  Bytes inputs;
  ReliablePart reliable;
  Checksums checksums;
  std::uint16_t heard_number = 0, heard_at_ms = 0;
  std::uint32_t welcome_digest = 0;
  std::uint16_t timeline = 0;
  std::optional<Parcel> parcel;
  std::uint32_t time_revision = 0;
  Bytes hit_report;  ///< It is decoded apart, so that nothing in it can spoil the rest of the packet.
};

struct WelcomePacket {
  std::uint32_t epoch = 0;
  std::uint16_t protocol = protocol_version;
  std::uint64_t fingerprint = 0;
  std::uint64_t seed = 0;
  ClientId client = no_client;
  Settings settings;  ///< Valid, if the protocol is ours.
  std::uint16_t first_spawn_slot = 0xffff;
  std::uint32_t nonce = 0;
};

/// Lets a server see that a client answers its welcome, and not that of an earlier server. Never 0.
std::uint32_t digest(const WelcomePacket& welcome);

struct SeatReport {
  float loss_up = 0;
  float input_margin_ms = 0;
  std::uint64_t guessed_inputs = 0, clamps = 0, missed_events = 0;
};

struct SnapshotPacket {
  std::uint32_t epoch = 0;
  SnapshotNumber number = 0;
  std::uint16_t settled_lag = 0;
  std::uint32_t echo_sequence = 0;
  std::int32_t echo_hold = 0;
  Tick newest_input = -1;
  std::uint64_t event_count = 0;  ///< Of all events ever queued for this client.
  Bytes entities;
  ReliablePart reliable;
  std::optional<SeatReport> report;
  std::uint8_t skipped = 0;
  std::uint16_t extra_lead_ms = 0;
  std::uint16_t timeline = 0;
  Introduced introduced{number};
};

/// When the client's last packet arrived, and how long the server held that news. Both are in unscaled ticks.
struct Echo {
  std::uint32_t sequence = 0;
  double arrival = 0, hold = 0;
};

/// Tells a client of a change of time scale, and does the rest of a snapshot's work while those are rare.
struct Pulse {
  Echo echo;
  std::optional<TimeMap> time;
  ReliablePart reliable;
};

/// What the server sends beside its snapshots.
struct BulletinPacket {
  std::uint32_t epoch = 0;
  std::optional<Parcel> parcel;
  SnapshotNumber after = -1;  ///< Reliable messages wait until this snapshot is drawn.
  std::optional<Pulse> pulse;
};

using DownstreamPacket = std::variant<std::monostate, WelcomePacket, SnapshotPacket, BulletinPacket>;
using PacketBuffer = std::array<std::byte, max_packet_bytes>;

Bytes encode(const InputPacket& packet, PacketBuffer& buffer);
Bytes encode(const WelcomePacket& packet, PacketBuffer& buffer);
Bytes encode(const SnapshotPacket& packet, PacketBuffer& buffer);
Bytes encode(const BulletinPacket& packet, PacketBuffer& buffer);

/// Decodes untrusted bytes. A packet's spans point into those, or into the reader until its next call.
class PacketReader {
 public:
  std::optional<InputPacket> upstream(Bytes bytes);
  /// `std::monostate` for a malformed packet.
  DownstreamPacket downstream(Bytes bytes);

 private:
  alignas(8) std::array<std::byte, 2048> unpacked_{};
};

}  // namespace fairshot::detail
