#pragma once

#include "c/definition.hpp"

struct fairshot_transport final : fairshot::detail::c::Handle {
  std::vector<fairshot::detail::c::Held<fairshot_transport>> members;  ///< Those that it combines.
  std::unique_ptr<fairshot::Transport> transport;
  const fairshot::SocketTransport* socket = nullptr;  ///< The same object, if it is ENet or UDP.
  std::string peer_address;                           ///< The last that was asked for.
};
