// What the two ends of a connection have in common: timing, and how they send.
#pragma once

#include <cassert>
#include <limits>

#include "session/messages.hpp"

namespace fairshot::detail {

/// A step of the handshake, or a goodbye, is repeated this often until it is answered.
inline constexpr double session_resend_s = 0.05;
inline constexpr double keep_alive_s = 0.2;
/// How long a goodbye is repeated.
inline constexpr double goodbye_timeout_s = 1;
inline constexpr double never_s = -std::numeric_limits<double>::infinity();

struct SessionConnection {
  PeerId peer = no_peer;
  std::optional<SecureChannel> channel;  ///< Once keys are agreed.
  double last_received_s = 0;            ///< When the other end last said something that only it could.
  double last_sent_s = never_s;
};

class SessionSender {
 public:
  explicit SessionSender(Transport& transport) : transport_(transport) {}

  void greet(SessionConnection& to, const Greeting& greeting, double now_s) {
    send(to, write_greeting(greeting, packet_), now_s);
  }
  void control(SessionConnection& to, const Control& control, double now_s) {
    assert(to.channel);
    send(to, to.channel->seal(PacketKind::control, write_control(control, payload_), packet_), now_s);
  }
  void game(SessionConnection& to, Bytes payload, double now_s) {
    assert(to.channel);
    if (is_sendable(payload)) send(to, to.channel->seal(PacketKind::game, payload, packet_), now_s);
  }
  static bool is_sendable(Bytes game_payload) {
    return !game_payload.empty() && game_payload.size() <= max_packet_bytes;
  }

  void send(SessionConnection& to, Bytes packet, double now_s) {
    transport_.send(to.peer, packet);
    to.last_sent_s = now_s;
  }

 private:
  Transport& transport_;
  SealBuffer payload_{}, packet_{};
};

}  // namespace fairshot::detail
