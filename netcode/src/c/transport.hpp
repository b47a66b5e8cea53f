#pragma once

#include "c/definition.hpp"

struct fairshot_transport final : fairshot::detail::c::Handle {
  std::unique_ptr<fairshot::Transport> transport;
  const fairshot::EnetTransport* enet = nullptr;  ///< The same object, if it is ENet.
};
