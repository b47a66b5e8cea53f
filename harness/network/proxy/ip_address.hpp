#pragma once

#include <netinet/in.h>

#include <array>

#include "fairshot/transport.hpp"

namespace fairshot::harness {

/// Room for the system's form of either family.
union NativeAddress {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;
};

struct IpAddress {
  static IpAddress of(const NativeAddress& native);
  NativeAddress native() const;
  socklen_t native_bytes() const { return family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6); }

  bool is_wildcard() const { return host == decltype(host){}; }
  bool is_loopback() const;

  friend auto operator<=>(const IpAddress&, const IpAddress&) = default;

  std::uint16_t port = 0;
  sa_family_t family = AF_INET;
  std::array<std::uint8_t, 16> host = {127, 0, 0, 1};  ///< IPv4 uses the first four.
  std::uint32_t zone = 0;
};

/// A name's IPv4 address, or else its IPv6 one. Throws `InputError` for an unknown name.
IpAddress resolve(const Endpoint& endpoint);
std::string address_text(const IpAddress& address);

}  // namespace fairshot::harness
