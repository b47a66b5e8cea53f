#include "skirmish/features/grenade.hpp"

#include "ballistics/atmosphere.hpp"

namespace fairshot::sim {

RoundKind grenade_kind(const SkirmishRules& rules) {
  const SkirmishFigures::Grenade& figures = rules.figures.grenade;
  return {.name = "grenade",
          .lifetime_s = figures.lifetime_s,
          .announced = true,
          .blast_radius_m = figures.blast_radius_m,
          .bounces = UINT8_MAX,
          .restitution = figures.restitution};
}

void throw_grenade(const TrooperStep& now) {
  const SkirmishFigures::Grenade& figures = now.rules.figures.grenade;
  if (!now.uses(Ability::grenade, now.input().grenade, figures.interval_s)) return;
  const Vec3f direction = direction_of({now.self.pitch_rad + figures.loft_rad, now.self.yaw_rad});
  now.step.fire(now.item, {now.rules.kind_of(Ordnance::grenade), 0, now.eye(), direction * figures.speed_mps});
}

void fly_grenades(const SkirmishRules& rules, const Moment& moment, const RoundBatch& rounds) {
  for (std::size_t i = 0; i < rounds.count; ++i) {
    const float time_s = (1 - rounds.start_fraction[i]) * moment.dt_s, gained_mps = gravity_mps2 * time_s;
    const Vec3d from{rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]};
    const Vec3d to =
        from + Vec3d(Vec3f{rounds.velocity_x[i], rounds.velocity_y[i], rounds.velocity_z[i] - gained_mps / 2} * time_s);
    rounds.velocity_z[i] -= gained_mps;
    rounds.to_x[i] = to.x;
    rounds.to_y[i] = to.y;
    rounds.to_z[i] = to.z;
    rounds.reach[i] = rules.map.cast(from, to);
  }
}

}  // namespace fairshot::sim
