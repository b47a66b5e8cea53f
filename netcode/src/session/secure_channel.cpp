#include "session/secure_channel.hpp"

#include <sodium.h>

#include "session/cipher.hpp"

namespace fairshot::detail {
namespace {

/// The header is the kind and the low bits of the packet's number. The whole number is the nonce.
constexpr int number_bits = 14;
constexpr std::uint64_t number_span = 1 << number_bits;

}  // namespace

SecureChannel::~SecureChannel() { sodium_memzero(&keys_, sizeof keys_); }

Bytes SecureChannel::encrypt(std::uint64_t number, PacketKind kind, Bytes payload, std::byte* out) const {
  const std::uint64_t header = static_cast<std::uint64_t>(kind) << number_bits | number % number_span;
  const std::span packet(out, payload.size() + seal_overhead_bytes);
  packet[0] = static_cast<std::byte>(header >> 8);
  packet[1] = static_cast<std::byte>(header);
  encrypt_packet(keys_.send, number, payload, packet);
  return packet;
}

std::optional<SecureChannel::Decrypted> SecureChannel::decrypt(Bytes packet, std::byte* out) const {
  if (packet.size() < seal_overhead_bytes || packet.size() > max_transport_bytes) return std::nullopt;
  const unsigned char* in = as_chars(packet);
  // The only number with these low bits from the window's start on. An older packet gets a wrong nonce, and fails.
  const std::uint64_t number = oldest_number() + ((std::uint64_t{in[0]} << 8 | in[1]) - oldest_number()) % number_span;
  if (!decrypt_packet(keys_.receive, number, packet, out)) return std::nullopt;
  return Decrypted{number, {out, packet.size() - seal_overhead_bytes}};
}

SecureChannel::Opened SecureChannel::admit(const std::optional<Decrypted>& packet) {
  if (!packet || packet->number < oldest_number()) return {};
  while (newest_opened_ < packet->number) opened_.reset(++newest_opened_ % window_packets);
  if (opened_.test(packet->number % window_packets)) return {Opened::Outcome::replayed};
  opened_.set(packet->number % window_packets);
  return {Opened::Outcome::fresh, packet->payload};
}

}  // namespace fairshot::detail
