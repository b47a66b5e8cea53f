// A type of tank as a battle sees it: its guns, its damage and its starts.
#pragma once

#include "battle/battle.hpp"
#include "dogfight/aircraft.hpp"
#include "tanks/tank.hpp"

namespace fairshot::sim {

/// A game has one input, so this holds both, and each vehicle reads its own. A fighter looks for its part first.
struct TanksInput {
  PilotInput pilot;
  TankInput tank;
};

class TankModel final : public VehicleModel {
 public:
  /// Adds its rounds to `battle`. Tanks start on a ring about the origin.
  TankModel(Battle& battle, const TankType& type, double start_radius_m);

  EntityType entity_type() const override { return tank_entity_type(type_); }
  const Layout& layout() const override { return *type_.layout; }
  void step(Step& step, std::span<const StepItem> items) const override;
  void pose_hull(const Vehicle& vehicle, std::span<Part> parts) const override;
  Requests requests(const void* input) const override;
  Fitness fitness(const ModulePoints& health) const override;
  void launch(Vehicle& vehicle, const PlayerStart& player, Vec3f bearing) const override;
  void respawn(World& world, EntityId id, const Vehicle& launched) const override {
    world.respawn(id, static_cast<const Tank&>(launched));
  }
  bool has_strayed(const Vehicle& vehicle) const override { return length(vehicle.position) > 0.99 * tank_range_m; }

 private:
  void work_guns(const Tank& before, const TankInput& input, const StepItem& item, Step& step) const;
  Shot shot(const MountedGun& mounted, RoundKindId kind, const Tank& before, const Tank& after, float fraction,
            Random random) const;

  const Battle& battle_;
  const TankType& type_;
  double start_radius_m_;
  RoundKindId coaxial_kind_;  ///< The main gun's loads follow it.
};

}  // namespace fairshot::sim
