// A jeep. The server gives it to whoever sits in the driver's seat, who steers it with the controls for running.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct Jeep {
  Vec3d position;
  Quat orientation;
  Vec3f velocity_mps, turn_radps;
  float steer = 0;             ///< From -1, full lock to the right, to 1.
  float run_x = 0, run_y = 0;  ///< As last held: where the driver wants to go, as shares of top speed.
  EntityId driver;

  Pose pose() const { return {position, orientation}; }
};

EntityType jeep_type(const SkirmishRules& rules);
void step_jeep(const SkirmishRules& rules, Step& step, const StepItem& item);

}  // namespace fairshot::sim
