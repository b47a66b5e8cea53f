#include "transport/admission.hpp"

#include <sodium.h>

namespace fairshot::detail {

std::optional<Error> check_listen_config(const ListenConfig& config) {
  if (config.max_connections < 1 || config.max_connections >= std::size_t{1} << peer_index_bits) {
    return Error{"max_connections must be from 1 to 4095"};
  }
  if (config.max_strangers_per_address < 1) return Error{"max_strangers_per_address must be at least 1"};
  return std::nullopt;
}

AddressCookies::AddressCookies() {
  static_assert(sizeof key_ == crypto_shorthash_KEYBYTES);
  crypto_shorthash_keygen(key_.data());
}

std::uint32_t AddressCookies::issue(const SocketAddress& to, std::uint32_t connect_id, std::uint32_t time_ms) const {
  std::array<std::uint32_t, 7> facts = {to.port, connect_id, time_ms / period_ms};
  std::memcpy(&facts[3], to.ip.data(), to.ip.size());
  std::array<unsigned char, crypto_shorthash_BYTES> hash;
  crypto_shorthash(hash.data(), reinterpret_cast<const unsigned char*>(facts.data()), sizeof facts, key_.data());
  std::uint32_t cookie = 0;
  std::memcpy(&cookie, hash.data(), sizeof cookie);
  return cookie;
}

}  // namespace fairshot::detail
