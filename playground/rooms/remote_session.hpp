// One person's seat in a room of a remote `fairshot serve`. The host is not ours, so nothing is scored.
#pragma once

#include "fairshot/playable.hpp"
#include "play/live/live_address.hpp"
#include "rooms/session.hpp"

namespace fairshot::playground {

struct RemoteRoom {
  std::string name() const { return harness::address_text(host); }

  harness::LiveAddress host;
  std::function<std::string()> token;  ///< Called for each seat.
  std::span<const GameMaker> games;    ///< The room's must be among them.
};

/// `room` must outlive it.
std::unique_ptr<Session> make_remote_session(const RemoteRoom& room, double now_s);

}  // namespace fairshot::playground
