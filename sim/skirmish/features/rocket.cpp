#include "skirmish/features/rocket.hpp"

#include "skirmish/features/barriers.hpp"

namespace fairshot::sim {
namespace {

/// The share of this step's flight before the first trooper, door or barricade.
double share_before_entities(const SkirmishRules& rules, Step& step, const StepItem& item, Vec3d to) {
  const auto& rocket = item.as<Rocket>();
  double share = 1;
  for (const EntityView& other : step.neighbours(item, static_cast<float>(length(to - rocket.position)))) {
    std::optional<Wall> box = barrier_wall(rules, other);
    if (other.type == skirmish_type::trooper && other.id != rocket.shooter && other.as<Trooper>().alive) {
      const double width_m = 2 * rules.figures.body.radius_m, height_m = rules.soldier.standing_m;
      box = Wall::around(other.as<Trooper>().position + Vec3d{0, 0, height_m / 2}, {width_m, width_m, height_m});
    }
    if (box) share = std::min(share, box->cast(rocket.position, to));
  }
  return share;
}

void throw_shooter(const SkirmishRules& rules, Step& step, const StepItem& item) {
  const auto& rocket = item.as<Rocket>();
  const std::optional<EntityView> shooter = step.find(item, rocket.shooter);
  if (!shooter || !shooter->as<Trooper>().alive || shooter->as<Trooper>().parent) return;
  const auto& trooper = shooter->as<Trooper>();
  const Vec3d eye = eye_of(trooper, rules.soldier);
  const double nearness = 1 - length(trooper.position - rocket.position) / rules.figures.rocket.blast_radius_m;
  if (nearness <= 0 || rules.map.cast(rocket.position, eye) < 1) return;
  step.push(item, shooter->id, Vec3f(normalised(eye - rocket.position) * (nearness * rules.figures.rocket.jump_mps)));
}

}  // namespace

EntityType rocket_type(const SkirmishRules& rules) {
  EntityType type = entity_type<Rocket>(
      "rocket", {rules.position_field(&Rocket::position), rules.velocity_field(&Rocket::velocity_mps),
                 field("shooter", &Rocket::shooter).only_for(Audience::owner),
                 field("flown", &Rocket::flown_s).snapped().only_for(Audience::owner)});
  type.spawned_by_steps = true;
  return type;
}

RoundKind rocket_blast_kind(const SkirmishRules& rules) {
  return {.name = "rocket", .lifetime_s = 0, .blast_radius_m = rules.figures.rocket.blast_radius_m};
}

void launch_rocket(const TrooperStep& now) {
  const SkirmishFigures::Rocket& figures = now.rules.figures.rocket;
  if (!now.uses(Ability::rocket, now.input().rocket, figures.interval_s)) return;
  const Rocket rocket{now.eye(), now.aim() * figures.speed_mps, now.item.id};
  now.step.spawn(now.item, skirmish_type::rocket, &rocket);
  now.step.emit(now.item, {skirmish_effect::launched});
}

void step_rocket(const SkirmishRules& rules, Step& step, const StepItem& item) {
  // It bursts just short of what it meets, so that the blast does not start inside a wall.
  constexpr double stand_off_m = 0.02;
  auto& rocket = item.as<Rocket>();
  const Vec3d path(rocket.velocity_mps * step.dt_s), to = rocket.position + path;
  const double share =
      std::min<double>(rules.map.cast(rocket.position, to), share_before_entities(rules, step, item, to));
  rocket.position += share < 1 ? normalised(path) * std::max(share * length(path) - stand_off_m, 0.0) : path;
  rocket.flown_s += step.dt_s;
  if (share >= 1 && rocket.flown_s < rules.figures.rocket.lifetime_s) return;
  // An extrapolated rocket cannot remove itself, so it waits here for the server's word.
  rocket.velocity_mps = {};
  rocket.flown_s = rules.figures.rocket.lifetime_s;
  step.fire(item, {rules.kind_of(Ordnance::rocket_blast), 0, rocket.position});
  throw_shooter(rules, step, item);
  step.remove(item);
}

}  // namespace fairshot::sim
