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

// Three short parallel casts give three points of the wall. At an edge, where one misses, the round turns straight
// back.
Surface Game::surface_at(Vec3d point, Vec3d direction) const {
  constexpr double apart_m = 0.001, half_length_m = 0.1;
  const Vec3d across = normalised(cross(direction, std::abs(direction.z) < 0.9 ? Vec3d{0, 0, 1} : Vec3d{1, 0, 0}));
  std::array<Vec3d, 3> probes = {point, point + across * apart_m, point + cross(direction, across) * apart_m};
  for (Vec3d& probe : probes) {
    const Vec3d from = probe - direction * half_length_m, to = probe + direction * half_length_m;
    const float reach = cast_world(from, to);
    if (!(reach > 0 && reach < 1)) return {Vec3f(-direction)};
    probe = lerp(from, to, double{reach});
  }
  return {Vec3f(normalised(cross(probes[2] - probes[0], probes[1] - probes[0])))};
}

}  // namespace fairshot
