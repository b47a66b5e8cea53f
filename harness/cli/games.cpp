#include "harness/cli/games.hpp"

#include <algorithm>
#include <iostream>

#include "harness/cli/built_in_games.hpp"
#include "harness/plugins/plugins.hpp"
#include "harness/scenario/scenario.hpp"

namespace fairshot::cli {

void GameList::declare(CommandLine& line) {
  line.texts("plugin", "FILE", files_, "load the games of a shared library; the first becomes the default game");
}

void GameList::load(harness::ScenarioOptions& options) {
  harness::PluginGames loaded = harness::load_plugins(files_, built_in_games());
  games_ = std::move(loaded.games);
  plugin_games_ = games_.size();
  games_.insert(games_.end(), built_in_games().begin(), built_in_games().end());
  options.games = games_;
  options.plugin_files = files_;
  options.plugin_build = std::move(loaded.build);
}

void GameList::warn_if_unused(const std::vector<harness::Case>& cases) const {
  for (const GameMaker& game : from_plugins()) {
    if (std::ranges::any_of(cases, [&](const harness::Case& one) { return one.match.game.name == game.name; })) return;
  }
  if (from_plugins().empty()) return;
  std::cerr << "fairshot: no case plays a plug-in's game; --set game=" << games_.front().name << " would\n";
}

}  // namespace fairshot::cli
