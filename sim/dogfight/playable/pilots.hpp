// The fighters' bots. Their input is a `PilotInput`.
#pragma once

#include "dogfight/fighter.hpp"
#include "playable/sighted_bot.hpp"

namespace fairshot::sim {

enum class PilotKind : std::uint8_t {
  ace,     ///< Attacks, and evades when attacked.
  evader,  ///< Always evades, and never shoots.
  level,   ///< Flies straight and level.
};
inline constexpr std::array<std::string_view, 3> pilot_names = {"ace", "evader", "level"};

std::unique_ptr<SightedBot> make_pilot(const Sky& sky, PilotKind kind, Options& options, Random random);

/// The stick with which an ace would bring its nose onto the unit vector `direction`, short of a stall.
Vec3f stick_toward(const Sky& sky, const Drawn& self, Vec3f direction);

}  // namespace fairshot::sim
