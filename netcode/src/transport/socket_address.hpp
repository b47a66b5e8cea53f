#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <cstring>

namespace fairshot::detail {

/// An IPv6 address. An IPv4 one is mapped into ::ffff:0:0/96, as a dual-stack socket reports it.
using IpBytes = std::array<std::uint8_t, 16>;

struct SocketAddress {
  /// `ipv4` is in the network's byte order.
  static SocketAddress from_ipv4(std::uint32_t ipv4, std::uint16_t port) {
    SocketAddress address{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, port};
    std::memcpy(&address.ip[12], &ipv4, sizeof ipv4);
    return address;
  }
  std::uint32_t ipv4() const {
    std::uint32_t word = 0;
    std::memcpy(&word, &ip[12], sizeof word);
    return word;
  }

  bool is_ipv4() const { return ip == from_ipv4(ipv4(), 0).ip; }
  bool is_wildcard() const { return is_ipv4() ? ipv4() == 0 : ip == IpBytes{}; }
  bool is_loopback() const { return is_ipv4() ? ip[12] == 127 : ip == loopback().ip; }
  /// The loopback address of the same family, with the same port.
  SocketAddress loopback() const {
    SocketAddress own = is_ipv4() ? from_ipv4(0, port) : SocketAddress{{}, port};
    if (is_ipv4()) own.ip[12] = 127;
    own.ip[15] = 1;
    return own;
  }

  /// What one subscriber is taken to have: an IPv4 address, or an IPv6 /64.
  IpBytes subscriber() const {
    // A data centre's translator puts the whole of IPv4 into 64:ff9b::/96.
    constexpr std::array<std::uint8_t, 12> translated = {0, 0x64, 0xff, 0x9b};
    IpBytes prefix = ip;
    if (!is_ipv4() && !std::equal(translated.begin(), translated.end(), ip.begin()))
      std::fill(prefix.begin() + 8, prefix.end(), std::uint8_t{0});
    return prefix;
  }

  // With `auto`, this would need a `std::array` that has it too, which older Xcodes lack.
  friend std::strong_ordering operator<=>(const SocketAddress&, const SocketAddress&) = default;

  IpBytes ip{};
  std::uint16_t port = 0;
  std::uint32_t zone = 0;  ///< The interface of a link-local address.
};

}  // namespace fairshot::detail
