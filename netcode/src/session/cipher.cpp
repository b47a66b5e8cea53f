#include "session/cipher.hpp"

#include <sodium.h>

#include <algorithm>
#include <cassert>

#include "fairshot/transport.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {
namespace {

static_assert(seal_tag_bytes == crypto_onetimeauth_poly1305_BYTES);
static_assert(seal_overhead_bytes == seal_header_bytes + seal_tag_bytes);
static_assert(std::endian::native == std::endian::little);

constexpr std::size_t chacha_block_bytes = 64, poly_block_bytes = 16, chacha_vector_bytes = 4 * chacha_block_bytes;

constexpr std::size_t rounded_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

/// A text before and after the cipher, each behind the stream's first block, which gives the key of the tag.
class CipherPass {
 public:
  CipherPass(const SecretKey& key, std::uint64_t number, Bytes text) : size_(text.size()) {
    assert(size_ <= max_packet_bytes);
    std::size_t length = rounded_up(chacha_block_bytes + size_, chacha_block_bytes);
    // Only on x86 has libsodium vector code for this.
    if (length % chacha_vector_bytes > chacha_block_bytes && sodium_runtime_has_ssse3() != 0)
      length = rounded_up(length, chacha_vector_bytes);
    std::fill_n(before_.data(), chacha_block_bytes, 0);
    std::fill(std::copy_n(as_chars(text), size_, before()), before_.data() + length, 0);
    std::array<unsigned char, crypto_stream_chacha20_ietf_NONCEBYTES> nonce{};
    store(nonce.data(), 0, number);
    crypto_stream_chacha20_ietf_xor(after_.data(), before_.data(), length, nonce.data(), key.bytes.data());
  }
  ~CipherPass() { sodium_memzero(after_.data(), crypto_onetimeauth_poly1305_KEYBYTES); }

  unsigned char* before() { return before_.data() + chacha_block_bytes; }
  unsigned char* after() { return after_.data() + chacha_block_bytes; }

  /// `ciphertext` is `before` or `after`. What the tag covers is laid out around it.
  std::array<unsigned char, seal_tag_bytes> tag(Bytes header, unsigned char* ciphertext) {
    unsigned char* const first = ciphertext - poly_block_bytes;
    std::fill_n(first, poly_block_bytes, 0);
    std::copy_n(as_chars(header), seal_header_bytes, first);
    std::fill_n(ciphertext + size_, poly_block_bytes, 0);
    const std::size_t padded = rounded_up(size_, poly_block_bytes);
    store(ciphertext, padded, std::array<std::uint64_t, 2>{seal_header_bytes, size_});
    std::array<unsigned char, seal_tag_bytes> result;
    crypto_onetimeauth_poly1305(result.data(), first, padded + 2 * poly_block_bytes, after_.data());
    return result;
  }

 private:
  static constexpr std::size_t room_bytes =
      rounded_up(chacha_block_bytes + max_packet_bytes + 2 * poly_block_bytes, chacha_vector_bytes);

  std::size_t size_;
  alignas(32) std::array<unsigned char, room_bytes> before_, after_;
};

}  // namespace

void encrypt_packet(const SecretKey& key, std::uint64_t number, Bytes payload, std::span<std::byte> packet) {
  assert(packet.size() == payload.size() + seal_overhead_bytes);
  CipherPass pass(key, number, payload);
  store(packet.data(), packet.size() - seal_tag_bytes, pass.tag(packet, pass.after()));
  std::memcpy(packet.data() + seal_header_bytes, pass.after(), payload.size());
}

bool decrypt_packet(const SecretKey& key, std::uint64_t number, Bytes packet, std::byte* payload) {
  const Bytes ciphertext = packet.subspan(seal_header_bytes, packet.size() - seal_overhead_bytes);
  CipherPass pass(key, number, ciphertext);
  if (crypto_verify_16(pass.tag(packet, pass.before()).data(), as_chars(packet.last(seal_tag_bytes))) != 0)
    return false;
  std::memcpy(payload, pass.after(), ciphertext.size());
  return true;
}

}  // namespace fairshot::detail
