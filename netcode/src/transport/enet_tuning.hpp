// Every use of a field that ENet calls internal. They are tested against 1.3.17: look here first on an upgrade.
//
// ENet's defaults drop connections under loss, because the timeout of a reliable command doubles without a cap. So once
// a connection is open, it sends no reliable command at all, and until then the timeout is held short.
#pragma once

#include <enet/enet.h>

#include <limits>

#include "transport/enet_datagram.hpp"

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

/// For a connection that has just opened: no pings, and no throttle, which drops packets when the round trip grows.
inline void make_unreliable(ENetPeer& peer) {
  enet_peer_ping_interval(&peer, std::numeric_limits<enet_uint32>::max());
  peer.packetThrottleDeceleration = 0;
  peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
}

/// Takes the packet. ENet's one MTU decides both what it fragments, with a wide margin, and how far it fills a datagram
/// with several packets. The first needs the larger size, and the second the smaller.
inline void queue_whole(ENetPeer& peer, ENetPacket& packet) {
  peer.mtu = enet_mtu_bytes;
  if (enet_peer_send(&peer, 0, &packet) < 0) enet_packet_destroy(&packet);
  peer.mtu = max_sent_datagram_bytes;
}

inline bool has_unsent(const ENetPeer& peer) {
  return peer.state != ENET_PEER_STATE_DISCONNECTED && peer.state != ENET_PEER_STATE_ZOMBIE &&
         !(enet_list_empty(&peer.outgoingCommands) && enet_list_empty(&peer.acknowledgements));
}

/// Lets the packet with this number through. Sessions find repeats by themselves, whereas ENet's own window drops
/// packets that are reordered across its edge, and one forged number would move it past all the true ones.
inline void expect_group(ENetPeer& peer, enet_uint16 group) {
  peer.incomingUnsequencedGroup = static_cast<enet_uint16>(group - group % ENET_PEER_UNSEQUENCED_WINDOW_SIZE);
  peer.unsequencedWindow[group % ENET_PEER_UNSEQUENCED_WINDOW_SIZE / 32] = 0;
}

}  // namespace fairshot::detail
