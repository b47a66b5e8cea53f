// Any engine's shot logs, read and joined into rounds.
#pragma once

#include <functional>
#include <istream>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "fairshot/random.hpp"
#include "score/logs/name_table.hpp"
#include "score/logs/packed_rows.hpp"
#include "score/scoring/shot.hpp"

namespace fairshot::harness {

inline constexpr std::uint64_t max_log_rows = 100'000'000;
/// Of shooters, each counted once in every case and seed.
inline constexpr std::size_t max_log_shooters = 2'000'000;

/// One shooter's rows, in one seed of one case.
struct LoggedShooter {
  NameTable::Id case_name = 0, shooter = 0;
  std::uint64_t seed = 0;
  NameTable::Id group = 0, client = 0;  ///< The first that a row gave.
  PackedRows::Place last_row = 0;
  std::size_t rows = 0;
};

class ShotLog {
 public:
  /// `miss` is a target that stands for none, as an empty cell does.
  explicit ShotLog(std::optional<std::string> miss = {}) : miss_(std::move(miss)) {}

  /// Adds a file's rows. `source` names it in messages. Throws `InputError`.
  void read(std::istream& bytes, const std::string& source);
  /// Call it after the last file. Throws `InputError` if one side has no log, or misses seem to be logged as 0.
  void finish();

  /// Joins the shooter's rows, and gives each round, or each of its several victims, with its cause. `fair_distance_m`
  /// overrides the log's. Throws `InputError` if two rows contradict each other, or seem to be of two matches.
  void for_each_round(const LoggedShooter& shooter, std::optional<double> fair_distance_m,
                      const std::function<void(const ShotRow&)>& on_round) const;

  /// What its owner should know of how it was read.
  std::vector<std::string> notes() const;

  std::span<const LoggedShooter> shooters() const { return shooters_; }
  std::string_view text(NameTable::Id id) const { return names_.text(id); }
  std::uint64_t rows() const { return row_count_; }

 private:
  class FileReader;
  struct File {
    std::string source, key_columns;
    PackedRows::Place first_row = 0;
    bool is_clients = false, is_servers = false, has_truth = false, has_ghosts = false, has_seeds = false;
    /// Whether some row has a seen target, a registered one, both, and so on.
    bool has_seen_hit = false, has_registered_hit = false, has_both_hits = false;
    bool has_seen_miss = false, has_registered_miss = false, has_target_zero = false;
  };
  struct SourcedRow : LoggedRow {
    const File* file = nullptr;

    std::string place() const { return file->source + ":" + std::to_string(line); }
  };
  using ShooterKey = std::pair<std::uint64_t, std::uint64_t>;  ///< The seed, and the case and shooter.
  struct ShooterHash {
    std::size_t operator()(const ShooterKey& key) const noexcept { return Random({key.first}).next() ^ key.second; }
  };

  void refuse_zero_for_a_miss() const;
  SourcedRow row_at(PackedRows::Place place) const;
  void refuse_two_matches(std::span<const SourcedRow> rows, const LoggedShooter& shooter) const;
  LoggedFacts joined(std::span<const SourcedRow> rows, const LoggedShooter& shooter) const;
  /// `rows` are those of `round` that are about one victim, or all of them.
  ShotRow shot_row(std::span<const SourcedRow> rows, std::span<const SourcedRow> round, const LoggedShooter& shooter,
                   std::optional<double> fair_distance_m) const;
  void score_round(std::span<SourcedRow> rows, const LoggedShooter& shooter, std::optional<double> fair_distance_m,
                   const std::function<void(const ShotRow&)>& on_row) const;
  NameTable::Id victim_of(const SourcedRow& row) const;

  std::optional<std::string> miss_;
  NameTable names_;
  std::vector<File> files_;
  PackedRows rows_;
  std::vector<LoggedShooter> shooters_;
  std::unordered_map<ShooterKey, std::size_t, ShooterHash> shooter_places_;
  std::uint64_t row_count_ = 0, totals_left_out_ = 0;
  std::string first_total_;  ///< Its place.
  bool has_ghosts_ = false;
};

}  // namespace fairshot::harness
