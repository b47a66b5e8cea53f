#pragma once

#include <deque>

#include "fairshot/server.hpp"
#include "match/context.hpp"
#include "server/flight/record_pages.hpp"

namespace fairshot::detail {

/// Gives out the recorder's pages as files, a few in each update and without copying them.
class FlightSaver {
 public:
  /// What was added so long before a file's first tick may still concern it, as a round in flight does.
  static constexpr double lead_in_ms = 3000;

  FlightSaver(const MatchContext& context, RecordPages& pages);

  void name_match(std::string_view name, std::string_view briefing);
  void name_player(ClientId client, std::string_view name);
  /// The seat has a new player at `tick`. The files that reach back to the one before name both.
  void replace_player(ClientId client, Tick tick);
  /// The name of the seat's former player, if `tick` was still that player's.
  std::optional<std::string_view> former_player(ClientId client, Tick tick) const;

  /// `span` has the ticks and the refusal. Returns as `Server::save_flight` does.
  std::uint32_t save(FlightHeader span);
  /// Replaces the pieces. A file ends once all up to its last tick is `recorded`, or at once if that is `max_tick`.
  /// With `is_hurried`, all of each file is given out now.
  void give_out(Tick recorded, bool is_hurried);
  std::span<const FlightPiece> pieces() const { return pieces_; }

 private:
  struct Save {
    FlightPiece piece;
    Tick last_tick;
    RecordPages::Index next_page;
    Vector<std::byte> head;
    bool has_started = false;
    std::optional<RecordPages::Index> end_page{};  ///< Once all that it needs has been recorded.
  };
  struct Player {
    Vector<char> name, former_name;
    Tick since = 0;
  };

  Vector<std::byte> head_of(const FlightHeader& header) const;
  /// False if it has more to come.
  bool give_out(Save& save, RecordPages::Index& pages_left);

  const MatchContext& context_;
  RecordPages& pages_;
  Vector<char> match_, briefing_;
  std::pmr::deque<Player> players_;
  std::pmr::deque<Save> saves_;  ///< One that has ended stays for as long as its pieces do.
  std::uint32_t save_count_ = 0;
  RecordPages::Index pages_seen_ = 0;
  Vector<FlightPiece> pieces_;
};

}  // namespace fairshot::detail
