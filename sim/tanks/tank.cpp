#include "tanks/tank.hpp"

#include <algorithm>

#include "ballistics/atmosphere.hpp"
#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

constexpr double lever_step = 1.0 / 15;

float toward(float value, float wanted, float most) { return value + std::clamp(wanted - value, -most, most); }

float within_half_turn(float angle_rad) { return angle_rad - 2 * pi * std::floor(angle_rad / (2 * pi) + 0.5F); }

/// A tank's orientation is this level turn, and then the least tilt that lays it on the ground.
Quat heading_of(const Tank& tank) { return normalised(Quat{0, 0, tank.orientation.z, tank.orientation.w}); }

/// A hull collides as three upright cylinders in a row, as wide as itself.
std::array<Vec3d, 3> bumpers(const Tank& tank, Vec3f ahead, const DriveFigures& figures) {
  const Vec3d offset(ahead * (figures.half_length_m - figures.half_width_m));
  return {tank.position + offset, tank.position, tank.position - offset};
}

Vec3d out_of_walls(const Tank& tank, Vec3f ahead, const DriveFigures& figures, const Walls& walls) {
  Vec3d shift;
  if (walls.pushed_out(tank.position, figures.half_length_m) == tank.position) return shift;
  for (const Vec3d bumper : bumpers(tank, ahead, figures)) {
    const Vec3d shifted = bumper + shift;
    shift += walls.pushed_out(shifted, figures.half_width_m) - shifted;
  }
  return shift;
}

float next_speed_mps(float speed_mps, float wanted_mps, float climb, float power, const DriveFigures& figures,
                     float dt_s) {
  if (wanted_mps * speed_mps < 0 || std::abs(wanted_mps) <= std::abs(speed_mps)) {
    return toward(speed_mps, wanted_mps * speed_mps < 0 ? 0 : wanted_mps, figures.braking_mps2 * dt_s);
  }
  const float pull_mps2 =
      std::min(figures.traction_mps2, power * figures.power_w_per_kg / std::max(std::abs(speed_mps), 0.1F));
  const float way = std::copysign(1.0F, wanted_mps);
  const float gained_mps = (pull_mps2 - figures.rolling_mps2 - way * climb * gravity_mps2) * dt_s;
  return way * std::clamp(std::abs(speed_mps) + gained_mps, 0.0F, std::abs(wanted_mps));
}

}  // namespace

Record tank_input_record() {
  using I = TankInput;
  return record<I>({
      field("drive", &I::drive).range(-1, 1).precision(lever_step),
      field("steer", &I::steer).range(-1, 1).precision(lever_step),
      field("aim", &I::aim).range(-1, 1).precision(1.0 / 8192),
      field("load", &I::load).range(0, max_loads - 1),
      field("coaxial", &I::coaxial),
      field("fire", &I::fire).as(Role::action),
      field("tank extinguish", &I::extinguish).as(Role::action),
      field("tank respawn", &I::respawn).as(Role::action),
  });
}

EntityType tank_entity_type(const TankType& type) {
  using T = Tank;
  const Layout& layout = *type.layout;
  EntityType described = entity_type<T>(
      type.name,
      with_vehicle_fields({
          field("position", &T::position).as(Role::position).range(-tank_range_m, tank_range_m).precision(1.0 / 512),
          field("orientation", &T::orientation).as(Role::orientation).precision(1.0 / 4096),
          field("velocity", &T::velocity_mps).as(Role::velocity).range(-64, 64).precision(1.0 / 64),
          field("turn", &T::turn_radps).range(-4, 4).precision(1.0 / 256),
          field("turret", &T::turret_rad).angle(),
          field("gun", &T::gun_rad).range(-1.6, 1.6),
          field("drive", &T::drive).range(-1, 1).precision(lever_step).snapped(),
          field("steer", &T::steer).range(-1, 1).precision(lever_step).snapped(),
          field("aim", &T::aim).range(-1, 1).precision(1.0 / 512).snapped(),
          field("reload", &T::reload_s).range(0, 2000).snapped().only_for(Audience::owner),
          field("loaded", &T::loaded).range(0, max_loads - 1).only_for(Audience::owner),
      }),
      layout.hull);
  // No turn takes a part further than the way to it through the pivots.
  for (std::size_t i = 0; i < layout.hull.size(); ++i) {
    const Mount mount = layout.skins[i].mount;
    const Vec3f turret = mount == Mount::body ? Vec3f{} : layout.turret_pivot_m;
    const Vec3f gun = mount == Mount::gun ? layout.gun_pivot_m : turret;
    const Part& part = layout.hull[i];
    const float reach_m = length(turret) + length(gun - turret) + length(part.centre - gun) + part.radius_m();
    described.articulated_radius_m = std::max(described.articulated_radius_m, reach_m);
  }
  return described;
}

void hold_controls(Tank& tank, const TankInput& input) {
  tank.drive = input.drive;
  tank.steer = input.steer;
  tank.aim = input.aim;
}

void settle_tank(Tank& tank, Quat heading, const DriveFigures& figures, const Terrain& terrain) {
  const Vec3d ahead(rotate(heading, forward_axis)), left{-ahead.y, ahead.x, 0};
  const auto height_m = [&](Vec3d offset) { return terrain.height_m(tank.position + offset); };
  const double long_m = figures.half_length_m, wide_m = figures.half_width_m;
  const double front_m = height_m(ahead * long_m), back_m = height_m(ahead * -long_m);
  const double left_m = height_m(left * wide_m), right_m = height_m(left * -wide_m);
  tank.position.z = (front_m + back_m + left_m + right_m) / 4;
  const Vec3f uphill(ahead * ((front_m - back_m) / (2 * long_m)) + left * ((left_m - right_m) / (2 * wide_m)));
  tank.orientation = normalised(Quat{uphill.y, -uphill.x, 0, 1 + length(uphill + up_axis)}) * heading;
}

void drive_tank(Tank& tank, const DriveFigures& figures, const Terrain& terrain, float dt_s) {
  const float power = tank.damage.fitness(Tank::power);
  const float left = tank.damage.fitness(Tank::left_track), right = tank.damage.fitness(Tank::right_track);
  // A worn track slows the tank and drags it to that side. With one broken, it can only shuffle round.
  const float rolls = power > 0 && std::min(left, right) > 0 ? (1 + std::min(left, right)) / 2 : 0;
  const float steers = power > 0 ? (left + right) / 2 : 0;

  const Vec3f nose = rotate(tank.orientation, forward_axis);
  const float wanted_mps = rolls * tank.drive * (tank.drive > 0 ? figures.top_speed_mps : figures.reverse_speed_mps);
  const float before_mps = dot(tank.velocity_mps, nose);
  const float speed_mps = next_speed_mps(before_mps, wanted_mps, nose.z, power, figures, dt_s);
  const float drag = 0.3F * (right - left) * speed_mps / figures.top_speed_mps;
  tank.turn_radps =
      toward(tank.turn_radps, (steers * tank.steer + drag) * figures.turn_radps, figures.turn_radps2 * dt_s);

  const Quat heading = turned(heading_of(tank), up_axis * tank.turn_radps, dt_s);
  const Vec3f ahead = rotate(heading, forward_axis);
  tank.position += Vec3d(nose * ((before_mps + speed_mps) / 2 * dt_s));
  const Vec3d shift = out_of_walls(tank, ahead, figures, terrain.walls());
  tank.position += shift;
  settle_tank(tank, heading, figures, terrain);
  // A wall takes the part of the speed that runs into it.
  const float into_wall = std::max(-dot(Vec3f(normalised(shift)), ahead) * std::copysign(1.0F, speed_mps), 0.0F);
  tank.velocity_mps = rotate(tank.orientation, forward_axis) * (speed_mps * (1 - into_wall * into_wall));
}

void lay_gun(Tank& tank, const TurretFigures& figures, float dt_s) {
  if (tank.aim == Vec3f{}) return;
  const Vec3f aim = rotate(inverse(tank.orientation), normalised(tank.aim));
  // Without its drive, a turret is cranked by hand.
  const float laying_s = dt_s * (0.2F + 0.8F * tank.damage.fitness(Tank::traverse));
  const float off_rad = within_half_turn(std::atan2(aim.y, aim.x) - tank.turret_rad);
  tank.turret_rad = within_half_turn(tank.turret_rad + toward(0, off_rad, figures.traverse_radps * laying_s));
  const float wanted_rad =
      std::clamp(std::asin(std::clamp(aim.z, -1.0F, 1.0F)), figures.lowest_rad, figures.highest_rad);
  tank.gun_rad = toward(tank.gun_rad, wanted_rad, figures.elevation_radps * laying_s);
}

bool collide(Tank& a, const DriveFigures& a_figures, Tank& b, const DriveFigures& b_figures) {
  Vec3f apart;  // From b to a.
  float deepest_m = 0;
  for (const Vec3d on_a : bumpers(a, rotate(heading_of(a), forward_axis), a_figures)) {
    for (const Vec3d on_b : bumpers(b, rotate(heading_of(b), forward_axis), b_figures)) {
      const Vec3f gap(Vec3d{on_a.x - on_b.x, on_a.y - on_b.y, 0});
      const float depth_m = a_figures.half_width_m + b_figures.half_width_m - length(gap);
      if (depth_m > deepest_m) deepest_m = depth_m, apart = gap == Vec3f{} ? left_axis : normalised(gap);
    }
  }
  if (deepest_m == 0) return false;
  const Vec3d shift(apart * (deepest_m / 2));
  const Vec3f kick_mps = apart * (std::max(dot(b.velocity_mps - a.velocity_mps, apart), 0.0F) / 2);
  a.position += shift;
  b.position -= shift;
  a.velocity_mps += kick_mps;
  b.velocity_mps -= kick_mps;
  return true;
}

Pose barrel_pose(const Tank& tank, const Layout& layout, Vec3f point_m) {
  const Pose mount = layout.mount_pose(Mount::gun, tank.turret_rad, tank.gun_rad);
  return {tank.pose().to_world(Vec3f(mount.to_world(point_m))), tank.orientation * mount.orientation};
}

}  // namespace fairshot::sim
