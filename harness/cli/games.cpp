#include "harness/cli/games.hpp"

namespace fairshot::cli {

std::span<const GameMaker> built_in_games() { return {}; }

}  // namespace fairshot::cli
