#include "skirmish/features/blink.hpp"

#include "skirmish/features/barriers.hpp"

namespace fairshot::sim {

void blink(const TrooperStep& now) {
  const SkirmishRules& rules = now.rules;
  const SkirmishFigures::Blink& figures = rules.figures.blink;
  Trooper& self = now.self;
  if (self.parent || !now.uses(Ability::blink, now.input().blink, figures.interval_s)) return;

  const Vec3f run{self.run_x, self.run_y, 0};
  const Vec3d direction(normalised(run != Vec3f{} ? run : level(now.aim())));
  const Vec3d knee = level(self.position) + Vec3d{0, 0, 0.5}, furthest = knee + direction * double{figures.distance_m};
  double share = rules.map.cast(knee, furthest);
  for (const EntityView& other : now.step.neighbours(now.item, figures.distance_m)) {
    if (const std::optional<Wall> wall = barrier_wall(rules, other))
      share = std::min(share, wall->cast(knee, furthest));
  }
  const double radius_m = rules.soldier.torso_radius_m;
  const double distance_m = std::max(share * figures.distance_m - (share < 1 ? radius_m : 0), 0.0);
  self.position = rules.map.standing_room(knee + direction * distance_m, radius_m) + Vec3d{0, 0, self.position.z};
  now.step.teleport(now.item);
  now.step.emit(now.item, {skirmish_effect::blinked});
}

}  // namespace fairshot::sim
