// The small part of ENet's protocol that sessions use. Nothing else reaches ENet, whose headers are not authenticated:
// no fragment to hold memory, no reliable command to answer, and no disconnect or throttle change to forge.
#pragma once

#include <array>

#include "fairshot/basics.hpp"

namespace fairshot::detail {

/// Both ends must name this size, which holds the longest packet whole. ENet would fragment a longer one, reliably.
inline constexpr std::size_t enet_mtu_bytes = 1280;
/// What is sent fits a path MTU of 1,280 with its UDP and IP headers, even where a carrier translates IPv4 to IPv6.
inline constexpr std::size_t max_sent_datagram_bytes = 1280 - 8 - 40;

struct EnetDatagram {
  enum class Kind : std::uint8_t {
    connect,
    cookie,  ///< Ours: the answer to a `connect` that lacks the cookie for its address.
    verify,
    traffic,  ///< Unsequenced packets, and acknowledgements of `verify`.
  };

  Kind kind = Kind::traffic;
  std::uint16_t peer_index = 0;
  std::uint32_t connect_id = 0;              ///< As it lies in memory, which is how ENet keeps it.
  std::uint32_t cookie = 0;                  ///< Likewise.
  std::optional<std::uint16_t> first_group;  ///< ENet's number for the first unsequenced packet.
};

/// Absent for anything that a session's peer would not send.
std::optional<EnetDatagram> inspect_datagram(Bytes datagram);

using CookieDatagram = std::array<std::byte, 10>;
CookieDatagram cookie_datagram(std::uint32_t connect_id, std::uint32_t cookie);

}  // namespace fairshot::detail
