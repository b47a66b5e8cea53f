// Makes a shared library a plug-in for `fairshot run --plugin FILE`. In one source file, outside any namespace:
//
//   FAIRSHOT_PLUGIN(games) { games.push_back({"my-game", make_my_game}); }
//
// Link the CMake target `fairshot::plugin`. It gives the headers and no library, because a plug-in calls the copy that
// is in the program that loads it.
#pragma once

#include "fairshot/playable.hpp"
#include "fairshot/plugin_release.h"

#if defined(_LIBCPP_VERSION)
#define FAIRSHOT_PLUGIN_LIBRARY "libc++"
#elif defined(_GLIBCXX_DEBUG)
#define FAIRSHOT_PLUGIN_LIBRARY "libstdc++ in debug mode"
#elif !_GLIBCXX_USE_CXX11_ABI
#define FAIRSHOT_PLUGIN_LIBRARY "libstdc++ with the old ABI"
#else
#define FAIRSHOT_PLUGIN_LIBRARY "libstdc++"
#endif

#define FAIRSHOT_PLUGIN_MARK_START "A plug-in for Fairshot "
/// Identifies everything that affects the C++ ABI. The host runs none of a plug-in's code unless this mark matches its
/// own.
#define FAIRSHOT_PLUGIN_MARK FAIRSHOT_PLUGIN_MARK_START FAIRSHOT_PLUGIN_RELEASE " on " FAIRSHOT_PLUGIN_LIBRARY

namespace fairshot {

/// What a plug-in exports, as `fairshot_plugin`.
struct Plugin {
  const char* mark;
  /// Called once. A game's name is made of letters, digits, '-' and '_'. The library is never unloaded.
  void (*add_games)(std::vector<GameMaker>& games);
};

}  // namespace fairshot

#define FAIRSHOT_PLUGIN(games)                                                                                \
  static void fairshot_add_games(std::vector<::fairshot::GameMaker>&);                                        \
  extern "C" FAIRSHOT_API const ::fairshot::Plugin fairshot_plugin{FAIRSHOT_PLUGIN_MARK, fairshot_add_games}; \
  static void fairshot_add_games(std::vector<::fairshot::GameMaker>&(games))
