#pragma once

#include "server/connection/connections.hpp"
#include "server/judge/true_barriers.hpp"

namespace fairshot::detail {

/// Lets a shield that was raised in time beat the shooter's view. The input that raised it may still be on its way, so
/// a hit on a type with shields waits for it briefly. A piercing round flies on meanwhile, and all that it does from
/// there waits too.
class Defences {
 public:
  enum class Ruling : std::uint8_t { open, shielded, waiting };
  /// A hit, or the end of a round.
  struct Waiting {
    Hit hit;  ///< For an end, only its `round`, `kind` and `point`.
    std::uint32_t part_index = 0;
    Tick since = 0;
    EntityId if_shielded;  ///< It happens only if this victim's shield stopped the round.
    AnyState judged_state;

    bool is_end() const { return !hit.target; }
  };

  Defences(const MatchContext& context, const EntityStore& store, const Connections& connections);

  void reset_client(ClientId client);
  /// Once a tick, before `release`.
  void measure_lateness();
  /// A hit that is `waiting` is kept, with a copy of its state.
  Ruling rule(const Hit& hit, std::uint32_t part_index, const void* judged_state);
  /// By the inputs that have arrived.
  bool is_shielded(const Hit& hit, std::uint32_t part_index);
  /// Keeps the end of a round if a shield may have stopped it earlier. Returns whether it did.
  bool hold_end(const Key& round, RoundKindId kind, Vec3d point);
  /// As in `ImpactListener`.
  bool suppose_shielded(const Hit& hit);
  void end_supposition() { supposed_shielded_ = {}; }

  /// Calls `settle(waiting, is_shielded)` for all whose wait is over, oldest first.
  template <typename Settle>
  void release(Settle settle) {
    for (std::size_t index = 0; index < waiting_.size();) {
      const Waiting& each = waiting_[index];
      if (is_in_doubt(each.hit.round, index) || (!each.is_end() && must_wait(each.hit, each.part_index))) {
        ++index;
        continue;
      }
      const bool was_shielded = !each.is_end() && is_shielded(each.hit, each.part_index);
      settle(each, was_shielded);
      forget(index, was_shielded);
    }
  }

  std::optional<Error> validate() const;

 private:
  bool can_be_shielded(const Hit& hit, std::uint32_t part_index) const;
  bool must_wait(const Hit& hit, std::uint32_t part_index) const;
  /// Whether the round has flown on from this hit.
  bool was_passed(const Waiting& waiting) const;
  /// Whether the round has flown on from one of the first `count` that wait.
  bool is_in_doubt(const Key& round, std::size_t count) const;
  /// Removes one that is settled, and whatever supposed that it would go the other way.
  void forget(std::size_t index, bool was_shielded);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  TrueBarriers barriers_;
  bool is_used_;
  Tick longest_wait_;
  Vector<Waiting> waiting_;
  EntityId supposed_shielded_;
  Vector<double> mean_late_ticks_;  ///< By client: how far its settled input usually is behind the live tick.
};

}  // namespace fairshot::detail
