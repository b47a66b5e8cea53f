// Names and UDP sockets of either family, on Winsock and on POSIX systems.
#pragma once

#include <vector>

#include "fairshot/transport.hpp"
#include "transport/datagram_socket.hpp"

namespace fairshot::detail {

inline constexpr int host_socket_buffer_bytes = 4 << 20;

/// It may end in a zone, as in "fe80::1%eth0".
bool is_ipv6_literal(std::string_view text);
std::string address_text(const SocketAddress& address);

/// In the order that the system prefers. It is empty if there is no such name.
std::vector<SocketAddress> resolve_endpoint(const Endpoint& endpoint);

struct BoundSocket {
  std::unique_ptr<DatagramSocket> socket;
  std::uint16_t port = 0;
};
/// One on "::" takes IPv4 too. The error is the system's own words.
Result<BoundSocket> bind_socket(const SocketAddress& local, bool is_host);

}  // namespace fairshot::detail
