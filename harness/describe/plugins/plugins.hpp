// Users' games, loaded from shared libraries.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::harness {

struct PluginGames {
  std::vector<GameMaker> games;  ///< In the order of their files.
  std::string build;             ///< A hash of the files, and of the libraries that they brought in.
};

/// The games of a program that runs the command as a library.
struct ProgramGames {
  std::string program;  ///< What starts it in a shell.
  std::vector<GameMaker> games;
  std::vector<std::string> files;  ///< What holds their code.
};

/// A file is a path, never a name to search for. The games of `own`, which may be null, follow those of the files. No
/// game may have a name among `taken`. Throws `InputError`.
PluginGames load_plugins(std::span<const std::string> files, const ProgramGames* own, std::span<const GameMaker> taken);

}  // namespace fairshot::harness
