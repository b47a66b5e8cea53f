#include "skeleton.hpp"

#include <algorithm>

namespace warehouse {
namespace {

/// With every joint straight, the robot stands with its arms hanging.
struct BoneShape {
  const char* name;
  Bone parent;
  Vec3f joint;     ///< From the parent's joint, in the parent's frame.
  float length_m;  ///< Along z from the joint, so a limb's is negative.
  float radius_m;
};

constexpr float leg_half_m = 0.43F, ankle_m = 0.08F;

constexpr std::array<BoneShape, bone_count> bones = {{
    {"pelvis", pelvis, {}, 0.12F, 0.17F},
    {"chest", pelvis, {0, 0, 0.24F}, 0.2F, 0.2F},
    {"head", chest, {0, 0, 0.46F}, 0.05F, 0.12F},
    {"left arm", chest, {0, 0.26F, 0.3F}, -0.28F, 0.06F},
    {"left forearm", left_arm, {0, 0, -0.28F}, -0.28F, 0.05F},
    {"right arm", chest, {0, -0.26F, 0.3F}, -0.28F, 0.06F},
    {"right forearm", right_arm, {0, 0, -0.28F}, -0.28F, 0.05F},
    {"left thigh", pelvis, {0, 0.11F, 0}, -leg_half_m, 0.09F},
    {"left shin", left_thigh, {0, 0, -leg_half_m}, -leg_half_m, 0.07F},
    {"right thigh", pelvis, {0, -0.11F, 0}, -leg_half_m, 0.09F},
    {"right shin", right_thigh, {0, 0, -leg_half_m}, -leg_half_m, 0.07F},
}};

/// Swings a hanging limb forward, or leans an upright bone back.
Quat bend(float angle_rad) { return Quat::about(left, -angle_rad); }

/// Each joint's rotation in its parent's frame.
std::array<Quat, bone_count> animate(const Robot& robot, float squat_rad) {
  const Quat heading = Quat::about(up, robot.yaw_rad);
  const Vec3f pace = rotate(inverse(heading), robot.velocity_mps) / std::max(run_mps, length(robot.velocity_mps));
  const float lean_rad = 0.2F * pace.x + 0.4F * robot.crouch;

  std::array<Quat, bone_count> joints;
  joints[pelvis] = heading;
  joints[chest] = bend(0.3F * robot.pitch_rad - lean_rad);
  joints[head] = bend(0.5F * robot.pitch_rad + lean_rad);
  for (const float side : {1.0F, -1.0F}) {
    const float swing = side * std::sin(robot.stride_rad), lift = std::max(0.0F, side * std::cos(robot.stride_rad));
    const Bone arm = side > 0 ? left_arm : right_arm, thigh = side > 0 ? left_thigh : right_thigh;
    joints[arm] = Quat::about(up, -0.4F * side) * bend(0.9F + 0.7F * robot.pitch_rad + lean_rad);
    joints[arm + 1] = bend(0.7F);
    joints[thigh] = Quat::about(forward, 0.4F * swing * pace.y) * bend(squat_rad + 0.7F * swing * pace.x);
    joints[thigh + 1] = bend(-2 * squat_rad - 1.1F * lift * length(pace));
  }
  return joints;
}

}  // namespace

void pose_skeleton(const Robot& robot, std::span<fairshot::Part> parts) {
  const float squat_rad = 0.15F + 0.8F * robot.crouch;
  const Quat axis_upright = bend(pi / 2);  // A capsule lies along x.
  std::array<Quat, bone_count> turns = animate(robot, squat_rad);
  std::array<Vec3f, bone_count> places{up * (ankle_m + 2 * leg_half_m * std::cos(squat_rad))};
  for (std::size_t bone = 0; bone < bone_count; ++bone) {
    const BoneShape& shape = bones[bone];
    if (bone != pelvis) {
      places[bone] = places[shape.parent] + rotate(turns[shape.parent], shape.joint);
      turns[bone] = turns[shape.parent] * turns[bone];
    }
    parts[bone].centre = places[bone] + rotate(turns[bone], up * (shape.length_m / 2));
    parts[bone].orientation = turns[bone] * axis_upright;
  }
}

std::vector<fairshot::Part> hull_at_rest() {
  std::vector<fairshot::Part> parts;
  parts.reserve(bone_count);
  for (std::uint16_t bone = 0; bone < bone_count; ++bone) {
    parts.push_back(fairshot::Part::capsule(bone, {}, std::abs(bones[bone].length_m) / 2, bones[bone].radius_m));
  }
  pose_skeleton({}, parts);
  return parts;
}

std::vector<std::string> bone_names() {
  std::vector<std::string> names(bone_count);
  std::ranges::transform(bones, names.begin(), &BoneShape::name);
  return names;
}

}  // namespace warehouse
