// The rows of shot logs, kept in a few bytes each until every file has been read.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fairshot::harness {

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
    client_fired,
    server_fired,
    victim_covered,
    overkill,
    unseen_shooter,
    felt_behind_cover,
    through_defence,
    several_victims,
    on_scenery,
    flag_count
  };

  static constexpr std::array<std::string_view, name_count> name_columns = {
      "seen_target",  "registered_target",  "true_target", "seen_part", "registered_part",
      "seen_outcome", "registered_outcome", "weapon",      "cause"};
  static constexpr std::array<std::string_view, number_count> number_columns = {"ghost_m", "confirm_ms",
                                                                                "fair_distance_m"};
  static constexpr std::array<std::string_view, flag_count> flag_columns = {
      "behind_cover",   "client_fired",      "server_fired",    "victim_covered",  "overkill",
      "unseen_shooter", "felt_behind_cover", "through_defence", "several_victims", "on_scenery"};

  // What is not given is the least value, so that of two rows about a round the greater is what is known.
  std::array<double, number_count> numbers{};     ///< -1 if not given.
  std::array<std::uint32_t, name_count> names{};  ///< Ids in a `NameTable`.
  std::array<std::int8_t, flag_count> flags{};    ///< -1 if not given.
};

struct LoggedRow {
  std::uint64_t round = 0;  ///< Its number, or a hash of its name.
  std::uint64_t line = 0;
  LoggedFacts facts;
};

/// Each row holds only what was given, in integers of varying length, and points back to its shooter's previous row.
class PackedRows {
 public:
  /// Where a row is. Later rows have higher places, and 0 is no row.
  using Place = std::uint64_t;
  static constexpr int place_bits = 34;

  Place add(const LoggedRow& row, Place previous);
  LoggedRow row(Place place) const;
  /// No row so far is at or past it, and no later row is before it.
  Place end() const { return end_; }

  /// The `count` rows that lead back from `last`. Those of one round are together, in the order of their places.
  std::vector<Place> by_round(Place last, std::size_t count) const;

 private:
  static constexpr std::size_t block_bytes = 1 << 16;

  const std::uint8_t* bytes_at(Place place) const { return &blocks_[place / block_bytes][place % block_bytes]; }

  std::vector<std::vector<std::uint8_t>> blocks_;
  Place end_ = 1;
};

}  // namespace fairshot::harness
