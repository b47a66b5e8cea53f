#pragma once

#include "server/connection/connections.hpp"
#include "server/judge/true_barriers.hpp"

namespace fairshot::detail {

/// Lets a shield that was raised in time beat the shooter's view. The input that raised it may still be on its way, so
/// a hit on a type with shields waits for it briefly.
class Defences {
 public:
  enum class Ruling : std::uint8_t { open, shielded, waiting };

  Defences(const MatchContext& context, const EntityStore& store, const Connections& connections);

  void reset_client(ClientId client);
  /// Once a tick, before `release`.
  void measure_lateness();
  /// A hit that is `waiting` is kept, with a copy of its state.
  Ruling rule(const Hit& hit, std::uint32_t part_index, const void* judged_state);
  /// Calls `settle(hit, judged_state, is_shielded, waiting_since)` for each hit whose wait is over, oldest first.
  template <typename Settle>
  void release(Settle settle) {
    std::erase_if(waiting_, [&](const Waiting& each) {
      if (must_wait(each.hit)) return false;
      settle(each.hit, &each.judged_state, is_shielded(each.hit, each.part_index), each.since);
      return true;
    });
  }

  std::optional<Error> validate() const;

 private:
  struct Waiting {
    Hit hit;
    std::uint32_t part_index = 0;
    Tick since = 0;
    AnyState judged_state;
  };

  bool must_wait(const Hit& hit) const;
  bool is_shielded(const Hit& hit, std::uint32_t part_index);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  TrueBarriers barriers_;
  bool is_used_;
  Tick longest_wait_;
  Vector<Waiting> waiting_;
  Vector<double> mean_late_ticks_;  ///< By client: how far its settled input usually is behind the live tick.
};

}  // namespace fairshot::detail
