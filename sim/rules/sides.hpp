// What every game needs to know of who plays against whom.
#pragma once

#include <algorithm>

#include "fairshot/game.hpp"
#include "rules/angles.hpp"

namespace fairshot::sim {

/// Team 0 is everyone's enemy.
constexpr bool are_enemies(int team, int other_team) { return team == 0 || team != other_team; }

/// The level direction to one of `places` that are evenly spread round a ring, which the seed turns. An `index` past
/// the last place goes between two of them.
inline Vec3f ring_bearing(int index, int places, std::uint64_t seed) {
  const int lap = index / places;
  const double turns = Random({seed, Random::key("ring")}).uniform() + (index + lap * std::numbers::phi) / places;
  const double angle = 2 * std::numbers::pi * turns;
  return Vec3f(Vec3d{std::cos(angle), std::sin(angle), 0});
}

/// How a player enters a game, each time that it does.
struct PlayerStart {
  ClientId client = no_client;
  int index = 0;               ///< Its place on the ring of starts.
  int expected = 1;            ///< How many places the ring has.
  int team = 0;                ///< 0 is everyone's enemy.
  std::size_t loadout = 0;     ///< Its vehicle or weapon, as a place among the game's.
  std::optional<Vec3d> spawn;  ///< In place of the ring.
};

/// From the middle of the world to a player's start. No start is better than another.
inline Vec3f start_bearing(const PlayerStart& player, std::uint64_t seed) {
  return ring_bearing(player.index, std::max(player.expected, 1), seed);
}

/// Kills and deaths by client.
class Scoreboard {
 public:
  struct Score {
    int kills = 0, deaths = 0;
  };

  void reset(ClientId client) { of(client) = {}; }
  /// `killer` is `no_client` for an accident or friendly fire.
  void count_death(ClientId victim, ClientId killer) {
    if (victim != no_client) ++of(victim).deaths;
    if (killer != no_client) ++of(killer).kills;
  }
  Score score(ClientId client) const { return client < scores_.size() ? scores_[client] : Score{}; }

 private:
  Score& of(ClientId client) {
    if (client >= scores_.size()) scores_.resize(client + 1);
    return scores_[client];
  }

  std::vector<Score> scores_;
};

/// The whole ticks nearest to a time.
inline Tick ticks_in(double seconds, const Moment& moment) { return std::llround(seconds / moment.dt_s); }

}  // namespace fairshot::sim
