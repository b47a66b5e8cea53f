#pragma once

#include "c/game.hpp"

struct fairshot_client final : fairshot::detail::c::Handle {
  fairshot_client(const fairshot_game* played, const fairshot_client_def& def);
  /// Lends a bot the client that the harness runs on `played`.
  fairshot_client(const fairshot::detail::c::CallbackGame& played, fairshot::Client& lent)
      : hooks(nullptr), game(played), client(lent) {}

  fairshot::Client& cpp() { return client; }
  const fairshot::Client& cpp() const { return client; }

  fairshot::detail::c::UserHooks hooks;
  std::optional<fairshot::detail::c::CallbackGame> own_game;
  std::optional<fairshot::Client> own_client;
  const fairshot::detail::c::CallbackGame& game;
  fairshot::Client& client;
  // The layout of a `std::span` cannot be proven, and a view need not end in a zero, so these are copied on request.
  mutable std::pmr::vector<fairshot_bytes> messages;
  mutable std::pmr::vector<fairshot_message> received;
  mutable std::string refusal;
};
