// Robots fight with bolt guns among pillars, and barge through crates and one another.
#pragma once

#include <fairshot/playable.hpp>

namespace warehouse {

fairshot::GameMaker maker();

}  // namespace warehouse
