#pragma once

#include "infantry/playable/soldier_bots.hpp"
#include "royale/royale.hpp"

namespace fairshot::sim {

/// Infantry's ace, which aims and fires as it always does, and dashes about as it does in a close fight. Otherwise it
/// runs from the zone, to the items that it wants, and toward its enemy, in that order.
class SurvivorAce final : public SightedBot {
 public:
  SurvivorAce(const Royale& game, std::unique_ptr<SoldierBot> soldier, Random random);

  void act(const Sight& sight, void* controls) override;

 private:
  void plan(const Sight& sight);
  bool must_flee(const Zone& zone, const Sight& sight);
  bool wants(const Item& item, const Survivor& self) const;
  /// The nearest wanted item that it can run straight to, within `range_m`.
  const Drawn* best_item(const Sight& sight, double range_m) const;
  /// A level direction that leads toward `goal`, round whatever is in the way.
  Vec3f way_toward(Vec3d goal, const Survivor& self);

  const Royale& game_;
  std::unique_ptr<SoldierBot> soldier_;
  Random random_;
  std::uint8_t favourite_weapon_;
  double next_plan_s_ = 0;
  bool fleeing_ = false;
  std::optional<Vec3d> item_;  ///< The place of the one that it is running to.
  std::optional<Vec3f> way_;   ///< With neither of these, it leaves the running to the soldier.
};

}  // namespace fairshot::sim
