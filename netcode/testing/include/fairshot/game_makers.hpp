// Lets C++ play a game that is written in C, as with "fairshot/harness.hpp".
#pragma once

#include "fairshot/c/command.h"
#include "fairshot/playable.hpp"

namespace fairshot {

/// Copies the definitions. A bad one throws `std::runtime_error`, and so does any call into a game that has failed.
FAIRSHOT_API std::vector<GameMaker> game_makers(const fairshot_maker_def* defs, std::size_t count);

namespace detail {

/// A copy of a `fairshot_command_def`.
struct CommandCall {
  std::vector<std::string> arguments, program, files;
  std::vector<GameMaker> games;
};
FAIRSHOT_API CommandCall command_call(const fairshot_command_def* given);

}  // namespace detail

}  // namespace fairshot
