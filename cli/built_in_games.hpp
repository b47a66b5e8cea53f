// The one place that names sim's games.
#pragma once

#include <span>

#include "fairshot/playable.hpp"

namespace fairshot::cli {

std::span<const GameMaker> built_in_games();

}  // namespace fairshot::cli
