// The tanks' bots. Their input is a `TankInput`.
#pragma once

#include "playable/sighted_bot.hpp"
#include "tanks/tanks.hpp"

namespace fairshot::sim {

/// In the order of `PilotKind`, which flies for the same name.
enum class CommanderKind : std::uint8_t {
  ace,     ///< Attacks, and evades all the while.
  evader,  ///< Never shoots.
  idle,    ///< Stands still.
};
inline constexpr std::array<std::string_view, 3> commander_names = {"ace", "evader", "idle"};

std::unique_ptr<SightedBot> make_commander(const Tanks& game, CommanderKind kind, Options& options, Random random);

}  // namespace fairshot::sim
