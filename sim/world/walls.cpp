#include "world/walls.hpp"

#include <algorithm>

namespace fairshot::sim {

double Wall::cast(Vec3d from, Vec3d to) const {
  const Vec3d path = to - from;
  double enter = 0, leave = 1;
  const auto crosses = [&](double Vec3d::*axis) {
    const double to_low = low.*axis - from.*axis, to_high = high.*axis - from.*axis;
    if (to_low >= std::max(path.*axis, 0.0) || to_high <= std::min(path.*axis, 0.0)) return false;
    if (path.*axis == 0) return true;
    enter = std::max(enter, (path.*axis > 0 ? to_low : to_high) / path.*axis);
    leave = std::min(leave, (path.*axis > 0 ? to_high : to_low) / path.*axis);
    return enter < leave;
  };
  return crosses(&Vec3d::x) && crosses(&Vec3d::y) && crosses(&Vec3d::z) ? enter : 1;
}

Vec3d Wall::pushed_out(Vec3d place, double radius_m) const {
  if (place.x + radius_m <= low.x || place.x - radius_m >= high.x) return place;
  const Vec3d nearest{std::clamp(place.x, low.x, high.x), std::clamp(place.y, low.y, high.y), place.z};
  const Vec3d away = place - nearest;
  if (dot(away, away) >= radius_m * radius_m) return place;
  if (away != Vec3d{}) return nearest + normalised(away) * radius_m;
  // From inside, it leaves by the nearest face.
  const Vec3d middle = centre();
  const double out_x = place.x < middle.x ? low.x - radius_m : high.x + radius_m;
  const double out_y = place.y < middle.y ? low.y - radius_m : high.y + radius_m;
  return std::abs(out_x - place.x) < std::abs(out_y - place.y) ? Vec3d{out_x, place.y, place.z}
                                                               : Vec3d{place.x, out_y, place.z};
}

float Walls::cast(Vec3d from, Vec3d to) const {
  double nearest = 1;
  for (const Wall& wall : walls_) nearest = std::min(nearest, wall.cast(from, to));
  return static_cast<float>(nearest);
}

Vec3d Walls::pushed_out(Vec3d centre, double radius_m) const {
  for (const Wall& wall : walls_) centre = wall.pushed_out(centre, radius_m);
  return centre;
}

}  // namespace fairshot::sim
