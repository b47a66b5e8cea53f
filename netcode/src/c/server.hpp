#pragma once

#include <bitset>

#include "c/game.hpp"

struct fairshot_server final : fairshot::detail::c::Handle {
  fairshot_server(const fairshot_game* played, const fairshot_server_def& def);

  fairshot::detail::c::UserHooks hooks;
  fairshot::detail::c::CallbackGame game;
  fairshot_world world;
  fairshot::Server server;
  std::bitset<fairshot::max_clients> open_seats;
  // The layout of a `std::span` cannot be proven, so these are copied.
  std::pmr::vector<fairshot_client_bytes> outgoing, messages;
};
