#pragma once

#include <numbers>

#include "fairshot/math.hpp"

namespace fairshot::sim {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr Vec3f forward_axis{1, 0, 0}, left_axis{0, 1, 0}, up_axis{0, 0, 1};

constexpr float radians(float degrees) { return degrees * (pi / 180); }

/// Wings level, looking along `direction`.
inline Quat facing(Vec3f direction) {
  return Quat::about(up_axis, std::atan2(direction.y, direction.x)) *
         Quat::about(left_axis, -std::atan2(direction.z, std::hypot(direction.x, direction.y)));
}

}  // namespace fairshot::sim
