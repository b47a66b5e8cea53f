// The toy game as a plug-in. TOY_GAME gives it another name, or is "nothing" or "throw".
#include "fairshot/plugin.hpp"
#include "toy_game.hpp"

FAIRSHOT_PLUGIN(games) {
  const char* given = std::getenv("TOY_GAME");
  const std::string name = given != nullptr ? given : "toy";
  if (name == "throw") throw std::runtime_error("no licence");
  if (name != "nothing") games.push_back(fairshot::testing::toy_game(name));
}
