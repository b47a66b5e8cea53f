#include "world/walls.hpp"

#include <algorithm>

namespace fairshot::sim {

float Walls::cast(Vec3d from, Vec3d to) const {
  const Vec3d path = to - from;
  double nearest = 1;
  for (const Wall& wall : walls_) {
    double enter = 0, leave = nearest;
    const auto crosses = [&](double Vec3d::*axis) {
      const double low = wall.low.*axis - from.*axis, high = wall.high.*axis - from.*axis;
      if (low >= std::max(path.*axis, 0.0) || high <= std::min(path.*axis, 0.0)) return false;
      if (path.*axis == 0) return true;
      enter = std::max(enter, (path.*axis > 0 ? low : high) / path.*axis);
      leave = std::min(leave, (path.*axis > 0 ? high : low) / path.*axis);
      return enter < leave;
    };
    if (crosses(&Vec3d::x) && crosses(&Vec3d::y) && crosses(&Vec3d::z)) nearest = enter;
  }
  return static_cast<float>(nearest);
}

Vec3d Walls::pushed_out(Vec3d centre, double radius_m) const {
  for (const Wall& wall : walls_) {
    if (centre.x + radius_m <= wall.low.x || centre.x - radius_m >= wall.high.x) continue;
    const Vec3d nearest{std::clamp(centre.x, wall.low.x, wall.high.x), std::clamp(centre.y, wall.low.y, wall.high.y),
                        centre.z};
    const Vec3d away = centre - nearest;
    if (dot(away, away) >= radius_m * radius_m) continue;
    if (away != Vec3d{}) {
      centre = nearest + normalised(away) * radius_m;
      continue;
    }
    // From inside, it leaves by the nearest face.
    const Vec3d middle = wall.centre();
    const double out_x = centre.x < middle.x ? wall.low.x - radius_m : wall.high.x + radius_m;
    const double out_y = centre.y < middle.y ? wall.low.y - radius_m : wall.high.y + radius_m;
    if (std::abs(out_x - centre.x) < std::abs(out_y - centre.y)) {
      centre.x = out_x;
    } else {
      centre.y = out_y;
    }
  }
  return centre;
}

}  // namespace fairshot::sim
