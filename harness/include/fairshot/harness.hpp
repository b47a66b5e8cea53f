// Plays scenarios and verifies a game from your own tests. Link the CMake target `fairshot::harness`.
//
//   const auto result = fairshot::harness::run_file(my_game, "scenarios/far.toml").only();
//   EXPECT_TRUE(result.passed()) << result;
//   EXPECT_GE(result.metrics["score"], 99);
//   EXPECT_GE(result.group("far")["inputs_applied"], 0.999);
//
// The figures are those that `fairshot run` and `fairshot verify` give. A bad scenario, option or description, or an
// unknown name, throws `std::runtime_error` with the command's message. Nothing is printed or written.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>

#include "fairshot/playable.hpp"

namespace fairshot::harness {

/// These match the command-line options of the same names.
struct PlayOptions {
  std::vector<std::string> sets;       ///< Each is "KEY=VALUE", as in "link.rtt_ms=200".
  std::optional<std::uint64_t> seed;   ///< The first seed. Unless `seeds` is set, it is the only one.
  std::optional<std::uint64_t> seeds;  ///< How many seeds to play. The default is the scenario's, or 1 in `verify`.
  unsigned jobs = 1;                   ///< Seeds played at once, each on a thread. Results do not depend on it.
};

struct MetricValues {
  std::map<std::string, double, std::less<>> measured;

  /// Returns NaN, which fails every comparison, if the metric could not be measured. Throws if no metric has the name.
  double operator[](std::string_view name) const;
};

/// A scenario with one value for each key that it sweeps, over all its seeds.
struct CaseResult {
  std::string id;  ///< "far", or "far/netcode.policy=rewind".
  MetricValues metrics;
  std::map<std::string, MetricValues, std::less<>> groups;
  /// A line for each broken limit, for clients that never played, and for a case that has no result to trust: the game
  /// threw, or nothing was hit.
  std::vector<std::string> failures;

  bool passed() const { return failures.empty(); }
  MetricValues group(std::string_view name) const;
};

struct ScenarioResult {
  std::vector<CaseResult> cases;

  bool passed() const;
  CaseResult at(std::string_view id) const;
  /// Throws unless there is exactly one case.
  CaseResult only() const;
};

/// Plays a scenario's file, or a folder of them. A scenario need not name its game.
ScenarioResult run_file(const GameMaker& game, const std::filesystem::path& path, const PlayOptions& options = {});
/// Paths in the text are relative to the working folder. Its name is "scenario" unless it gives one.
ScenarioResult run_text(const GameMaker& game, std::string_view scenario, const PlayOptions& options = {});

/// An integration mistake, where it first showed.
struct Finding {
  std::string check;  ///< Which kind: "undescribed", "hidden-state", "range", ...
  std::string type;   ///< The name of an entity type or of a kind of round, or "input". Empty for the game as a whole.
  std::string field;  ///< Or "part 3", "rounds" or "effects". Empty when there is none to name.
  std::optional<std::size_t> offset;  ///< Of an undescribed member, in bytes from the start of its struct.
  Tick tick = 0;
  std::string message;  ///< What happened, and what to do about it.
  std::string case_id;
  std::uint64_t seed = 0;
};

struct Verification {
  std::string game;
  std::vector<Finding> findings;
  /// How much play was checked: the server's steps of one entity, and its rounds and hits.
  std::uint64_t steps = 0, rounds = 0, hits = 0;
  std::vector<std::string> unseen_types;  ///< Types that no entity had, and that were therefore not checked.

  bool passed() const { return findings.empty(); }
};

/// Checks the game while all its vehicles and bots play a lethal minute over a poor link.
Verification verify(const GameMaker& game, const PlayOptions& options = {});
/// Runs the same checks while the game plays a scenario's file, or a folder of them.
Verification verify_file(const GameMaker& game, const std::filesystem::path& path, const PlayOptions& options = {});

/// These print a result in the message of a failed assertion.
std::ostream& operator<<(std::ostream& out, const CaseResult& result);
std::ostream& operator<<(std::ostream& out, const ScenarioResult& result);
std::ostream& operator<<(std::ostream& out, const Finding& finding);
std::ostream& operator<<(std::ostream& out, const Verification& verification);

}  // namespace fairshot::harness
