#include "tanks/tank_model.hpp"

namespace fairshot::sim {

TankModel::TankModel(Battle& battle, const TankType& type, double start_radius_m)
    : battle_(battle),
      type_(type),
      start_radius_m_(start_radius_m),
      coaxial_kind_(battle.add_round(type.name + "/" + type.coaxial.gun->name, *type.coaxial.gun->round, false)) {
  for (const Round* load : type.loads) {
    battle.add_round(type.name + "/" + type.main.gun->name + "/" + load->name, *load, true);
  }
}

void TankModel::step(Step& step, std::span<const StepItem> items) const {
  for (const StepItem& item : items) {
    auto& tank = item.as<Tank>();
    const TanksInput* input = tank.alive ? item.input_as<TanksInput>() : nullptr;
    const Tank before = tank;
    if (input != nullptr) hold_controls(tank, input->tank);
    if (!tank.alive) hold_controls(tank, {});
    drive_tank(tank, type_.drive, battle_.terrain(), step.dt_s);
    lay_gun(tank, type_.turret, step.dt_s);
    if (input != nullptr) work_guns(before, input->tank, item, step);
  }
}

void TankModel::work_guns(const Tank& before, const TankInput& input, const StepItem& item, Step& step) const {
  auto& tank = item.as<Tank>();
  // The shell comes first, so that its key does not depend on the machine gun.
  if (tank.reload_s > 0) {
    tank.reload_s = std::max(tank.reload_s - step.dt_s, 0.0F);
    tank.loaded = input.load < type_.loads.size() ? input.load : 0;
  } else if (input.fire > 0 && tank.damage.fitness(Tank::main_gun) > 0) {
    const auto kind = static_cast<RoundKindId>(coaxial_kind_ + 1 + tank.loaded % type_.loads.size());
    step.fire(item, shot(type_.main, kind, before, tank, item.press_fraction, step.random(item, Random::key("shell"))));
    tank.reload_s = 60 / type_.main.gun->rounds_per_minute * (2 - tank.damage.fitness(Tank::loading));
  }
  if (!input.coaxial || item.guessed) return;
  const FiringSchedule schedule(step, std::llround(type_.coaxial.gun->rounds_per_minute));
  for (int index = 0; index < schedule.count(); ++index) {
    step.fire(item,
              shot(type_.coaxial, coaxial_kind_, before, tank, schedule.fraction(index), step.random(item, index)));
  }
}

Shot TankModel::shot(const MountedGun& mounted, RoundKindId kind, const Tank& before, const Tank& after, float fraction,
                     Random random) const {
  const Pose muzzle =
      lerp(barrel_pose(before, layout(), mounted.muzzle_m), barrel_pose(after, layout(), mounted.muzzle_m), fraction);
  // A barrel can poke through a wall, but its round may not start beyond it.
  const Vec3d breech = barrel_pose(after, layout(), layout().gun_pivot_m).position;
  const double clear = battle_.terrain().cast(breech, muzzle.position);
  const Vec3f direction = rotate(muzzle.orientation, mounted.gun->dispersion.draw(random));
  return {kind, fraction, clear < 1 ? lerp(breech, muzzle.position, 0.9 * clear) : muzzle.position,
          lerp(before.velocity_mps, after.velocity_mps, fraction) + direction * battle_.round(kind).muzzle_speed_mps};
}

void TankModel::pose_hull(const Vehicle& vehicle, std::span<Part> parts) const {
  const auto& tank = static_cast<const Tank&>(vehicle);
  layout().pose_hull(tank.turret_rad, tank.gun_rad, parts);
}

Requests TankModel::requests(const void* input) const {
  const TankInput& controls = static_cast<const TanksInput*>(input)->tank;
  return {controls.respawn > 0, controls.extinguish > 0};
}

Fitness TankModel::fitness(const ModulePoints& health) const {
  using enum ModuleRole;
  const auto of = [&](ModuleRole role) { return efficiency(layout(), health, role); };
  // Another of the crew stands in for one who is dead, half as well.
  const auto crewed = [&](ModuleRole role) { return of(role) > 0 ? 1 : 0.5F; };
  return {std::min(of(engine), of(transmission)) * crewed(driver),
          of(left_track),
          of(right_track),
          of(turret_drive) * crewed(gunner),
          of(gun),
          crewed(loader)};
}

void TankModel::launch(Vehicle& vehicle, const PlayerStart& player, Vec3f bearing) const {
  constexpr double spacing_m = 15;
  constexpr float first_load_s = 2;
  auto& tank = static_cast<Tank&>(vehicle) = {};
  const double radius_m = std::max(start_radius_m_, player.expected * spacing_m / (2 * pi));
  tank.position = player.spawn.value_or(Vec3d(bearing) * radius_m);
  tank.reload_s = first_load_s;
  const Quat heading = facing(Vec3f(Vec3d{-tank.position.x, -tank.position.y, 0}));
  tank.position = battle_.terrain().walls().pushed_out(tank.position, type_.drive.half_length_m);
  settle_tank(tank, heading, type_.drive, battle_.terrain());
}

}  // namespace fairshot::sim
