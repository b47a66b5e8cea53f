#pragma once

#include "server/connection/connections.hpp"
#include "server/flight/record_pages.hpp"
#include "server/world/view_rebuilder.hpp"

namespace fairshot::detail {

/// Records where entities truly were, and where each shooter drew the targets that it hit or claims to have hit.
/// Rebuilding a view is dear, so it is done only around those hits.
class PoseSampler {
 public:
  PoseSampler(const MatchContext& context, const EntityStore& store, const Connections& connections,
              RecordPages& pages);

  void reset_client(ClientId client);
  /// The server has just recorded the target as the client drew it at `tick`.
  void watch_awarded(ClientId client, EntityId target, Tick tick);
  void watch_briefly(ClientId client, EntityId target, Tick tick);
  void watch_disputed(ClientId client, EntityId target, Tick tick);

  /// After the ticks of an update.
  void finish_update();
  /// The same, up to the newest tick, although that is not final.
  void flush();

  /// The bytes of a state that a replay needs to pose the hull.
  static Bytes state_to_keep(const TypeInfo& type, const void* state) {
    return {static_cast<const std::byte*>(state), type.type.articulated_radius_m > 0 ? type.state_bytes : 0};
  }

 private:
  /// The ticks from `first` to before `next` have been recorded, and those from `wanted_first` to `last` will be.
  struct Watch {
    EntityId target;
    Tick stride = 1;
    Tick wanted_first = 0, first = 0, next = 0, last = -1;
    Tick kept_until = 0;  ///< So that a client cannot make the server start afresh at every tick.
    Tick disputed = -1;   ///< Both ends of this step are wanted.
  };

  /// How many views are recorded on each side of a hit, and how far apart.
  struct Detail {
    int before, after;
    double interval_ms;
  };
  static constexpr Detail brief{1, 1, 250}, close{10, 5, 100};

  Watch* watch(ClientId client, EntityId target, Tick tick, const Detail& detail);
  void record_through(Tick tick);
  void add_truth(Tick tick);
  void add_still_sleepers(Tick tick);
  void add_true_body(const Entity& entity, Tick tick, bool is_still);
  void add_views(const Connection& viewer, Watch& watch);
  void add_view(const Connection& viewer, EntityId target, Tick tick);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  RecordPages& pages_;
  ViewRebuilder views_;
  Tick stride_;
  Tick next_tick_, next_turn_ = 0;
  bool has_solid_sleepers_;
  std::size_t next_sleeper_ = 0;
  Tick next_sweep_ = 0;
  Vector<std::array<Watch, 4>> watches_;  ///< By client.
};

}  // namespace fairshot::detail
