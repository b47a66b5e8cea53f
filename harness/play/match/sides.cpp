#include "play/match/sides.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

using MatchSide = std::pair<int, std::size_t>;

MatchSide side_of_client(std::span<const Entrant> roster, std::size_t client) {
  const int team = roster[client].group->team;
  return {team, team == 0 ? client : 0};
}

bool has_played(const Entrant& entrant, const Tally& tally) {
  return tally.played_us != 0 && !entrant.group->spectator;
}

}  // namespace

void award_wins(std::span<const Entrant> roster, std::span<ClientTally> clients) {
  std::map<MatchSide, std::int64_t> margins;
  for (std::size_t i = 0; i < clients.size(); ++i) {
    const Tally& tally = clients[i].tally;
    if (has_played(roster[i], tally))
      margins[side_of_client(roster, i)] += static_cast<std::int64_t>(tally.kills - tally.deaths);
  }
  if (margins.size() < 2) return;
  const auto margin_of = [](const auto& side) { return side.second; };
  const std::int64_t best = std::ranges::max_element(margins, {}, margin_of)->second;
  const bool is_shared = std::ranges::count(margins, best, margin_of) > 1;
  for (std::size_t i = 0; i < clients.size(); ++i) {
    Tally& tally = clients[i].tally;
    if (!has_played(roster[i], tally)) continue;
    ++(margins[side_of_client(roster, i)] < best ? tally.losses : is_shared ? tally.draws : tally.wins);
  }
}

void share_kills(std::span<const Entrant> roster, std::span<ClientTally> clients) {
  std::map<MatchSide, std::uint64_t> kills;
  std::uint64_t all_kills = 0;
  for (std::size_t i = 0; i < clients.size(); ++i) {
    kills[side_of_client(roster, i)] += clients[i].tally.kills;
    all_kills += clients[i].tally.kills;
  }
  for (std::size_t i = 0; i < clients.size(); ++i) {
    Tally& tally = clients[i].tally;
    if (!has_played(roster[i], tally)) continue;
    tally.side_kills = kills[side_of_client(roster, i)];
    tally.match_kills = all_kills;
  }
}

}  // namespace fairshot::harness
