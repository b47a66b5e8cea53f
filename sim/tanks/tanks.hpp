// The ground battle: tanks among hills and walls, and any fighters that join them.
#pragma once

#include "dogfight/fighter.hpp"
#include "tanks/tank_model.hpp"

namespace fairshot::sim {

struct TanksConfig {
  BattleConfig battle{.respawn_s = 10};
  std::uint64_t terrain_seed = 1;
  double start_radius_m = 200;
  double hills_m = 4;
  int walls = 24;
  double altitude_m = 500;  ///< Where aircraft start.
};

/// Entity type `i` is `tank_types()[i]`. The aircraft follow.
class Tanks final : public Battle {
 public:
  /// Throws `InputError` for a bad data file.
  explicit Tanks(const TanksConfig& config = {});

  const std::vector<TankType>& tank_types() const { return tank_types_; }
  bool is_tank(TypeId type) const { return type < tank_types_.size(); }
  /// Tanks start this far from the origin, and bots keep about so near it.
  double radius_m() const { return radius_m_; }
  const Sky& sky() const { return sky_; }

  void step_world(World& world) override;

 private:
  const std::vector<TankType>& tank_types_;
  double radius_m_;
  Sky sky_;
};

}  // namespace fairshot::sim
