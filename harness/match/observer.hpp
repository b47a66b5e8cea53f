// Watches a match from inside, without changing it.
#pragma once

#include "fairshot/playable.hpp"
#include "fairshot/server.hpp"

namespace fairshot::harness {

/// Times are the match's. `client` is a place in `SeedTally::clients`.
class MatchObserver {
 public:
  /// After each `Server::update`, while its results can be read.
  virtual void server_updated(const Playable& game, Server& server, double now_s) = 0;
  /// After each `Client::update`, likewise.
  virtual void client_updated(std::size_t client, Client& machine, double now_s) = 0;

 protected:
  ~MatchObserver() = default;
};

}  // namespace fairshot::harness
