#include "ballistics/firing_table.hpp"

#include <algorithm>

namespace fairshot::sim {

std::optional<Arrival> fly_to_range(const Drag& drag, const Surroundings& surroundings, float dt_s, Projectile round,
                                    double range_m) {
  for (int steps = 0; steps * double{dt_s} < max_flight_s; ++steps) {
    Projectile next = flown(drag, surroundings, dt_s, round);
    if (next.position.x >= range_m) {
      // Newton's method finds the part of the last step that ends at the range.
      float part_s = 0;
      next = round;
      for (int pass = 0; pass < 4 && next.velocity_mps.x > 0; ++pass) {
        part_s += static_cast<float>(range_m - next.position.x) / next.velocity_mps.x;
        next = flown(drag, surroundings, part_s, round);
      }
      return Arrival{next, steps * double{dt_s} + part_s};
    }
    round = next;
  }
  return std::nullopt;
}

std::optional<TableRow> level_fire(const Drag& drag, float muzzle_speed_mps, double range_m, float air_density) {
  // The default tick, or less for a pellet that would lose over 2% of its speed in one.
  const float dt_s = std::min(1.0F / 60, 50 * drag.bc_lb_per_in2 / muzzle_speed_mps);
  const auto arrival = fly_to_range(drag, {.air_density = air_density}, dt_s, {{}, {muzzle_speed_mps, 0, 0}}, range_m);
  if (!arrival) return std::nullopt;
  return TableRow{range_m, length(arrival->round.velocity_mps), arrival->time_s, 0 - arrival->round.position.z};
}

}  // namespace fairshot::sim
