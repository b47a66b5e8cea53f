// Any engine's shot logs, read and joined into rounds.
#pragma once

#include <deque>
#include <functional>
#include <istream>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "fairshot/random.hpp"
#include "harness/scoring/shot.hpp"

namespace fairshot::harness {

inline constexpr std::uint64_t max_log_rows = 100'000'000;
/// Of shooters, each counted once in every case and seed.
inline constexpr std::size_t max_log_shooters = 2'000'000;

/// Each different text once. 0 is the empty one.
class NameTable {
 public:
  using Id = std::uint32_t;

  Id id_of(std::string_view text);
  /// 0 if it is not there.
  Id find(std::string_view text) const;
  std::string_view text(Id id) const { return texts_[id]; }

 private:
  std::deque<std::string> texts_{""};
  std::unordered_map<std::string_view, Id> ids_{{"", 0}};
};

/// What one row says about its round.
struct LoggedFacts {
  enum Name : std::uint8_t {
    seen_target,
    registered_target,
    true_target,
    seen_part,
    registered_part,
    seen_outcome,
    registered_outcome,
    weapon,
    cause,
    name_count
  };
  enum Number : std::uint8_t { ghost_m, confirm_ms, fair_distance_m, number_count };
  enum Flag : std::uint8_t {
    behind_cover,
    victim_covered,
    client_fired,
    server_fired,
    overkill,
    unseen_shooter,
    felt_behind_cover,
    flag_count
  };

  // What is not given is the least value, so that of two rows about a round the greater is what is known.
  std::array<double, number_count> numbers{-1, -1, -1};
  std::array<NameTable::Id, name_count> names{};
  std::array<std::int8_t, flag_count> flags{-1, -1, -1, -1, -1, -1, -1};
  std::uint32_t file = 0;

  friend bool operator==(const LoggedFacts&, const LoggedFacts&) = default;
};

/// One shooter's rows, in one seed of one case.
struct LoggedShooter {
  struct Row {
    std::uint64_t round = 0;  ///< Its number, or the id of its name with the top bit set.
    std::uint32_t facts = 0;
    std::uint32_t line = 0;
  };

  NameTable::Id case_name = 0, shooter = 0;
  std::uint64_t seed = 0;
  NameTable::Id group = 0, client = 0;  ///< The first that a row gave.
  std::vector<Row> rows;
  std::optional<std::uint32_t> last_miss;  ///< Most rows are misses, and share their facts.
};

class ShotLog {
 public:
  /// `miss` is a target that stands for none, as an empty cell does.
  explicit ShotLog(std::optional<std::string> miss = {}) : miss_(std::move(miss)) {}

  /// Adds a file's rows. `source` names it in messages. Throws `InputError`.
  void read(std::istream& bytes, const std::string& source);
  /// Call it after the last file. Throws `InputError` if one side has no log, or misses seem to be logged as 0.
  void finish();

  /// Joins the shooter's rows, and gives each round with its cause. `fair_distance_m` overrides the log's. Throws
  /// `InputError` if two rows contradict each other.
  void for_each_round(const LoggedShooter& shooter, std::optional<double> fair_distance_m,
                      const std::function<void(const ShotRow&)>& on_round) const;

  /// Two cases, groups, shooters or targets whose names differ only in letter case or Unicode form, if there are any.
  std::optional<std::pair<std::string_view, std::string_view>> lookalike_names() const;

  std::span<const LoggedShooter> shooters() const { return shooters_; }
  std::string_view text(NameTable::Id id) const { return names_.text(id); }
  std::uint64_t rows() const { return rows_; }

 private:
  class FileReader;
  struct File {
    std::string source, key_columns;
    bool is_clients = false, is_servers = false, has_truth = false, has_ghosts = false;
    bool has_seen_hit = false, has_registered_hit = false;
  };
  using ShooterKey = std::pair<std::uint64_t, std::uint64_t>;  ///< The seed, and the case and shooter.
  struct ShooterHash {
    std::size_t operator()(const ShooterKey& key) const noexcept { return Random({key.first}).next() ^ key.second; }
  };

  void refuse_zero_for_a_miss() const;
  LoggedFacts joined(std::span<const LoggedShooter::Row> rows, const LoggedShooter& shooter) const;

  std::optional<std::string> miss_;
  NameTable names_;
  std::vector<File> files_;
  std::deque<LoggedFacts> facts_;
  std::vector<LoggedShooter> shooters_;
  std::unordered_map<ShooterKey, std::size_t, ShooterHash> shooter_places_;
  std::uint64_t rows_ = 0;
};

inline constexpr std::uint64_t named_round_bit = std::uint64_t{1} << 63;

/// The columns of `LoggedFacts::names`.
inline constexpr std::array<std::string_view, LoggedFacts::name_count> logged_name_columns = {
    "seen_target",  "registered_target",  "true_target", "seen_part", "registered_part",
    "seen_outcome", "registered_outcome", "weapon",      "cause"};

}  // namespace fairshot::harness
