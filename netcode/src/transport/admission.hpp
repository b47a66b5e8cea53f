// What a host's transports share in letting strangers in.
#pragma once

#include "fairshot/transport.hpp"
#include "transport/socket_address.hpp"

namespace fairshot::detail {

/// The low bits of a `PeerId` are its place in the transport's table.
inline constexpr int peer_index_bits = 12;
inline std::size_t peer_index(PeerId id) { return static_cast<std::size_t>(id % (1 << peer_index_bits)); }

std::optional<Error> check_listen_config(const ListenConfig& config);

/// A sender must show that it receives at its address before it costs any memory, or gets more bytes than it sent.
class AddressCookies {
 public:
  /// libsodium must have been started.
  AddressCookies();

  std::uint32_t issue(const SocketAddress& to, std::uint32_t connect_id, std::uint32_t time_ms) const;
  bool accepts(std::uint32_t cookie, const SocketAddress& from, std::uint32_t connect_id, std::uint32_t time_ms) const {
    return cookie == issue(from, connect_id, time_ms) || cookie == issue(from, connect_id, time_ms - period_ms);
  }

 private:
  /// A cookie is good for one or two of these.
  static constexpr std::uint32_t period_ms = 16384;

  std::array<unsigned char, 16> key_{};
};

}  // namespace fairshot::detail
