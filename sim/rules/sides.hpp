// What every game needs to know of who plays against whom.
#pragma once

#include <algorithm>

#include "fairshot/playable.hpp"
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

/// From the middle of the world to a player's start. No start is better than another.
inline Vec3f start_bearing(const Player& player, std::uint64_t seed) {
  return ring_bearing(player.index, std::max(player.expected, 1), seed);
}

/// Kills and deaths by client.
class Scoreboard {
 public:
  void reset(ClientId client) { of(client) = {}; }
  /// `killer` is `no_client` for an accident or friendly fire.
  void count_death(ClientId victim, ClientId killer) {
    if (victim != no_client) ++of(victim).deaths;
    if (killer != no_client) ++of(killer).kills;
  }
  PlayerRecord record(ClientId client) const { return client < records_.size() ? records_[client] : PlayerRecord{}; }

 private:
  PlayerRecord& of(ClientId client) {
    if (client >= records_.size()) records_.resize(client + 1);
    return records_[client];
  }

  std::vector<PlayerRecord> records_;
};

/// The whole ticks nearest to a time.
inline Tick ticks_in(double seconds, const Moment& moment) { return std::llround(seconds / moment.dt_s); }

}  // namespace fairshot::sim
