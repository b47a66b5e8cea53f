// The results of a run, as summary.json holds them. Reports, the gate and `fairshot merge` work from these alone.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fairshot::harness {

inline constexpr int summary_format = 1;

/// Finite numbers by name. What could not be measured is absent.
using Figures = std::map<std::string, double, std::less<>>;
/// Unfair rounds by the name of their cause. A cause that never came up is absent.
using CauseCounts = std::map<std::string, std::uint64_t, std::less<>>;

inline std::optional<double> find_figure(const Figures& figures, std::string_view name) {
  const auto found = figures.find(name);
  return found == figures.end() ? std::nullopt : std::optional(found->second);
}

/// 95% confidence, from how the seeds differ.
struct MetricInterval {
  double low = 0, high = 0;
};

struct SeedFigures {
  std::uint64_t seed = 0;
  Figures metrics;  ///< With the counts, `rounds` and `contested`.
  CauseCounts causes;
  Figures worst_client;  ///< Only in a case's own seeds. See `worst_client_figures`.
};

/// What is known about some clients' rounds, over all seeds.
struct Measured {
  Figures metrics;
  std::map<std::string, MetricInterval, std::less<>> intervals;  ///< Empty with one seed.
  CauseCounts causes;
  std::vector<SeedFigures> per_seed;
};

struct GroupSummary : Measured {
  std::string name;
  /// The same keys in both (`rtt_ms`, `up_loss`, ...), but what a link does not state is not requested.
  Figures link_requested, link_achieved;
  std::string cheat;  ///< Empty for honest clients.
};

struct ClientSummary {
  int client = 0;  ///< From 0, in the order of the scenario's groups.
  std::string group;
  Figures metrics;
  CauseCounts causes;
  std::string name;  ///< What another engine's logs call it.
};

/// A value that a sweep gave to a case.
struct CaseParameter {
  std::string key;   ///< "netcode.policy"
  std::string json;  ///< The value as JSON, so a text has its quotes.
};

/// The value as people would write it: `rewind`, `200` or `{loss=0.5,rtt_ms=200}`.
std::string parameter_text(const CaseParameter& parameter);

struct LimitVerdict {
  std::string scope;  ///< "all", "worst client", or "group NAME".
  std::string metric;
  std::optional<double> min, max;
  std::optional<double> value;  ///< Absent if it could not be measured, which fails.
  std::optional<int> client;    ///< Who was worst, in that scope.
  bool passed = true;
  std::uint64_t worst_seed = 0;
  std::string reproduce;  ///< On failure, the shell command that plays `worst_seed` alone.
};

/// How often, and by how much, the server corrected the clients' predictions of one field.
struct FieldCorrections {
  std::string type;
  std::string field;  ///< Or "(teleport)" or "(existence)", when only one side had a jump or the entity.
  std::string unit;   ///< Of the sizes. Empty if only the game knows it.
  std::uint64_t count = 0;
  double per_min = 0;  ///< For each client.
  double mean_size = 0, largest_size = 0;
};

struct CaseSummary : Measured {
  std::string id;         ///< Stable: "name" or "name/key=value,key=value".
  std::string name;       ///< The scenario's.
  std::size_t index = 0;  ///< Its place in the whole suite, whichever shard played it.
  std::string game;
  std::string conditions;                 ///< A hash of everything but `[netcode]`, `[limits]`, names and seeds.
  std::string command;                    ///< The shell command that plays this case, with these seeds.
  std::vector<CaseParameter> parameters;  ///< In the order of their keys.
  bool mirrored = false;  ///< Each even seed replays the odd one before it, so the two are not independent.
  std::string policy;
  Figures netcode;             ///< Every other setting in effect.
  std::optional<bool> lethal;  ///< Unknown for logs, and in the first release's results.
  double duration_s = 0;
  double fair_distance_m = 0;
  bool passed = true;     ///< No error or failure, and every limit held.
  std::string error;      ///< Why there is no result to trust, as when nothing was contested.
  std::string failure;    ///< Why it failed whatever its limits say: a client never played.
  std::string reproduce;  ///< With either, the shell command that plays a seed that had it.
  std::vector<LimitVerdict> limits;
  std::vector<GroupSummary> groups;
  std::vector<ClientSummary> clients;
  std::map<std::string, Figures, std::less<>> weapons;  ///< The metrics of each kind of round.
  std::vector<FieldCorrections> corrections;            ///< The most frequent first.
};

struct UnplayedCase {
  std::string id, name;
};

struct Summary {
  int metrics_version = 0;  ///< Figures of different versions cannot be compared.
  std::string version;      ///< Fairshot's.
  std::string toolchain;
  std::string suite;            ///< A hash of all the suite's cases, settings and seeds. Shards of one run share it.
  std::size_t suite_cases = 0;  ///< More than `cases.size()` in a shard, or after an interruption.
  std::vector<CaseSummary> cases;
  std::vector<UnplayedCase> unplayed;  ///< Those that the run was to play, and had not finished.
};

/// With this build's versions and toolchain, and no cases.
Summary new_summary();

/// The text of summary.json. Reading it back and writing again gives the same bytes.
std::string summary_json(const Summary& summary);
/// `path` is a summary.json, or a folder that has one. Throws `InputError`.
Summary read_summary(const std::filesystem::path& path);
/// `source` names the text in errors.
Summary parse_summary(std::string_view json, std::string_view source);

/// A `CaseSummary::command`, from the `fairshot run` that selects the case.
std::string command_for_seeds(std::string_view run, std::uint64_t first_seed, std::uint64_t seeds);
/// The shell command that plays one seed of a case again. Empty for results that `fairshot run` did not make.
std::string command_for_seed(const CaseSummary& result, std::uint64_t seed);

/// Seeds with the same number are not independent: they are a mirrored pair.
inline std::uint64_t draw_of_seed(std::uint64_t seed, bool mirrored) { return mirrored ? (seed + 1) / 2 : seed; }

}  // namespace fairshot::harness
