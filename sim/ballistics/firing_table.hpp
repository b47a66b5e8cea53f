#pragma once

#include <optional>

#include "ballistics/flight.hpp"

namespace fairshot::sim {

struct Arrival {
  Projectile round;
  double time_s = 0;
};

/// Flies a round in steps of `dt_s` until its x is `range_m`. Nothing if that takes more than `max_flight_s`.
std::optional<Arrival> fly_to_range(const Drag& drag, const Surroundings& surroundings, float dt_s, Projectile round,
                                    double range_m);
inline constexpr double max_flight_s = 60;

struct TableRow {
  double range_m = 0, speed_mps = 0, time_s = 0;
  double drop_m = 0;  ///< Below the line of the barrel.
};

/// Level fire at sea level in still air.
std::optional<TableRow> level_fire(const Drag& drag, float muzzle_speed_mps, double range_m, float air_density = 1);

}  // namespace fairshot::sim
