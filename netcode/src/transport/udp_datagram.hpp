// The datagrams of `UdpTransport`, as docs/reference/protocol.md describes them.
#pragma once

#include "transport/traffic.hpp"

namespace fairshot::detail {

struct UdpDatagram {
  /// Another version of the layout would take other values.
  enum class Kind : std::uint8_t { connect = 0xf0, cookie, accept, traffic };

  Kind kind = Kind::traffic;
  std::uint32_t connect_id = 0;  ///< Random, and chosen by the client.
  /// The cookie in `connect` and `cookie`. In the others, the connection's place in the host's table.
  std::uint32_t value = 0;
  Bytes packets;  ///< Of traffic.
};

/// Absent for anything that a peer would not send.
std::optional<UdpDatagram> read_udp_datagram(Bytes bytes);
/// Moves past the first of some traffic's packets. Absent at the end, or if it is cut short.
std::optional<Bytes> take_udp_packet(Bytes& packets);

/// All have one length, so no answer is longer than its request.
using UdpHandshake = std::array<std::byte, 9>;
UdpHandshake udp_handshake(UdpDatagram::Kind kind, std::uint32_t connect_id, std::uint32_t value);

Route udp_route(const AddressedDatagram& from, std::uint32_t connect_id, std::uint32_t place);
void add_udp_packet(TransportOutbox& outbox, Route& route, Bytes packet);

}  // namespace fairshot::detail
