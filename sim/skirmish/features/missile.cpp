#include "skirmish/features/missile.hpp"

namespace fairshot::sim {
namespace {

/// No entity if no enemy is in sight within the seeker's cone.
EntityId locked_enemy(const TrooperStep& now) {
  const SkirmishFigures::Missile& figures = now.rules.figures.missile;
  EntityId locked;
  double best_cosine = std::cos(figures.lock_half_angle_rad);
  for (const EntityView& other : now.step.neighbours(now.item, figures.lock_range_m)) {
    if (other.type != skirmish_type::trooper) continue;
    const auto& enemy = other.as<Trooper>();
    const Vec3d head = eye_of(enemy, now.rules.soldier);
    const double cosine = dot(normalised(head - now.eye()), Vec3d(now.aim()));
    if (cosine < best_cosine || !enemy.alive || !are_enemies(now.self.team, enemy.team)) continue;
    if (now.rules.map.cast(now.eye(), head) < 1) continue;
    best_cosine = cosine;
    locked = other.id;
  }
  return locked;
}

}  // namespace

RoundKind missile_kind(const SkirmishRules& rules) {
  const SkirmishFigures::Missile& figures = rules.figures.missile;
  return {.name = "missile",
          .lifetime_s = figures.lifetime_s,
          .announced = true,
          .blast_radius_m = figures.blast_radius_m,
          .homing_radps = figures.turn_radps};
}

void launch_missile(const TrooperStep& now) {
  const SkirmishFigures::Missile& figures = now.rules.figures.missile;
  if (!now.uses(Ability::missile, now.input().missile, figures.interval_s)) return;
  now.step.fire(now.item,
                {now.rules.kind_of(Ordnance::missile), 0, now.eye(), now.aim() * figures.speed_mps, locked_enemy(now)});
}

}  // namespace fairshot::sim
