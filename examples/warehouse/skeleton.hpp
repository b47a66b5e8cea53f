// A robot's hit shapes: a capsule on each bone of an animated skeleton.
#pragma once

#include "entities.hpp"

namespace warehouse {

/// Also the parts' ids, and their places in the hull. A parent comes before its children.
enum Bone : std::uint16_t {
  pelvis,
  chest,
  head,
  left_arm,
  left_forearm,
  right_arm,
  right_forearm,
  left_thigh,
  left_shin,
  right_thigh,
  right_shin,
  bone_count
};

/// Holds every pose, about the point between the feet.
inline constexpr float skeleton_radius_m = 2;

std::vector<fairshot::Part> hull_at_rest();
std::vector<std::string> bone_names();
/// Blends a run cycle, a crouch and the aim. It reads only what every client is sent.
void pose_skeleton(const Robot& robot, std::span<fairshot::Part> parts);

}  // namespace warehouse
