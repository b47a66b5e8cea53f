#include "fairshot/game.hpp"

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
  for (std::size_t i = 0; i < rounds.count; ++i) {
    const Vec3d from{rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]};
    const Vec3f velocity_mps{rounds.velocity_x[i], rounds.velocity_y[i], rounds.velocity_z[i]};
    const Vec3d to = from + Vec3d(velocity_mps * ((1 - rounds.start_fraction[i]) * moment.dt_s));
    rounds.to_x[i] = to.x;
    rounds.to_y[i] = to.y;
    rounds.to_z[i] = to.z;
    rounds.reach[i] = cast_world(from, to);
  }
}

}  // namespace fairshot
