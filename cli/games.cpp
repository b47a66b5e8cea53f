#include "games.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "built_in_games.hpp"
#include "describe/plugins/plugins.hpp"
#include "describe/scenario/scenario.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::cli {

const harness::ProgramGames*& program_games() {
  thread_local const harness::ProgramGames* games = nullptr;
  return games;
}

std::string invoked_as() {
  return program_games() != nullptr ? program_games()->program : shell_word(program_invocation_name);
}

void GameList::declare(CommandLine& line) {
  line.texts("plugin", "FILE", files_, "load the games of a shared library; the first becomes the default game");
}

void GameList::load(harness::ScenarioOptions& options) {
  harness::PluginGames loaded = harness::load_plugins(files_, program_games(), built_in_games());
  games_ = std::move(loaded.games);
  plugin_games_ = games_.size();
  games_.insert(games_.end(), built_in_games().begin(), built_in_games().end());
  options.games = games_;
  options.plugin_games = plugin_games_;
  options.plugin_files = files_;
  options.plugin_build = std::move(loaded.build);
  if (program_games() != nullptr) options.program = program_games()->program;
}

void refuse_unplayed_plugins(std::span<const harness::Case> cases, const harness::ScenarioOptions& options) {
  if (options.plugin_games == 0 || any_plays_a_plugin(cases, options)) return;
  const std::string fault = options.plugin_files.empty() ? "no case plays this program's game"
                                                         : fmt::format("--plugin {}: no case plays a plug-in's game",
                                                                       options.plugin_files.front());
  throw InputError(
      fmt::format("{}; name scenarios of your own, or give --set game={}", fault, options.games.front().name));
}

}  // namespace fairshot::cli
