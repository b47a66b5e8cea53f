// The games that a command can name: the built-in ones, those of plug-ins, and those of a program that runs it.
#pragma once

#include <span>

#include "command_line.hpp"
#include "fairshot/playable.hpp"

namespace fairshot::harness {
struct Case;
struct ProgramGames;
struct ScenarioOptions;
}  // namespace fairshot::harness

namespace fairshot::cli {

/// The games of the program that is running the command as a library on this thread, or null. They count as a
/// plug-in's.
const harness::ProgramGames*& program_games();

/// What started this command, as words for a shell, so that a printed command works when pasted.
std::string invoked_as();

/// A command's `--plugin` option.
class GameList {
 public:
  void declare(CommandLine& line);
  /// After `parse`. Gives `options` the plug-ins' games and then the built-in ones, which live as long as this list.
  /// Throws `InputError`.
  void load(harness::ScenarioOptions& options);

  std::span<const GameMaker> from_plugins() const { return std::span(games_).first(plugin_games_); }

 private:
  std::vector<std::string> files_;
  std::vector<GameMaker> games_;
  std::size_t plugin_games_ = 0;
};

/// A scenario that names a built-in game goes on playing it, and would pass in the plug-in's name. Throws
/// `InputError` if plug-ins were given and no case plays one.
void refuse_unplayed_plugins(std::span<const harness::Case> cases, const harness::ScenarioOptions& options);

}  // namespace fairshot::cli
