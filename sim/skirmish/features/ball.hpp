// A ball that anyone can push. It is a shared body, so each client near it predicts it.
#pragma once

#include "skirmish/trooper.hpp"

namespace fairshot::sim {

struct Ball {
  /// How far a trooper presses into it before the trooper is stopped. Until then only the ball gives way, so a wrongly
  /// predicted ball seldom moves a trooper.
  static constexpr float give_m = 0.05F;

  Vec3d position;  ///< Of the point that touches the ground.
  Vec3f velocity_mps;
};

EntityType ball_type(const SkirmishRules& rules);
void step_ball(const SkirmishRules& rules, Step& step, const StepItem& item);
/// On the server. A ball that reaches the edge goes back to the nearest start, since nobody could get behind it there.
void return_stray_ball(const SkirmishRules& rules, World& world, const EntityView& ball);

}  // namespace fairshot::sim
