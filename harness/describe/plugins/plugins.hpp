// Users' games, loaded from shared libraries.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::harness {

struct PluginGames {
  std::vector<GameMaker> games;  ///< In the order of their files.
  std::string build;             ///< A hash of the files, and of the libraries that they brought in.
};

/// A file is a path, never a name to search for. No game may have a name among `taken`. Throws `InputError`.
PluginGames load_plugins(std::span<const std::string> files, std::span<const GameMaker> taken);

}  // namespace fairshot::harness
