// The arcade games' drivers. They are part of the game, because a room bot is an ace in a slower craft, run by the
// server.
#pragma once

#include "arcade/entities.hpp"
#include "bots/human.hpp"
#include "bots/sight.hpp"

namespace fairshot::sim {

inline constexpr double usual_craft_aim_error_mrad = 15;

std::unique_ptr<Driver> make_craft_ace(const ArcadeFigures& figures, const Skill& skill, Random random);

}  // namespace fairshot::sim
