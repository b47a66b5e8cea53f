// Seals one connection's packets, and opens each of the other end's at most once.
#pragma once

#include <bitset>

#include "fairshot/transport.hpp"
#include "session/crypto.hpp"

namespace fairshot::detail {

/// The top two bits of a packet.
enum class PacketKind : std::uint8_t { game, control, greeting, unknown };

inline PacketKind packet_kind(Bytes packet) {
  return packet.empty() ? PacketKind::unknown : static_cast<PacketKind>(packet.front() >> 6);
}

using SealBuffer = std::array<std::byte, max_transport_bytes>;

class SecureChannel {
 public:
  /// How far a packet may fall behind the newest.
  static constexpr std::uint64_t window_packets = 1024;

  struct Opened {
    enum class Outcome : std::uint8_t { fresh, replayed, forged };

    Outcome outcome = Outcome::forged;
    Bytes payload;
  };

  explicit SecureChannel(const ChannelKeys& keys) : keys_(keys) {}
  ~SecureChannel();

  /// `payload` has at most `max_packet_bytes`. The result lies in `buffer`.
  Bytes seal(PacketKind kind, Bytes payload, SealBuffer& buffer);
  Opened open(Bytes packet, SealBuffer& buffer);

 private:
  ChannelKeys keys_;
  std::uint64_t next_to_send_ = 0;
  std::uint64_t newest_opened_ = 0;
  std::bitset<window_packets> opened_;  ///< By number, modulo its size.
};

}  // namespace fairshot::detail
