// The small part of ENet's protocol that sessions use. Nothing else reaches ENet, whose headers are not authenticated:
// no fragment to hold memory, no reliable command to answer, and no disconnect or throttle change to forge.
#pragma once

#include <array>

#include "transport/datagram_socket.hpp"

namespace fairshot::detail {

/// Both ends must name this size, which holds the longest packet whole.
inline constexpr std::size_t enet_mtu_bytes = max_received_datagram_bytes;

struct EnetDatagram {
  enum class Kind : std::uint8_t {
    connect,
    cookie,  ///< Ours: the answer to a `connect` that lacks the cookie for its address.
    verify,
    traffic,  ///< Unsequenced packets, and acknowledgements of `verify`.
  };

  Kind kind = Kind::traffic;
  std::uint16_t peer_index = 0;
  std::uint32_t connect_id = 0;  ///< As it lies in memory, which is how ENet keeps it.
  std::uint32_t cookie = 0;      ///< Likewise.
  std::uint16_t session = 0;     ///< Tells a connection from the last few with the same index.
  Bytes commands;                ///< Of traffic.
};

/// Absent for anything that a session's peer would not send.
std::optional<EnetDatagram> inspect_datagram(Bytes datagram);

/// Moves past the first command of some traffic, and returns its packet, which is empty for an acknowledgement. Absent
/// at the end, and for any other command.
std::optional<Bytes> take_packet(Bytes& commands);
/// Returns how many bytes it wrote.
std::size_t write_traffic_header(std::uint16_t header, std::byte* out);
void write_packet(std::uint16_t number, Bytes packet, std::byte* out);

using CookieDatagram = std::array<std::byte, 10>;
CookieDatagram cookie_datagram(std::uint32_t connect_id, std::uint32_t cookie);

}  // namespace fairshot::detail
