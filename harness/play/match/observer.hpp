// Watches a match from inside, without changing it.
#pragma once

#include "fairshot/playable.hpp"
#include "fairshot/server.hpp"
#include "score/scoring/round_observer.hpp"

namespace fairshot::harness {

/// Times are the match's. `client` is a place in `SeedTally::clients`.
class MatchObserver : public RoundObserver {
 public:
  virtual void client_seated(std::size_t /*client*/, ClientId /*seat*/) {}
  /// As `ServerConfig::on_hit`.
  virtual void hit_registered(const Hit& /*hit*/, TypeId /*type*/, const void* /*judged_state*/) {}
  /// After each `Server::update`, while its results can be read.
  virtual void server_updated(const Playable& game, Server& server, double now_s) = 0;
  /// After each `Client::update`, likewise.
  virtual void client_updated(std::size_t client, Client& machine, double now_s) = 0;

 protected:
  ~MatchObserver() = default;
};

}  // namespace fairshot::harness
