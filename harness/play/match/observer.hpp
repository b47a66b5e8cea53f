// The one way to watch a match from inside. An observer never changes it.
#pragma once

#include "fairshot/playable.hpp"
#include "fairshot/server.hpp"
#include "network/links/link_counts.hpp"
#include "score/scoring/round_observer.hpp"

namespace fairshot::harness {

/// One client's running totals.
struct ClientCounters {
  LinkCounts link;
  std::uint64_t corrections = 0, guessed_inputs = 0;
};

/// Gives totals on request, because they cost too much to pass with every event.
class MatchCounters {
 public:
  /// Absent unless the client is running and has a seat.
  virtual std::optional<ClientCounters> counters(std::size_t client) const = 0;

 protected:
  ~MatchCounters() = default;
};

/// Times are the match's. `client` is a place in `SeedTally::clients`.
class MatchObserver : public RoundObserver {
 public:
  virtual void client_seated(std::size_t /*client*/, ClientId /*seat*/) {}
  /// The client's scored time begins. Its link's counts start again from nothing after this call.
  virtual void scoring_starts(std::size_t /*client*/, const MatchCounters& /*match*/) {}
  /// Before the packets for each `Server::update` are delivered.
  virtual void server_turn_starts(const MatchCounters& /*match*/, double /*now_s*/) {}
  /// As `ServerConfig::on_hit`.
  virtual void hit_registered(const Hit& /*hit*/, TypeId /*type*/, const void* /*judged_state*/) {}
  /// After each `Server::update`, while its results can be read.
  virtual void server_updated(const Playable& /*game*/, Server& /*server*/, double /*now_s*/) {}
  /// The client's clock went back, and it plays the ticks from `first_tick` on again. `client_updated` follows.
  virtual void client_resynced(std::size_t /*client*/, Tick /*first_tick*/) {}
  /// After each `Client::update`, while its results can be read.
  virtual void client_updated(std::size_t /*client*/, Client& /*machine*/, double /*now_s*/) {}
};

}  // namespace fairshot::harness
