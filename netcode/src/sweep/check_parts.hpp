#pragma once

#include <algorithm>

#include "fairshot/basics.hpp"
#include "fairshot/hull.hpp"

namespace fairshot::detail {

inline bool is_rotation(Quat q) { return std::abs(dot(q, q) - 1) < 0.01f; }

/// Finds the first hitbox that the sweeper cannot work with.
inline std::optional<Error> check_parts(std::span<const Part> parts) {
  for (const Part& part : parts) {
    const Vec3f size_m = part.size_m;
    const bool has_size = std::min({size_m.x, size_m.y, size_m.z}) >= 0 && part.radius_m() > 0;
    if (part.shape > Shape::capsule || !has_size || !std::isfinite(part.radius_m() + length(part.centre))) {
      return Error{"part " + std::to_string(part.id) + " has no finite size and place"};
    }
    if (!is_rotation(part.orientation)) {
      return Error{"the orientation of part " + std::to_string(part.id) + " is not a unit quaternion"};
    }
  }
  return std::nullopt;
}

}  // namespace fairshot::detail
