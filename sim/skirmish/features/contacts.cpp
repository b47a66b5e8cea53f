#include "skirmish/features/contacts.hpp"

#include "rules/angles.hpp"
#include "skirmish/features/ball.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/jeep.hpp"

namespace fairshot::sim {
namespace {

/// The move that frees a trooper at `place` from where `other` will be at the end of this step, with `margin_m` to
/// spare.
Vec3d move_out_of(const TrooperStep& now, const EntityView& other, Vec3d place, float margin_m) {
  const SkirmishFigures& figures = now.rules.figures;
  const float radius_m = figures.body.radius_m + margin_m;
  const auto out_of_cylinder = [&](const auto& body, float body_radius_m, float height_m) {
    const Vec3d centre = body.position + Vec3d(body.velocity_mps * now.step.dt_s);
    const bool passes = place.z >= centre.z + height_m || centre.z >= place.z + now.rules.soldier.standing_m;
    return passes ? Vec3d{} : move_clear_of(centre, radius_m + body_radius_m, place);
  };
  switch (other.type) {
    case skirmish_type::trooper: {
      const auto& trooper = other.as<Trooper>();
      if (!now.rules.has(Feature::brawl) || !trooper.alive || trooper.parent) return {};
      return out_of_cylinder(trooper, figures.body.radius_m, now.rules.soldier.standing_m);
    }
    case skirmish_type::ball:
      return out_of_cylinder(other.as<Ball>(), figures.ball.radius_m - Ball::give_m, 2 * figures.ball.radius_m);
    case skirmish_type::jeep:
      return out_of_cylinder(other.as<Jeep>(), figures.jeep.radius_m, now.rules.soldier.standing_m);
    default: {
      const std::optional<Wall> wall = barrier_wall(now.rules, other);
      return wall ? wall->pushed_out(place, now.rules.soldier.torso_radius_m + margin_m) - place : Vec3d{};
    }
  }
}

bool is_free(const TrooperStep& now, std::span<const EntityView> others, Vec3d place) {
  constexpr double tolerated_m = 0.05;
  const auto overlaps = [&](const EntityView& other) {
    return length(move_out_of(now, other, place, 0)) > tolerated_m;
  };
  return std::ranges::none_of(others, overlaps) &&
         length(level(now.rules.map.standing_room(place, now.rules.soldier.torso_radius_m) - place)) <= tolerated_m;
}

/// A place near the trooper's at which it overlaps nothing, if there is one.
Vec3d free_place(const TrooperStep& now, std::span<const EntityView> others) {
  // Each pass can push it into something that an earlier one freed it from.
  constexpr int passes = 6;
  const Vec3d start = now.self.position;
  Vec3d place = start;
  for (int pass = 0; pass < passes; ++pass) {
    const Vec3d was = place;
    for (const EntityView& other : others) place += move_out_of(now, other, place, 0);
    if (place == was) break;
  }
  if (place == start || is_free(now, others, place)) return place;
  // It is wedged, and slips out sideways. The furthest ring is too near to lie beyond a door.
  constexpr int rings = 12, bearings = 16;
  constexpr double ring_m = 0.05;
  for (int ring = 1; ring <= rings; ++ring) {
    for (int bearing = 0; bearing < bearings; ++bearing) {
      const Vec3d direction(direction_of({0, 2 * pi * static_cast<float>(bearing) / bearings}));
      if (const Vec3d beside = start + direction * (ring * ring_m); is_free(now, others, beside)) return beside;
    }
  }
  return place;
}

/// Gives up the part of this step's run that went against `normal`.
void stop_against(const TrooperStep& now, Vec3f normal) {
  now.self.velocity_mps -= normal * std::min(dot(now.self.velocity_mps, normal), 0.0F);
}

void shift_among_walls(const TrooperStep& now, Vec3d shift) {
  Vec3d& position = now.self.position;
  position = now.rules.map.standing_room(position + shift, now.rules.soldier.torso_radius_m) + Vec3d{0, 0, position.z};
}

/// A touch lasts until the two are clearly apart, so that a long shove is one bump.
void report_bump(const TrooperStep& now, std::span<const EntityView> others, Vec3d unhindered) {
  constexpr float touch_m = Ball::give_m, apart_m = 0.3F;
  EntityId touching;
  for (const EntityView& other : others) {
    const bool touched = other.id == now.self.touching;
    if (move_out_of(now, other, unhindered, touched ? apart_m : touch_m) == Vec3d{}) continue;
    if (touched) return;
    touching = other.id;
  }
  now.self.touching = touching;
  if (touching) now.step.emit(now.item, {skirmish_effect::bumped, touching});
}

}  // namespace

Vec3d move_clear_of(Vec3d centre, double distance_m, Vec3d place) {
  const Vec3d away = level(place - centre);
  const double gap_m = length(away);
  if (gap_m >= distance_m) return {};
  return (gap_m > 0 ? away / gap_m : Vec3d{1, 0, 0}) * (distance_m - gap_m);
}

void resolve_contacts(const TrooperStep& now) {
  const SkirmishRules& rules = now.rules;
  Trooper& self = now.self;
  if (now.is_extrapolated()) {
    if (self.contact_normal == Vec3f{}) return;
    const Vec3d normal(normalised(self.contact_normal));
    shift_among_walls(now, normal * std::max(dot(now.before.position - self.position, normal), 0.0));
    return stop_against(now, Vec3f(normal));
  }
  if (!(rules.has(Feature::brawl) || rules.has(Feature::ball) || rules.has(Feature::jeep) || rules.has(Feature::doors)))
    return;

  const auto others = now.step.neighbours(now.item, rules.figures.body.radius_m + 1);
  const Vec3d place = free_place(now, others);
  report_bump(now, others, self.position);

  const Vec3d shift = place - self.position;
  self.contact_normal = Vec3f(normalised(shift));
  if (shift == Vec3d{}) return;
  // In strides shorter than its radius, so that no shove puts it through a thin wall.
  const double shift_m = std::min<double>(length(shift), rules.figures.body.fastest_shove_mps * now.step.dt_s);
  const int strides = 1 + static_cast<int>(shift_m / rules.soldier.torso_radius_m);
  for (int stride = 0; stride < strides; ++stride) shift_among_walls(now, normalised(shift) * (shift_m / strides));
  stop_against(now, self.contact_normal);
}

}  // namespace fairshot::sim
