#include "infantry/figures.hpp"

#include <algorithm>

#include "rules/angles.hpp"
#include "weapons/round.hpp"

namespace fairshot::sim {

SoldierFigures SoldierFigures::read(const Table& table, const Catalogue& /*catalogue*/) {
  SoldierFigures soldier;
  soldier.hit_points = table.whole("hit_points", 1, 10000);
  soldier.standing_m = table.number("standing_m", 1, 3);
  soldier.crouched_m = table.number("crouched_m", 0.7, soldier.standing_m);
  soldier.crouch_s = table.number("crouch_s", 0.01, 5);
  soldier.head_radius_m = table.number("head_radius_m", 0.05, 0.25);
  soldier.torso_radius_m = table.number("torso_radius_m", 0.05, 0.5);
  soldier.legs_radius_m = table.number("legs_radius_m", 0.05, soldier.torso_radius_m);
  soldier.run_mps = table.number("run_mps", 0.1, 30);
  soldier.acceleration_mps2 = table.number("acceleration_mps2", 1, 10000);
  soldier.crouched_speed_share = table.number("crouched_speed_share", 0, 1);
  soldier.sights_speed_share = table.number("sights_speed_share", 0, 1);
  return soldier;
}

std::array<Part, 3> SoldierFigures::hull(float crouch) const {
  const auto upright = [](SoldierPart id, float bottom_m, float top_m, float radius_m) {
    constexpr float sine = std::numbers::sqrt2_v<float> / 2;
    return Part::capsule(id, {0, 0, (bottom_m + top_m) / 2}, std::max((top_m - bottom_m) / 2 - radius_m, 0.01F),
                         radius_m, {0, sine, 0, sine});
  };
  // The shapes overlap, so that no round slips through at the neck or the waist.
  const float eye_m = eye_height_m(crouch);
  return {Part::sphere(soldier_head, {0, 0, eye_m}, head_radius_m),
          upright(soldier_torso, 0.45F * eye_m, eye_m - head_radius_m / 2, torso_radius_m),
          upright(soldier_legs, 0, 0.45F * eye_m + torso_radius_m, legs_radius_m)};
}

InfantryWeapon InfantryWeapon::read(const Table& table, const Catalogue& /*catalogue*/) {
  InfantryWeapon weapon;
  if (table.has("hitscan") == table.has("projectile")) {
    table.fail("hitscan", "or projectile must be given, and not both");
  }
  if (table.has("hitscan")) {
    weapon.round.instant_range_m = table.table("hitscan").number("range_m", 1, 5000);
  } else {
    const Table projectile = table.table("projectile");
    weapon.muzzle_speed_mps = projectile.number("muzzle_speed_mps", min_muzzle_speed_mps, max_muzzle_speed_mps);
    weapon.drag = {static_cast<DragModel>(projectile.choice("drag", drag_model_names)),
                   projectile.number("bc_lb_per_in2", Drag::min_bc, Drag::max_bc)};
    weapon.round.lifetime_s = projectile.number("lifetime_s", 0.05, 10);
    weapon.round.announced = projectile.flag("announced", false);
  }
  weapon.automatic = table.flag("automatic", false);
  weapon.interval_s = 60 / table.number("rounds_per_minute", 10, 6000);
  weapon.magazine = table.whole("magazine", 1, 255);
  weapon.reload_s = table.number("reload_s", 0, 30);
  const Table damage = table.table("damage");
  weapon.damage = {damage.whole("head", 0, 10000), damage.whole("torso", 0, 10000), damage.whole("legs", 0, 10000)};
  // Fire has stopped when the next round is clearly overdue. Single shots are a burst only if they are tapped quickly.
  const float overdue_s = 1.5F * weapon.interval_s;
  weapon.recoil = RecoilFigures::read(table, weapon.automatic ? overdue_s : std::min(overdue_s, 0.25F));
  return weapon;
}

InfantryMap InfantryMap::read(const Table& table, const Catalogue& /*catalogue*/) {
  InfantryMap map;
  map.half_x_m = table.number("length_m", 4, 2000) / 2;
  map.half_y_m = table.number("width_m", 4, 2000) / 2;
  map.start_radius_m = table.number("start_radius_m", 1, std::min(map.half_x_m, map.half_y_m));
  std::vector<Wall> walls;
  for (const Table& wall : table.tables("walls", 0, 1000)) {
    const Vec3d size_m(wall.vector("size_m", 0.05, 2000));
    const Vec3d centre{wall.number("x_m", -map.half_x_m, map.half_x_m), wall.number("y_m", -map.half_y_m, map.half_y_m),
                       size_m.z / 2};
    walls.push_back(Wall::around(centre, size_m));
  }
  map.walls = Walls(std::move(walls));
  return map;
}

float InfantryMap::cast(Vec3d from, Vec3d to) const {
  if (from.z < 0) return 0;
  return std::min(walls.cast(from, to), to.z < 0 ? static_cast<float>(from.z / (from.z - to.z)) : 1);
}

Vec3d InfantryMap::standing_room(Vec3d position, double radius_m) const {
  const auto inside = [&](Vec3d place) {
    return Vec3d{std::clamp(place.x, radius_m - half_x_m, half_x_m - radius_m),
                 std::clamp(place.y, radius_m - half_y_m, half_y_m - radius_m), 0};
  };
  return inside(walls.pushed_out(inside(position), radius_m));
}

}  // namespace fairshot::sim
