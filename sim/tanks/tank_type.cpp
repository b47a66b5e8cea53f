#include "tanks/tank_type.hpp"

#include <algorithm>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

DriveFigures read_drive(const Table& table) {
  DriveFigures drive;
  drive.power_w_per_kg = 1000 * table.number("power_kw", 1, 5000) / table.number("mass_kg", 500, 200000);
  drive.top_speed_mps = table.number("top_speed_mps", 1, 30);
  drive.reverse_speed_mps = table.number("reverse_speed_mps", 0, 30);
  drive.traction_mps2 = table.number("traction_mps2", 0.5, 10);
  drive.braking_mps2 = table.number("braking_mps2", 0.5, 10);
  drive.rolling_mps2 = table.number("rolling_mps2", 0, drive.traction_mps2);
  drive.turn_radps = radians(table.number("turn_degps", 1, 90));
  drive.turn_radps2 = radians(table.number("turn_degps2", 1, 1000));
  const float width_m = table.number("width_m", 1, 10);
  drive.half_width_m = width_m / 2;
  drive.half_length_m = table.number("length_m", width_m, 2.5 * width_m) / 2;
  return drive;
}

MountedGun read_mounted_gun(const Table& table, const Catalogue& catalogue) {
  return {&catalogue.named_by<Gun>(table, "gun"), table.vector("muzzle_m", -20, 20)};
}

}  // namespace

TankType TankType::read(const Table& table, const Catalogue& catalogue) {
  TankType type;
  type.layout = &catalogue.named_by<Layout>(table, "layout");
  type.drive = read_drive(table.table("drive"));
  const Table turret = table.table("turret"), main = table.table("main");
  type.turret = {radians(turret.number("traverse_degps", 0.1, 180)),
                 radians(turret.number("elevation_degps", 0.1, 180)), radians(turret.number("lowest_deg", -30, 0)),
                 radians(turret.number("highest_deg", 0, 85))};
  type.main = read_mounted_gun(main, catalogue);
  type.loads = {type.main.gun->round};
  for (const Table& load : main.tables("other_loads", 0, max_loads - 1)) {
    const Round* round = &catalogue.named_by<Round>(load, "round");
    if (std::count(type.loads.begin(), type.loads.end(), round) > 0) load.fail("round", "is already one of the loads");
    type.loads.push_back(round);
  }
  const Table coaxial = table.table("coaxial");
  type.coaxial = read_mounted_gun(coaxial, catalogue);
  if (type.coaxial.gun->rounds_per_minute < 1) coaxial.fail("gun", "must fire at least one round a minute");
  return type;
}

}  // namespace fairshot::sim
