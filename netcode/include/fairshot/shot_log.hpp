// A server's rounds and verdicts as the CSV that `fairshot score` reads. `Server::shot_rows` is the simplest way to
// get them. Use this class to make the text on another thread.
#pragma once

#include "fairshot/fairness.hpp"
#include "fairshot/game.hpp"

namespace fairshot {

class FAIRSHOT_API ShotLogFormat {
 public:
  explicit ShotLogFormat(const Description& description);

  /// The first line of a file.
  static std::string_view header();

  /// `name` is the log's `case`. `id` is its `seed`, and must differ between matches of the same name.
  void set_match(std::string_view name, std::uint64_t id);
  void name_player(ClientId client, std::string_view name);

  /// Each appends one row, or none for a round that no client fired. The rows of a round are joined when they are read.
  void append(std::string& rows, const FiredRound& round) const;
  void append(std::string& rows, const ContestedHit& hit) const;

 private:
  void start_row(std::string& rows, const Key& round, RoundKindId kind, ClientId client) const;

  std::string match_cells_;
  std::vector<std::string> weapon_cells_, player_cells_;
};

/// Whether a spreadsheet would take this cell for a formula, unless it follows an apostrophe.
FAIRSHOT_API bool needs_apostrophe(std::string_view cell);

}  // namespace fairshot
