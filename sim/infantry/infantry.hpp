// Soldiers among walls: next to no inertia, small targets, and rounds that arrive at once.
//
// This is the model of an integration. The folder holds all that a game would ship: a plain `Game`, made from plain
// values. What only testing needs (bots, a scenario's options and exhibits for reports) is in playable/.
#pragma once

#include "infantry/hit_marker.hpp"
#include "infantry/soldier.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

struct InfantryConfig {
  std::shared_ptr<const Catalogue> catalogue = Catalogue::with();
  std::string map;  ///< Empty is the catalogue's first.
  double respawn_s = 2;
  bool lethal = true;  ///< When false, hits register and harm nobody.
};

class Infantry : public Game {
 public:
  static constexpr TypeId soldier_type_id = 0;
  /// `Effect::code`: the source died, and `other` shot it.
  static constexpr std::uint16_t soldier_killed = 1;

  /// Throws `InputError` for a bad data file or an unknown map.
  explicit Infantry(const InfantryConfig& config = {});

  const SoldierFigures& figures() const { return figures_; }
  const InfantryMap& map() const { return map_; }
  std::span<const InfantryWeapon> weapons() const { return weapons_; }
  /// Never `Wound::fatal`, because only the server knows how much the victim has left.
  Wound wound_from(const Hit& hit, const Soldier& victim) const;
  /// Whether the level lets a bullet from `eye` reach `point`.
  virtual bool has_line_of_fire(Vec3d eye, Vec3d point) const { return cast_world(eye, point) >= 1; }

  // On the server.
  /// Spawns a soldier, whose loadout is a place in `weapons()`. Gives no entity when the world is full.
  EntityId add_player(World& world, const PlayerStart& player);
  const Scoreboard& scoreboard() const { return scoreboard_; }

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override { return map_.cast(from, to); }
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;

 protected:
  /// For a game that adds to this one, on a map of its own. Its soldiers' state may extend `Soldier`.
  Infantry(InfantryConfig config, const InfantryMap& map);

  struct Deployment {
    Vec3d place, faces;
  };
  /// Where a player enters if it has no `spawn` of its own. The default is on a ring round the middle of the map.
  virtual Deployment deployment_of(const PlayerStart& player, std::uint64_t seed) const {
    return {Vec3d(start_bearing(player, seed)) * map_.start_radius_m, {}};
  }
  virtual EntityId spawn_soldier(World& world, const Soldier& soldier, ClientId client) const {
    return world.spawn(soldier_type_id, &soldier, client);
  }
  virtual void respawn_soldier(World& world, EntityId id, const Soldier& soldier) const { world.respawn(id, soldier); }
  /// Takes hit points from the soldier that `hit` struck, on behalf of the soldier `attacker`.
  Wound harm(World& world, const Hit& hit, EntityId attacker, int damage);
  /// Takes them from a living soldier whatever the cause, and returns true if that kills it. `attacker` may be none.
  bool take_hit_points(World& world, const EntityView& victim, EntityId attacker, int damage);
  bool is_lethal() const { return config_.lethal; }

  Description description_;

 private:
  struct Life {
    PlayerStart player;
    Tick changed_at = 0;  ///< When it last died or came back.
  };

  Soldier deployed(const PlayerStart& player, std::uint64_t seed) const;

  InfantryConfig config_;
  const SoldierFigures& figures_;
  const std::vector<InfantryWeapon>& weapons_;
  const InfantryMap& map_;
  std::vector<Life> lives_;  ///< By slot.
  Scoreboard scoreboard_;
};

}  // namespace fairshot::sim
