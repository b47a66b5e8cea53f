#include "session/crypto.hpp"

#include <sodium.h>

#include <cstdlib>

namespace fairshot {
namespace detail {
namespace {

/// BLAKE2b-256 of the label and the parts, keyed with `key`.
std::array<std::uint8_t, 32> keyed_hash(const SecretKey& key, std::string_view label,
                                        std::initializer_list<std::span<const std::uint8_t>> parts) {
  std::array<std::uint8_t, 32> hash;
  crypto_generichash_state state;
  crypto_generichash_init(&state, key.bytes.data(), key.bytes.size(), hash.size());
  crypto_generichash_update(&state, as_chars(std::as_bytes(std::span(label))), label.size());
  for (const auto part : parts) crypto_generichash_update(&state, part.data(), part.size());
  crypto_generichash_final(&state, hash.data(), hash.size());
  return hash;
}

}  // namespace

bool same_secret(const std::array<std::uint8_t, 32>& a, const std::array<std::uint8_t, 32>& b) {
  return crypto_verify_32(a.data(), b.data()) == 0;
}

std::optional<Error> check_key(const SecretKey& key) {
  if (sodium_init() < 0) return Error{"libsodium could not be started"};
  if (same_secret(key.bytes, {})) return Error{"the key is all zeros: make one with random_key"};
  return std::nullopt;
}

KeyExchange::KeyExchange(Side side) : side_(side) { crypto_kx_keypair(public_key_.data(), private_key_.bytes.data()); }

KeyExchange::~KeyExchange() { sodium_memzero(&private_key_, sizeof private_key_); }

std::optional<ChannelKeys> KeyExchange::keys(const PublicKey& other, const SecretKey& token_secret) const {
  const auto agree = side_ == Side::client ? crypto_kx_client_session_keys : crypto_kx_server_session_keys;
  ChannelKeys keys;
  if (agree(keys.receive.bytes.data(), keys.send.bytes.data(), public_key_.data(), private_key_.bytes.data(),
            other.data()) != 0) {
    return std::nullopt;
  }
  for (SecretKey* key : {&keys.send, &keys.receive})
    key->bytes = keyed_hash(token_secret, "fairshot key", {key->bytes});
  return keys;
}

Proof hello_proof(const SecretKey& token_secret, const PublicKey& client) {
  return keyed_hash(token_secret, "fairshot hello", {client});
}

Proof offer_proof(const SecretKey& token_secret, const PublicKey& client, const PublicKey& host) {
  return keyed_hash(token_secret, "fairshot offer", {client, host});
}

}  // namespace detail

SecretKey random_key() {
  // libsodium itself aborts when the system gives it no randomness.
  if (sodium_init() < 0) std::abort();
  SecretKey key;
  randombytes_buf(key.bytes.data(), key.bytes.size());
  return key;
}

}  // namespace fairshot
