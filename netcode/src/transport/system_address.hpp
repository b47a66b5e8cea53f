// The system's socket headers, and its form of an address.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

#include "transport/socket_address.hpp"

namespace fairshot::detail {

union SystemAddress {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;
};

inline socklen_t system_address_bytes(bool ipv6) {
  return static_cast<socklen_t>(ipv6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in));
}

/// For a socket of the given family. An IPv4 socket takes only IPv4 addresses.
inline SystemAddress to_system(const SocketAddress& address, bool ipv6) {
  SystemAddress native{};
  if (ipv6) {
    native.v6.sin6_family = AF_INET6;
    native.v6.sin6_port = htons(address.port);
    native.v6.sin6_scope_id = address.zone;
    std::memcpy(&native.v6.sin6_addr, address.ip.data(), address.ip.size());
  } else {
    native.v4.sin_family = AF_INET;
    native.v4.sin_port = htons(address.port);
    native.v4.sin_addr.s_addr = address.ipv4();
  }
  return native;
}

inline SocketAddress from_system(const SystemAddress& native) {
  if (native.any.sa_family == AF_INET)
    return SocketAddress::from_ipv4(native.v4.sin_addr.s_addr, ntohs(native.v4.sin_port));
  SocketAddress address{{}, ntohs(native.v6.sin6_port), native.v6.sin6_scope_id};
  std::memcpy(address.ip.data(), &native.v6.sin6_addr, address.ip.size());
  return address;
}

}  // namespace fairshot::detail
