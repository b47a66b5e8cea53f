// The rules that `dogfight` and `tanks` share: flying rounds, damage, fire, deaths and respawns.
#pragma once

#include "ballistics/flight.hpp"
#include "battle/terrain.hpp"
#include "battle/vehicle.hpp"
#include "damage/strike.hpp"
#include "rules/sides.hpp"

namespace fairshot::sim {

struct BattleConfig {
  std::shared_ptr<const Catalogue> catalogue = Catalogue::with();
  Vec3f wind_mps;
  double respawn_s = 3;
  bool friendly_fire = true;
  bool lethal = true;  ///< When false, hits register and harm nobody.
};

/// Every entity is a `Vehicle`. A hit's outcome is a `StrikeOutcome`.
class Battle : public Game {
 public:
  /// `Effect::code`. The source is the vehicle, and `other` whoever last harmed it.
  enum EffectCode : std::uint16_t { destroyed = 1, crashed, abandoned };

  // Its models point into it.
  Battle(const Battle&) = delete;
  Battle& operator=(const Battle&) = delete;

  const Catalogue& catalogue() const { return *config_.catalogue; }
  const Terrain& terrain() const { return terrain_; }
  const Surroundings& surroundings() const { return surroundings_; }
  const VehicleModel& model(TypeId type) const { return *models_[type]; }
  const Round& round(RoundKindId kind) const { return *rounds_[kind]; }
  /// A state tells only which modules are destroyed, so the others count as whole.
  ModulePoints shown_health(TypeId type, const Vehicle& vehicle) const;
  /// What a hit would do, with nothing changed.
  StrikeResult strike_vehicle(const Hit& hit, TypeId type, const Vehicle& posed, const ModulePoints& health,
                              Trace* trace = nullptr) const;

  // On the server.
  /// Spawns a vehicle, whose loadout is its type. Gives no entity when the world is full.
  EntityId add_player(World& world, const PlayerStart& player);
  /// Of a vehicle that exists.
  const Condition& condition(EntityId id) const { return lives_[id.slot].condition; }
  const Scoreboard& scoreboard() const { return scoreboard_; }

  /// These two are for setting the game up.
  RoundKindId add_round(std::string name, const Round& round, bool announced);
  void add_model(std::unique_ptr<VehicleModel> model);

  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override { return terrain_.cast(from, to); }
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;
  void round_stopped(World& world, const Key& key, RoundKindId kind, Vec3d point) override;

 protected:
  Battle(std::string name, Record input, Terrain terrain, BattleConfig config);

 private:
  /// What the server keeps about each vehicle, by slot.
  struct Life {
    PlayerStart player;
    Condition condition;
    Tick started = 0, ended = 0;
    EntityId last_attacker;
    bool wants_respawn = false;
  };
  using HullBuffer = std::array<Part, max_hull_parts>;

  Victim victim(TypeId type, const Vehicle& posed, const ModulePoints& health, HullBuffer& buffer) const;
  void inflict(World& world, const EntityView& entity, EntityId shooter, const Harm& harm);
  void tend(World& world, const EntityView& entity, Requests requests);
  /// Shows a change of condition, which may be the vehicle's end.
  void take_stock(World& world, const EntityView& entity);
  void end_life(World& world, const EntityView& entity, EffectCode how);
  Life launch(Vehicle& vehicle, const PlayerStart& player, std::uint64_t seed, Tick tick) const;
  void relaunch(World& world, EntityId id);

  BattleConfig config_;
  Terrain terrain_;
  Surroundings surroundings_;
  Description description_;
  std::vector<std::unique_ptr<VehicleModel>> models_;
  std::vector<const Round*> rounds_;
  std::vector<Life> lives_;
  Scoreboard scoreboard_;
};

}  // namespace fairshot::sim
