// Both sides work out the id of an entity that a step spawns, so that a client can use it before the server has heard.
#pragma once

#include "description/timing.hpp"

namespace fairshot::detail {

/// The slots that are kept for one client's predicted spawns.
struct SpawnSlots {
  static constexpr std::uint16_t size = 32, none = 0xffff;

  /// What a side knows of the last entity in a slot.
  struct Occupant {
    std::uint16_t generation = 0;  ///< 0 if there has been none.
    Tick last_tick = max_tick;     ///< When it was removed.
  };

  /// The id depends on the tick and not on a count, so a spawn that is cancelled does not put the next out of step.
  /// Gives no entity when every slot is in use, or was too recently.
  template <typename OccupantOf>
  EntityId choose(const Timing& timing, Tick tick, OccupantOf occupant_of) const {
    const auto generation = static_cast<std::uint16_t>(tick % 0xffff + 1);
    for (Tick probe = 0; first != none && probe < size; ++probe) {
      const auto slot = static_cast<std::uint16_t>(first + (tick + probe) % size);
      const Occupant last = occupant_of(slot);
      if (last.generation == 0 || (last.generation != generation && last.last_tick <= tick - timing.history))
        return {slot, generation};
    }
    return {};
  }

  bool holds(std::uint16_t slot) const { return slot >= first && slot - first < size; }

  std::uint16_t first = none;
};

}  // namespace fairshot::detail
