// ChaCha20-Poly1305 as in RFC 8439, for one packet. libsodium's own function makes the key of the tag and then the
// stream, mostly a block at a time. Asked for both at once, it makes four or eight blocks in about the time of two.
#pragma once

#include "session/crypto.hpp"

namespace fairshot::detail {

inline constexpr std::size_t seal_header_bytes = 2, seal_tag_bytes = 16;

/// `packet` has its header, which is the associated data, and room for the ciphertext of `payload` and the tag.
void encrypt_packet(const SecretKey& key, std::uint64_t number, Bytes payload, std::span<std::byte> packet);
/// False if it is forged. Otherwise the plaintext goes to `payload`, which may overlap `packet`.
bool decrypt_packet(const SecretKey& key, std::uint64_t number, Bytes packet, std::byte* payload);

}  // namespace fairshot::detail
