// What matches leave behind, and the metrics that follow from it. Tallies hold only whole numbers, so they merge
// exactly in any order, and their size does not depend on the length of a match.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "network/links/link_counts.hpp"
#include "score/scoring/histogram.hpp"
#include "score/scoring/shot.hpp"

namespace fairshot::harness {

/// Rises when a metric's definition changes, so that older results are not compared with newer.
inline constexpr int metrics_version = 2;

struct ShotTally {
  std::uint64_t rounds = 0;  ///< Fired by either side.
  std::uint64_t client_rounds = 0, server_rounds = 0;
  std::uint64_t seen_hits = 0, registered_hits = 0;
  std::uint64_t contested = 0, agreed = 0, fair = 0;
  /// The contested rounds that were also judged at other fair distances, and those that were fair there.
  std::uint64_t rescored = 0, fair_at_quarter = 0, fair_at_half = 0, fair_at_double = 0;
  std::uint64_t overkill_checked = 0, overkill = 0;        ///< Of all rounds.
  std::uint64_t sight_checked = 0, unseen_hits = 0;        ///< Of the registered hits.
  std::uint64_t felt_hits = 0, felt_behind_cover = 0;      ///< Likewise.
  std::uint64_t defence_checked = 0, through_defence = 0;  ///< Likewise.
  std::uint64_t true_contested = 0, true_agreed = 0;
  std::uint64_t uncovered_contested = 0, uncovered_agreed = 0;
  std::uint64_t cover_checked = 0, behind_cover = 0;  ///< Of the registered hits.
  std::uint64_t parts_compared = 0, parts_agreed = 0;
  std::uint64_t outcomes_compared = 0, outcomes_agreed = 0;
  std::uint64_t logged = 0, unmatched = 0;  ///< Rounds from logs, and those of them that one side lacks.
  std::uint64_t missing_ghosts = 0;  ///< Agreed hits that a log gave no ghost distance. Any at all leaves no score.
  std::array<std::uint64_t, cause_texts.size()> causes{};  ///< By `Cause`.
  Histogram ghost_m, confirm_ms;

  /// Counts a row. One that is contested and has no cause is fair.
  void add(const ShotRow& row);
  void merge(const ShotTally& other);
  friend bool operator==(const ShotTally&, const ShotTally&) = default;
};

struct CorrectedField {
  std::string type, field, unit;
  friend auto operator<=>(const CorrectedField&, const CorrectedField&) = default;
};

/// Sizes are in millionths of the field's unit.
struct CorrectionTally {
  std::uint64_t count = 0, total_size = 0, largest_size = 0;

  void merge(const CorrectionTally& other);
  friend bool operator==(const CorrectionTally&, const CorrectionTally&) = default;
};

/// Of one client in one seed, or of any number of them merged.
struct Tally {
  ShotTally shots;
  std::map<std::string, ShotTally, std::less<>> weapons;  ///< `shots` again, by the kind of round.

  std::uint64_t seats = 0;      ///< How many clients' matches are merged here. 0 for shot logs.
  std::uint64_t played_us = 0;  ///< Scored time between joining and leaving.
  std::uint64_t inputs = 0, applied_inputs = 0;
  std::uint64_t up_bytes = 0, down_bytes = 0;  ///< As sent, with `packet_overhead_bytes`.
  std::uint64_t message_bytes = 0;             ///< What channels delivered to it.
  std::uint64_t disconnects = 0;               ///< Connections that dropped, or were never made.
  std::uint64_t kills = 0, deaths = 0;
  std::uint64_t side_kills = 0, match_kills = 0;  ///< Of its side, and of all sides.
  std::uint64_t policed_seats = 0, violations = 0,
                link_trouble = 0;                     ///< The seats whose violations were counted, and their sums.
  std::uint64_t viewed_us = 0;                        ///< The scored ticks that it drew.
  std::uint64_t drawn_poses = 0, off_path_poses = 0;  ///< Of others' entities, in those ticks.
  std::uint64_t false_peeks = 0;
  std::uint64_t due_entities = 0, starved_entities = 0;  ///< Summed over two looks a second.
  std::uint64_t predicted_us = 0;                 ///< The part of `viewed_us` in which its corrections were counted.
  std::uint64_t wins = 0, losses = 0, draws = 0;  ///< By its side's kills less deaths, in a lethal match.
  std::uint64_t perfect_link_rounds = 0, perfect_link_hits = 0;  ///< From the second run of `hit_parity`.
  /// Its peeks, and by how much in all it saw the holder before, or after, the holder saw it.
  std::uint64_t peeks = 0, peek_ahead_us = 0, peek_behind_us = 0;
  /// The same for the first registered hit, over the peeks in which both hit.
  std::uint64_t peek_trades = 0, peek_hit_ahead_us = 0, peek_hit_behind_us = 0;
  Histogram view_error_m, pop_m, correction_m, response_ms;
  LinkCounts link;
  std::map<CorrectedField, CorrectionTally> corrections;  ///< Of all that it predicted, shared bodies included.

  void add(const ShotRow& row);
  void merge(const Tally& other);
  /// One weapon's shots and nothing else, to give to a metric.
  Tally of_weapon(std::string_view name) const;
  friend bool operator==(const Tally&, const Tally&) = default;
};

struct ClientTally {
  std::size_t group = 0;  ///< A place in `MatchSpec::groups`.
  Tally tally;
};

struct SeedTally {
  std::uint64_t seed = 0;
  std::vector<ClientTally> clients;  ///< Group by group.

  Tally total() const;
  Tally of_group(std::size_t group) const;
};

/// Lossless. Reading throws `InputError`, which names the key but not the file.
void to_json(nlohmann::ordered_json& json, const Tally& tally);
void from_json(const nlohmann::ordered_json& json, Tally& tally);
void to_json(nlohmann::ordered_json& json, const SeedTally& tally);
void from_json(const nlohmann::ordered_json& json, SeedTally& tally);

enum class Better : std::uint8_t { higher, lower, neither };

struct Metric {
  std::string_view name;
  std::string_view unit;  ///< "points", "share" (0 to 1), "ratio", "m", "ms", "kbit/s", "1/min" or "count".
  Better better;
  int decimals;  ///< How many are worth showing.
  std::string_view explanation;
  /// Absent when the tally does not define it, as `score` with nothing contested.
  std::optional<double> (*value)(const Tally&);
  /// For a percentile: the values that it is taken from, and the share of them that do not exceed it.
  const Histogram& (*histogram)(const Tally&) = nullptr;
  double share = 0;
};

/// Every metric, in the order in which to show them.
std::span<const Metric> metrics();
/// Null for an unknown name.
const Metric* find_metric(std::string_view name);

}  // namespace fairshot::harness
