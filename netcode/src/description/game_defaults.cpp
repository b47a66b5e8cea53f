#include "description/straight_flight.hpp"

namespace fairshot {

void Game::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  const RoleReader roles(description().types[type]);
  for (const StepItem& item : items) {
    Pose pose = roles.pose(item.state);
    pose.position += Vec3d(roles.velocity(item.state) * step.dt_s);
    const Vec3f rate_radps = roles.angular_velocity(item.state);
    if (rate_radps != Vec3f{}) pose.orientation = turned(pose.orientation, rate_radps, step.dt_s);
    roles.set_pose(item.state, pose);
  }
}

void Game::fly_rounds(RoundKindId /*kind*/, const Moment& moment, const RoundBatch& rounds) const {
  detail::fly_straight(moment, rounds, [this](Vec3d from, Vec3d to) { return cast_world(from, to); });
}

}  // namespace fairshot
