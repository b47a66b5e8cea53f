#include <algorithm>

#include "entities.hpp"
#include "skeleton.hpp"

namespace warehouse {

using namespace fairshot;

namespace {

constexpr float grip_mps2 = 20, crouch_per_s = 5, stride_m = 2.6F, reload_s = 0.1F, spread_rad = 0.004F;

template <typename State>
Field position_field() {
  return field("position", &State::position).as(Role::position).range(-32, 32).precision(1.0 / 512);
}

template <typename State>
Field velocity_field() {
  return field("velocity", &State::velocity_mps).as(Role::velocity).range(-64, 64).precision(1.0 / 64);
}

template <typename Holder>
std::vector<Field> with_controls(std::vector<Field> fields, double aim_precision_rad) {
  fields.push_back(field("wish", &Holder::wish).range(-1, 1).precision(1.0 / 32).snapped());
  fields.push_back(field("yaw", &Holder::yaw_rad).angle().precision(aim_precision_rad));
  fields.push_back(field("pitch", &Holder::pitch_rad).range(-1.5, 1.5).precision(aim_precision_rad));
  return fields;
}

/// Keeps a robot out of the walls and pillars. Its owner can predict these contacts, so they are not left to Bullet.
void keep_in_the_open(Robot& robot) {
  const auto push = [&](Vec3d by) {
    const Vec3f normal(normalised(by));
    robot.position += by;
    robot.velocity_mps -= normal * std::min(0.0F, dot(robot.velocity_mps, normal));
  };
  const auto beyond = [](Vec3d point, double half_m) {
    return Vec3d{point.x - std::clamp(point.x, -half_m, half_m), point.y - std::clamp(point.y, -half_m, half_m), 0};
  };
  push(-beyond(robot.position, hall_half_m - robot_radius_m));
  for (const Vec3d& pillar : pillars) {
    const Vec3d gap = beyond(robot.position - pillar, pillar_half_m);
    if (length(gap) < robot_radius_m) push(normalised(gap) * (robot_radius_m - length(gap)));
  }
}

void fire(Step& step, const StepItem& item) {
  auto& robot = item.as<Robot>();
  // The same numbers on both sides, and in every replay.
  Random random = step.random(item, 0);
  const auto stray = [&] { return static_cast<float>(random.normal()) * spread_rad; };
  const Vec3f direction = rotate(robot.gaze(), Vec3f{1, stray(), stray()});
  step.fire(item, {.origin = muzzle(robot), .velocity_mps = direction * bolt_mps});
  robot.reload_ticks = static_cast<std::uint8_t>(std::lround(reload_s / step.dt_s));
}

}  // namespace

Description describe() {
  EntityType robot = entity_type<Robot>(
      "robot",
      with_controls<Robot>(
          {position_field<Robot>(), velocity_field<Robot>(), field("wants_crouch", &Robot::wants_crouch),
           field("alive", &Robot::alive).as(Role::alive),
           field("reload_ticks", &Robot::reload_ticks).only_for(Audience::owner), field("team", &Robot::team),
           field("stride", &Robot::stride_rad).angle().precision(1.0 / 64),
           field("crouch", &Robot::crouch).range(0, 1).precision(1.0 / 64),
           field("health", &Robot::health).range(0, full_health).counted()},
          1.0 / 256),
      hull_at_rest());
  robot.articulated_radius_m = skeleton_radius_m;

  const EntityType crate = entity_type<Crate>(
      "crate",
      {position_field<Crate>(), field("orientation", &Crate::orientation).as(Role::orientation).precision(1.0 / 1024),
       velocity_field<Crate>(),
       field("spin", &Crate::spin_radps).as(Role::angular_velocity).range(-128, 128).precision(1.0 / 32)},
      {Part::box(0, {}, {crate_half_m, crate_half_m, crate_half_m})});

  return {.name = "warehouse",
          .input = record<Controls>(with_controls<Controls>(
              {field("crouch", &Controls::crouch), field("trigger", &Controls::trigger)}, 1.0 / 4096)),
          .types = {robot, crate},
          .rounds = {{.name = "bolt", .lifetime_s = 0.4F}}};
}

Vec3d muzzle(const Robot& robot) { return robot.position + Vec3d(up * (1.45F - 0.35F * robot.crouch)); }

void step_robot(Step& step, const StepItem& item) {
  auto& robot = item.as<Robot>();
  if (!robot.alive) return;
  if (robot.reload_ticks > 0) --robot.reload_ticks;
  // There is no input when somebody else's robot is extrapolated.
  if (const auto* controls = item.input_as<Controls>()) {
    robot.wish = {controls->wish.x, controls->wish.y, 0};
    robot.yaw_rad = controls->yaw_rad;
    robot.pitch_rad = controls->pitch_rad;
    robot.wants_crouch = controls->crouch;
    if (controls->trigger && robot.reload_ticks == 0) fire(step, item);
  }
  robot.crouch = std::clamp(robot.crouch + (robot.wants_crouch ? 1 : -1) * crouch_per_s * step.dt_s, 0.0F, 1.0F);

  const Vec3f wanted_mps = robot.wish * (run_mps * (1 - 0.3F * robot.crouch) / std::max(1.0F, length(robot.wish)));
  const Vec3f change_mps = wanted_mps - robot.velocity_mps;
  robot.velocity_mps += normalised(change_mps) * std::min(length(change_mps), grip_mps2 * step.dt_s);
  robot.position += Vec3d(robot.velocity_mps * step.dt_s);
  keep_in_the_open(robot);
  robot.stride_rad =
      std::remainder(robot.stride_rad + 2 * pi * length(robot.velocity_mps) * step.dt_s / stride_m, 2 * pi);
}

}  // namespace warehouse
