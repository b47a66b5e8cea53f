// Every use of a field that ENet calls internal. They are tested against 1.3.17: look here first on an upgrade.
//
// ENet's defaults drop connections under loss, because the timeout of a reliable command doubles without a cap. So once
// a connection is open, it sends no reliable command at all, and until then the timeout is held short.
#pragma once

#include <enet/enet.h>

#include <cstring>
#include <limits>

#include "transport/enet_datagram.hpp"
#include "transport/enet_socket.hpp"
#include "transport/traffic.hpp"

namespace fairshot::detail {

inline constexpr enet_uint32 enet_resend_ms = 50;
inline constexpr enet_uint32 enet_handshake_timeout_ms = 5000;

/// A handshake is one command, so this is the `connect` or the `verify`. Null while it waits to be sent.
inline ENetOutgoingCommand* unanswered_handshake(ENetPeer& peer) {
  if (enet_list_empty(&peer.sentReliableCommands)) return nullptr;
  return static_cast<ENetOutgoingCommand*>(enet_list_front(&peer.sentReliableCommands));
}

/// Call before each service.
inline void hurry_handshakes(ENetHost& host) {
  // Each new connection would send every other one a reliable note of the bandwidth limits, which are not used.
  host.recalculateBandwidthLimits = 0;
  for (ENetPeer* peer = host.peers; peer != host.peers + host.peerCount; ++peer) {
    if (peer->state != ENET_PEER_STATE_CONNECTING && peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) continue;
    enet_peer_timeout(peer, 0, enet_handshake_timeout_ms, enet_handshake_timeout_ms);
    ENetOutgoingCommand* command = unanswered_handshake(*peer);
    if (command == nullptr) continue;
    if (command->roundTripTimeout > enet_resend_ms) command->roundTripTimeout = enet_resend_ms;
    peer->nextTimeout = host.serviceTime;
  }
}

/// Puts the host's cookie into a `connect` that is under way, and sends it again at once.
inline void present_cookie(ENetPeer& peer, enet_uint32 cookie) {
  ENetOutgoingCommand* command = unanswered_handshake(peer);
  if (command == nullptr || command->command.connect.data == cookie) return;
  command->command.connect.data = cookie;
  command->roundTripTimeout = 1;
}

/// What ENet's handshake has agreed for one connection. Its packets are ENet's unsequenced commands, but do not pass
/// through ENet, which would allocate for each, make a system call for each, and look at every connection for each few
/// hundred.
struct EnetRoute : Route {
  std::uint16_t incoming_session = 0, packets_sent = 0;
};

/// For a connection that has just opened: ENet sends no pings on it, and its packets go by this route.
inline EnetRoute take_over(ENetPeer& peer) {
  enet_peer_ping_interval(&peer, std::numeric_limits<enet_uint32>::max());
  const int header = peer.outgoingPeerID | peer.outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
  EnetRoute route{{from_enet(peer.address)}, peer.incomingSessionID};
  route.header_bytes = write_traffic_header(static_cast<std::uint16_t>(header), route.header.data());
  return route;
}

inline bool has_unsent(const ENetPeer& peer) {
  return peer.state != ENET_PEER_STATE_DISCONNECTED && peer.state != ENET_PEER_STATE_ZOMBIE &&
         !(enet_list_empty(&peer.outgoingCommands) && enet_list_empty(&peer.acknowledgements));
}

/// Within `intercept`: the datagram that ENet has read.
inline AddressedDatagram received_datagram(const ENetHost& host) {
  AddressedDatagram datagram{from_enet(host.receivedAddress)};
  if (host.receivedDataLength > datagram.storage.size()) return datagram;
  datagram.size = host.receivedDataLength;
  std::memcpy(datagram.storage.data(), host.receivedData, datagram.size);
  return datagram;
}

/// Within `intercept`: ENet goes on with this datagram instead.
inline void substitute_datagram(ENetHost& host, const AddressedDatagram& datagram) {
  host.receivedAddress = to_enet(datagram.address);
  host.receivedDataLength = datagram.size;
  std::memcpy(host.receivedData, datagram.storage.data(), datagram.size);
}

}  // namespace fairshot::detail
