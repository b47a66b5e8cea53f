#include "dogfight/airframe.hpp"

#include "ballistics/firing_table.hpp"
#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

FlightFigures read_flight(const Table& table) {
  constexpr float span_efficiency = 0.85F;
  FlightFigures flight;
  flight.mass_kg = table.number("mass_kg", 300, 100000);
  flight.wing_area_m2 = table.number("wing_area_m2", 2, 500);
  if (flight.mass_kg < 30 * flight.wing_area_m2) table.fail("wing_area_m2", "must carry at least 30 kg a square metre");
  const float span_m = table.number("span_m", 2, 80);
  flight.induced_drag = flight.wing_area_m2 / (pi * span_efficiency * span_m * span_m);
  flight.thrust_power_w = 1000 * table.number("thrust_power_kw", 0, 50000);
  flight.static_thrust_n = table.number("static_thrust_n", 0, 20 * flight.mass_kg);
  flight.zero_lift_drag = table.number("zero_lift_drag", 0.005, 0.2);
  flight.lift_slope_per_rad = table.number("lift_slope_per_rad", 2, 6.3);
  flight.stall_lift = table.number("stall_lift", 0.5, 0.4 * flight.lift_slope_per_rad);
  flight.flap_lift = table.number("flap_lift", 0, 1.5);
  flight.flap_drag = table.number("flap_drag", 0, 0.3);
  flight.flap_travel_s = table.number("flap_travel_s", 0.1, 30);
  flight.max_g = table.number("max_g", 1.5, 15);
  flight.min_g = table.number("min_g", -8, 0);
  flight.handling_speed_mps = table.number("handling_speed_mps", 30, 250);
  flight.roll_rate_radps = radians(table.number("roll_rate_degps", 5, 400));
  flight.roll_lag_s = table.number("roll_lag_s", 0.02, 3);
  flight.pitch_frequency_radps = table.number("pitch_frequency_radps", 1, 14);
  flight.yaw_frequency_radps = table.number("yaw_frequency_radps", 1, 14);
  flight.max_slip_rad = radians(table.number("max_slip_deg", 1, 20));
  flight.control_lag_s = table.number("control_lag_s", 0, 2);
  return flight;
}

void read_guns(const Table& table, const Catalogue& catalogue, Airframe& airframe) {
  airframe.gun = &catalogue.named_by<Gun>(table, "gun");
  const Round& round = *airframe.gun->round;
  const float convergence_m = table.number("convergence_m", 50, 2000);
  const std::optional<TableRow> row = level_fire(round.drag, round.muzzle_speed_mps, convergence_m);
  if (!row) table.fail("convergence_m", "is beyond the reach of the gun's round");
  const Vec3f aim_point{convergence_m, 0, static_cast<float>(row->drop_m)};
  for (const Vec3f position_m : table.vectors("muzzles_m", -40, 40, 1, 32)) {
    airframe.muzzles.push_back({position_m, facing(aim_point - position_m)});
  }
  airframe.rounds_per_minute = std::llround(airframe.gun->rounds_per_minute * airframe.muzzles.size());
  if (airframe.rounds_per_minute < 1 || airframe.rounds_per_minute > 120000) {
    table.fail("muzzles_m", "must fire from 1 to 120,000 rounds a minute in all");
  }
}

}  // namespace

Airframe Airframe::read(const Table& table, const Catalogue& catalogue) {
  Airframe airframe;
  airframe.layout = &catalogue.named_by<Layout>(table, "layout");
  airframe.flight = read_flight(table.table("flight"));
  read_guns(table.table("guns"), catalogue, airframe);
  return airframe;
}

}  // namespace fairshot::sim
