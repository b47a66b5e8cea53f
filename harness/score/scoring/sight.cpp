#include "score/scoring/sight.hpp"

#include <algorithm>

namespace fairshot::harness {

Vec3d eye_of(const Scene& scene, const Mover& mover, double fraction) {
  const HullMotion hull = scene.hull(mover);
  if (hull.parts_to.empty()) return lerp(mover.from.position, mover.to.position, fraction);
  return point_on_hull(hull, 0, {}, fraction);
}

bool Outlook::passes_walls(Vec3d point) const {
  Vec3d start = from;
  for (float wall_m = 0;;) {
    const double share = rules.game.cast_world(start, point);
    if (share >= 1) return true;
    const Vec3d direction = normalised(point - from), wall = lerp(start, point, share);
    const float thickness_m = rules.game.surface_at(wall, direction).thickness_m;
    wall_m += thickness_m;
    if (!(wall_m <= penetration_m)) return false;
    start = wall + direction * (thickness_m + surface_gap_m);
    if (dot(point - start, direction) <= 0) return true;
  }
}

bool Outlook::passes_covers(Vec3d point, EntityId target) const {
  bool is_blocked = false;
  scene.for_each_cover_near(Box::around(from, point), [&](const Mover& cover) {
    is_blocked = is_blocked || (cover.id != source && cover.id != target &&
                                scene.blocks(cover, {from, point, fraction, fraction}, layers, all_layers));
  });
  return !is_blocked;
}

bool Outlook::reaches_any_part(const Mover& mover) const {
  // The eye counts even if its part is disabled, as all may be on a wreck.
  if (reaches_eye(mover)) return true;
  HullMotion hull = scene.hull(mover);
  for (std::size_t part = 0; part < hull.parts_to.size(); ++part) {
    if (!hull.parts_to[part].enabled) continue;
    const Vec3d half(hull.parts_to[part].half_box_m());
    const Vec3d x{half.x, 0, 0}, y{0, half.y, 0}, z{0, 0, half.z};
    for (const Vec3d point : {Vec3d{}, x, -x, y, -y, z, -z}) {
      if (reaches(point_on_hull(hull, part, point, fraction), mover.id)) return true;
      // Posing a cover ends the life of the hull's spans.
      if (scene.may_have_cover()) hull = scene.hull(mover);
    }
  }
  return false;
}

}  // namespace fairshot::harness
