// Scenario files as the cases to play. Everything is checked here, before any is played.
#pragma once

#include <filesystem>

#include "compare/results/limits.hpp"
#include "compare/results/summary.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

inline constexpr std::size_t max_scenario_bytes = 256 << 10;
inline constexpr std::size_t max_suite_cases = 10'000;
inline constexpr std::int64_t max_case_seeds = 100'000;
inline constexpr std::int64_t max_first_seed = 1'000'000'000'000'000;
/// Results hold figures for each seed, of each case and of each of its groups.
inline constexpr std::uint64_t max_suite_seed_figures = 500'000;

/// A scenario with one value for each key that it sweeps.
struct Case {
  std::string id, name;
  std::vector<CaseParameter> parameters;
  std::string command;  ///< The `fairshot run` that selects it, without its seeds.
  MatchSpec match;
  std::uint64_t first_seed = 1, seeds = 4;
  std::vector<Limit> limits;
  std::string plugin_build;  ///< As in `ScenarioOptions`.
};

/// What a command line adds to the files.
struct ScenarioOptions {
  std::span<const GameMaker> games;  ///< The first is the default.
  std::vector<std::string> sets;     ///< Each is "KEY=VALUE".
  std::optional<std::uint64_t> first_seed, seeds;
  Transport transport = Transport::virtual_link;
  std::vector<std::string> plugin_files;  ///< Where some of `games` came from.
  std::string plugin_build;               ///< Changes when one of them is rebuilt.
  std::size_t plugin_games = 0;           ///< How many, at the front of `games`.
  std::string program = "fairshot";       ///< What starts the command in a shell.
};

bool any_plays_a_plugin(std::span<const Case> cases, const ScenarioOptions& options);

/// Each path is a scenario, or a folder of them. Throws `InputError`.
std::vector<Case> load_cases(std::span<const std::filesystem::path> paths, const ScenarioOptions& options);
/// The same for one scenario's text. `file` is for messages and relative paths.
std::vector<Case> parse_cases(std::string_view text, const std::filesystem::path& file, const ScenarioOptions& options);

}  // namespace fairshot::harness
