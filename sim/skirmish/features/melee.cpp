#include "skirmish/features/melee.hpp"

namespace fairshot::sim {

RoundKind swing_kind(const SkirmishRules& rules) {
  const SkirmishFigures::Melee& figures = rules.figures.melee;
  return {.name = "swing",
          .instant_range_m = figures.range_m,
          .swing_half_angle_rad = figures.half_angle_rad,
          .max_victims = static_cast<std::uint8_t>(figures.victims)};
}

void swing(const TrooperStep& now) {
  if (!now.uses(Ability::swing, now.input().swing, now.rules.figures.melee.interval_s)) return;
  const float at = now.item.press_fraction - 1;
  const Vec3d eye = now.eye() + last_eye_move(now.before, now.step.dt_s) * double{at};
  now.step.fire(now.item, {now.rules.kind_of(Ordnance::swing), at, eye, now.aim()});
}

}  // namespace fairshot::sim
