#include "skirmish/features/timeouts.hpp"

namespace fairshot::sim {

void call_timeouts(World& world) {
  // In the game's time. A change takes up to a second to come into effect.
  constexpr double period_s = 6, slows_at_s = 3.5, stops_at_s = 4;
  const Moment moment = world.moment();
  const Tick phase = moment.tick % ticks_in(period_s, moment);
  if (phase == 0) world.set_time_scale(1);
  if (phase == ticks_in(slows_at_s, moment)) world.set_time_scale(0.5);
  if (phase == ticks_in(stops_at_s, moment)) world.set_time_scale(0);
}

void end_timeout(World& world, double paused_s) {
  constexpr double timeout_s = 0.5;
  if (paused_s > timeout_s) world.set_time_scale(1.5);
}

}  // namespace fairshot::sim
