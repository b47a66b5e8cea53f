#include "skirmish/figures.hpp"

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

constexpr std::size_t max_fixtures = 256;

float read_interval_s(const Table& table) { return table.number("interval_s", 0.05, 60); }

ExplosiveFigures read_explosive(const Table& table) {
  return {read_interval_s(table), table.number("speed_mps", 1, 100), table.number("blast_radius_m", 0.1, 20),
          table.number("lifetime_s", 0.1, 10), table.whole("damage", 0, 10000)};
}

Vec3d read_ground_place(const Table& table, const InfantryMap& map) {
  return {table.number("x_m", -map.half_x_m, map.half_x_m), table.number("y_m", -map.half_y_m, map.half_y_m), 0};
}

std::vector<Pose> read_ground_poses(const Table& table, std::string_view key, const InfantryMap& map, int turn_deg) {
  std::vector<Pose> poses;
  for (const Table& each : table.tables(key, 0, max_fixtures)) {
    const int yaw_deg = each.whole("yaw_deg", -360, 360, 0);
    if (yaw_deg % turn_deg != 0) each.fail("yaw_deg", "must be a multiple of " + std::to_string(turn_deg));
    poses.push_back({read_ground_place(each, map), Quat::about(up_axis, radians(static_cast<float>(yaw_deg)))});
  }
  return poses;
}

}  // namespace

SkirmishFigures SkirmishFigures::read(const Table& table, const Catalogue& /*catalogue*/) {
  SkirmishFigures all;
  const Table body = table.table("body");
  all.body = {body.number("radius_m", 0.1, 1), body.number("air_acceleration_mps2", 0, 100),
              body.number("fastest_shove_mps", 1, 100), body.number("reach_m", 0.5, 5)};
  const Table jeep = table.table("jeep");
  all.jeep = {jeep.vector("half_size_m", 0.1, 3),       jeep.vector("driver_seat_m", -3, 3),
              jeep.vector("gunner_seat_m", -3, 3),      jeep.number("radius_m", 0.5, 3),
              jeep.number("climb_mps", 1, 30),          jeep.number("top_mps", 1, 25),
              jeep.number("acceleration_mps2", 1, 100), jeep.number("grip_mps2", 1, 100),
              jeep.number("turning_radius_m", 2, 50),   jeep.number("steer_s", 0.01, 5)};
  const Table lift = table.table("lift"), wait = lift.table("wait_s");
  const float least_wait_s = wait.number("min", 0, 60);
  all.lift = {lift.number("half_width_m", 0.5, 5), lift.number("speed_mps", 0.1, 10), least_wait_s,
              wait.number("max", least_wait_s, 60)};
  const Table ball = table.table("ball");
  all.ball = {ball.number("radius_m", 0.1, 2), ball.number("restitution", 0, 1), ball.number("rolling_mps2", 0, 50),
              ball.number("top_mps", 1, 30)};
  const Table grenade = table.table("grenade");
  all.grenade = {read_explosive(grenade), radians(grenade.number("loft_deg", 0, 45)),
                 grenade.number("restitution", 0, 1)};
  const Table missile = table.table("missile");
  all.missile = {read_explosive(missile), radians(missile.number("turn_deg_per_s", 1, 1000)),
                 missile.number("lock_range_m", 1, 500), radians(missile.number("lock_half_angle_deg", 0.1, 90))};
  const Table rocket = table.table("rocket");
  all.rocket = {read_explosive(rocket), rocket.number("jump_mps", 0, 15)};
  const Table melee = table.table("melee");
  all.melee = {read_interval_s(melee), melee.number("range_m", 0.5, 5), radians(melee.number("half_angle_deg", 1, 179)),
               melee.whole("damage", 0, 10000), melee.whole("victims", 1, 8)};
  const Table blink = table.table("blink");
  all.blink = {read_interval_s(blink), blink.number("distance_m", 0.5, 50)};
  const Table shield = table.table("shield");
  all.shield = {shield.number("ahead_m", 0.3, 1), shield.number("half_width_m", 0.1, 1)};
  const Table door = table.table("door");
  all.door = {door.vector("half_size_m", 0.02, 5), door.number("slide_s", 0.01, 10)};
  const Table barricade = table.table("barricade");
  all.barricade = {barricade.vector("half_size_m", 0.02, 5), barricade.whole("hit_points", 1, 100000),
                   barricade.number("rebuild_s", 0.1, 3600)};
  const Table wallbang = table.table("wallbang");
  all.wallbang = {wallbang.number("penetration_m", 0, 10), wallbang.number("damage_share", 0, 1),
                  wallbang.whole("victims", 1, 8)};
  return all;
}

SkirmishMap SkirmishMap::read(const Table& table, const Catalogue& catalogue) {
  constexpr int any_turn_deg = 1, right_angle_deg = 90;
  SkirmishMap map{InfantryMap::read(table, catalogue)};
  map.jeeps = read_ground_poses(table, "jeeps", map, any_turn_deg);
  map.balls = read_ground_poses(table, "balls", map, any_turn_deg);
  map.doors = read_ground_poses(table, "doors", map, right_angle_deg);
  map.barricades = read_ground_poses(table, "barricades", map, right_angle_deg);
  for (const Table& lift : table.tables("lifts", 0, max_fixtures)) {
    const LiftTrack track{read_ground_place(lift, map), lift.vector("travel_m", -50, 50)};
    const Vec3d top = track.bottom + Vec3d(track.travel_m);
    if (top.z <= 0 || std::abs(top.x) > map.half_x_m || std::abs(top.y) > map.half_y_m) {
      lift.fail("travel_m", "must end above the ground and inside the map");
    }
    map.lifts.push_back(track);
  }
  return map;
}

}  // namespace fairshot::sim
