// What the `Playable` sides of the built-in games share.
#pragma once

#include "fairshot/controls.hpp"
#include "fairshot/exhibits.hpp"
#include "fairshot/playable_of.hpp"
#include "rules/sides.hpp"
#include "world/walls.hpp"

namespace fairshot::sim {

/// `GameType` has `add_player` and a `scoreboard`. A player's vehicle is its loadout.
template <typename GameType>
class PlayableSim : public PlayableOf<GameType> {
 public:
  using PlayableOf<GameType>::PlayableOf;

  void seat(World& world, const Player& player) override {
    this->game().add_player(
        world, {player.client, player.index, player.expected, player.team, loadout_of(player), player.spawn});
  }
  PlayerRecord player_record(ClientId client) const override {
    const Scoreboard::Score score = this->game().scoreboard().score(client);
    return {score.kills, score.deaths};
  }

 protected:
  virtual std::size_t loadout_of(const Player& player) const { return player.vehicle; }
};

inline ControlScheme::Button fire_button(std::vector<std::string> fields) {
  return {"Fire", {"Mouse0", "Space"}, std::move(fields), ControlScheme::right_trigger};
}

/// Where the level stops the line ahead of `gun`, or else `range_m` along it.
inline Vec3d sight_point(const Game& game, const Pose& gun, float range_m) {
  const Vec3d far = gun.to_world({range_m, 0, 0});
  return lerp(gun.position, far, double{game.cast_world(gun.position, far)});
}

inline void show_walls(const Walls& walls, Scenery& scenery) {
  for (const Wall& wall : walls.all()) scenery.blocks.push_back({{wall.centre()}, Vec3f(wall.high - wall.low) / 2.0F});
}

}  // namespace fairshot::sim
