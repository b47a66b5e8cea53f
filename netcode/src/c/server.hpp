#pragma once

#include <bitset>

#include "c/game.hpp"
#include "c/jobs.hpp"

struct fairshot_server final : fairshot::detail::c::Handle {
  fairshot_server(const fairshot_game* played, const fairshot_server_def& def);

  fairshot::Server& cpp() { return server; }
  const fairshot::Server& cpp() const { return server; }

  fairshot::detail::c::UserHooks hooks;
  fairshot::detail::c::CallbackGame game;
  fairshot::detail::c::CallbackJobs jobs;
  fairshot_world world;
  fairshot::Server server;
  std::bitset<fairshot::max_clients> open_seats;
  std::pmr::vector<fairshot_client_bytes> outgoing, messages;
  std::pmr::vector<fairshot_flight_piece> flight_pieces;
  std::pmr::vector<fairshot::IncomingPacket> incoming;
};

namespace fairshot::detail::c {

inline ClientId given_seat(const fairshot_server& server, fairshot_client_id client) {
  return given_seat(&server.world, client);
}

}  // namespace fairshot::detail::c
