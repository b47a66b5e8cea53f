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

  struct Decrypted {
    std::uint64_t number = 0;
    Bytes payload;
  };

  explicit SecureChannel(const ChannelKeys& keys) : keys_(keys) {}
  ~SecureChannel();

  /// `payload` has at most `max_packet_bytes`. The result lies in `buffer`.
  Bytes seal(PacketKind kind, Bytes payload, SealBuffer& buffer) {
    return encrypt(take_number(), kind, payload, buffer.data());
  }
  Opened open(Bytes packet, SealBuffer& buffer) { return admit(decrypt(packet, buffer.data())); }

  // The same in halves, of which the costly ones may run on several threads at once.
  std::uint64_t take_number() { return next_to_send_++; }
  /// Each number must be used only once.
  Bytes encrypt(std::uint64_t number, PacketKind kind, Bytes payload, std::byte* out) const;
  /// Absent if it is forged. `out` may be the packet's own bytes.
  std::optional<Decrypted> decrypt(Bytes packet, std::byte* out) const;
  Opened admit(const std::optional<Decrypted>& packet);

 private:
  std::uint64_t oldest_number() const {
    return newest_opened_ < window_packets ? 0 : newest_opened_ - window_packets + 1;
  }

  ChannelKeys keys_;
  std::uint64_t next_to_send_ = 0;
  std::uint64_t newest_opened_ = 0;
  std::bitset<window_packets> opened_;  ///< By number, modulo its size.
};

}  // namespace fairshot::detail
