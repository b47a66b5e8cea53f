#pragma once

#include "server/connection/connection.hpp"

namespace fairshot::detail {

/// What the ticks of one update give to the server's caller.
struct TickOutput {
  explicit TickOutput(Memory memory)
      : fired(with_room<FiredRound>(256, memory)),
        hits(with_room<Hit>(256, memory)),
        settled(memory),
        clamps(with_room<Clamp>(256, memory)) {}

  void clear() { fired.clear(), hits.clear(), settled.clear(), clamps.clear(); }

  /// Counts a clamp against the shooter, unless it repeats the last one.
  void add_clamp(Connection& shooter, Tick tick, EntityId target, Clamp::Cause cause) {
    const Clamp clamp{shooter.id(), tick, target, cause};
    const auto all_of = [](const Clamp& each) { return std::tie(each.client, each.tick, each.target, each.cause); };
    if (!clamps.empty() && all_of(clamps.back()) == all_of(clamp)) return;
    clamps.push_back(clamp);
    shooter.count_clamp();
  }

  Vector<FiredRound> fired;
  Vector<Hit> hits;
  Vector<SettledInput> settled;
  Vector<Clamp> clamps;
};

}  // namespace fairshot::detail
