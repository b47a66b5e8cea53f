#include "session/secure_channel.hpp"

#include <cassert>

#include <sodium.h>

namespace fairshot::detail {
namespace {

/// The header is the kind and the low bits of the packet's number. The whole number is the nonce.
constexpr std::size_t seal_header_bytes = 2;
constexpr int number_bits = 14;
constexpr std::uint64_t number_span = 1 << number_bits;
static_assert(seal_overhead_bytes == seal_header_bytes + crypto_aead_chacha20poly1305_IETF_ABYTES);

auto nonce_of(std::uint64_t number) {
  std::array<unsigned char, crypto_aead_chacha20poly1305_IETF_NPUBBYTES> nonce{};
  for (std::size_t place = 0; place < sizeof number; ++place)
    nonce[place] = static_cast<unsigned char>(number >> 8 * place);
  return nonce;
}

}  // namespace

SecureChannel::~SecureChannel() { sodium_memzero(&keys_, sizeof keys_); }

Bytes SecureChannel::seal(PacketKind kind, Bytes payload, SealBuffer& buffer) {
  assert(payload.size() <= max_packet_bytes);
  const std::uint64_t number = next_to_send_++;
  const std::uint64_t header = static_cast<std::uint64_t>(kind) << number_bits | number % number_span;
  auto* out = reinterpret_cast<unsigned char*>(buffer.data());
  out[0] = static_cast<unsigned char>(header >> 8);
  out[1] = static_cast<unsigned char>(header);
  crypto_aead_chacha20poly1305_ietf_encrypt(out + seal_header_bytes, nullptr, as_chars(payload), payload.size(), out,
                                            seal_header_bytes, nullptr, nonce_of(number).data(),
                                            keys_.send.bytes.data());
  return {buffer.data(), payload.size() + seal_overhead_bytes};
}

SecureChannel::Opened SecureChannel::open(Bytes packet, SealBuffer& buffer) {
  if (packet.size() < seal_overhead_bytes || packet.size() > max_transport_bytes) return {};
  const unsigned char* in = as_chars(packet);
  // The only number with these low bits from the window's start on. An older packet gets a wrong nonce, and fails.
  const std::uint64_t oldest = newest_opened_ < window_packets ? 0 : newest_opened_ - window_packets + 1;
  const std::uint64_t number = oldest + ((std::uint64_t{in[0]} << 8 | in[1]) - oldest) % number_span;
  if (crypto_aead_chacha20poly1305_ietf_decrypt(reinterpret_cast<unsigned char*>(buffer.data()), nullptr, nullptr,
                                                in + seal_header_bytes, packet.size() - seal_header_bytes, in,
                                                seal_header_bytes, nonce_of(number).data(),
                                                keys_.receive.bytes.data()) != 0) {
    return {};
  }
  while (newest_opened_ < number) opened_.reset(++newest_opened_ % window_packets);
  if (opened_.test(number % window_packets)) return {Opened::Outcome::replayed};
  opened_.set(number % window_packets);
  return {Opened::Outcome::fresh, {buffer.data(), packet.size() - seal_overhead_bytes}};
}

}  // namespace fairshot::detail
