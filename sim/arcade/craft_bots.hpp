// The arcade games' bots. A room bot is an ace in a slower craft, run by the server.
#pragma once

#include "arcade/entities.hpp"
#include "bots/sighted_bot.hpp"

namespace fairshot::sim {

std::unique_ptr<SightedBot> make_craft_ace(const ArcadeFigures& figures, Options& options, Random random);
/// It stays where it is.
std::unique_ptr<SightedBot> make_idle_craft();

}  // namespace fairshot::sim
