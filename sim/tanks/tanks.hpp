// The ground battle: tanks among hills and walls, and any fighters that join them.
#pragma once

#include "dogfight/fighter.hpp"
#include "tanks/tank_model.hpp"

namespace fairshot::sim {

/// Entity type `i` is `tank_types()[i]`. The aircraft follow.
class Tanks final : public Battle {
 public:
  Tanks(const MatchSetup& setup, Options& world);

  const std::vector<TankType>& tank_types() const { return tank_types_; }
  bool is_tank(TypeId type) const { return type < tank_types_.size(); }
  /// Tanks start this far from the origin, and bots keep about so near it.
  double radius_m() const { return radius_m_; }

  void step_world(World& world) override;
  std::vector<std::string> bots() const override;
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override;
  void describe_scenery(Scenery& scenery) const override;

 private:
  Tanks(const MatchSetup& setup, Options& world, double radius_m);

  const std::vector<TankType>& tank_types_;
  double radius_m_;
  Sky sky_;
};

}  // namespace fairshot::sim
