#include "score/scoring/sight.hpp"

namespace fairshot::harness {

Vec3d eye_of(const Scene& scene, const Mover& mover, double fraction) {
  const HullMotion hull = scene.hull(mover);
  if (hull.parts_to.empty()) return lerp(mover.from.position, mover.to.position, fraction);
  return point_on_hull(hull, 0, {}, fraction);
}

bool any_part_in_sight(const ScoringRules& rules, Vec3d from, const Scene& scene, const Mover& mover, double fraction) {
  // The eye counts even if its part is disabled, as all may be on a wreck.
  if (is_clear(rules, from, eye_of(scene, mover, fraction))) return true;
  const HullMotion hull = scene.hull(mover);
  for (std::size_t part = 0; part < hull.parts_to.size(); ++part) {
    if (!hull.parts_to[part].enabled) continue;
    const Vec3d half(hull.parts_to[part].half_box_m());
    const Vec3d x{half.x, 0, 0}, y{0, half.y, 0}, z{0, 0, half.z};
    for (const Vec3d point : {Vec3d{}, x, -x, y, -y, z, -z}) {
      if (is_clear(rules, from, point_on_hull(hull, part, point, fraction))) return true;
    }
  }
  return false;
}

}  // namespace fairshot::harness
