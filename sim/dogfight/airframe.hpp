// A type of aircraft, as its data file gives it. See docs/reference/data-files.md.
#pragma once

#include "damage/layout.hpp"
#include "weapons/gun.hpp"

namespace fairshot::sim {

struct FlightFigures {
  float mass_kg = 0, wing_area_m2 = 0;
  float thrust_power_w = 0, static_thrust_n = 0;
  float zero_lift_drag = 0;
  float induced_drag = 0;  ///< For each squared unit of lift coefficient.
  float lift_slope_per_rad = 0, stall_lift = 0;
  float flap_lift = 0, flap_drag = 0, flap_travel_s = 0;
  float max_g = 0, min_g = 0;
  float handling_speed_mps = 0;
  float roll_rate_radps = 0, roll_lag_s = 0;
  float pitch_frequency_radps = 0, yaw_frequency_radps = 0, max_slip_rad = 0;
  float control_lag_s = 0;
};

struct Muzzle {
  Vec3f position_m;
  Quat aim;  ///< Its rounds cross the aircraft's x axis at the convergence range.
};

struct Airframe {
  static constexpr std::string_view kind = "aircraft";
  static Airframe read(const Table& table, const Catalogue& catalogue);

  std::string name;
  const Layout* layout = nullptr;
  FlightFigures flight;
  const Gun* gun = nullptr;
  std::vector<Muzzle> muzzles;         ///< They fire in turn.
  std::int64_t rounds_per_minute = 0;  ///< Of them all.
};

}  // namespace fairshot::sim
