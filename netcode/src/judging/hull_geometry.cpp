#include "judging/hull_geometry.hpp"

#include <algorithm>

#include "fairshot/shapes.hpp"

namespace fairshot::detail {

Pose part_pose(const MovingHull& hull, std::size_t part, float fraction) {
  const Pose body = lerp(hull.from, hull.to, fraction);
  const Part &from = hull.parts_from[part], &to = hull.parts_to[part];
  return {body.to_world(lerp(from.centre, to.centre, fraction)),
          body.orientation * lerp(from.orientation, to.orientation, fraction)};
}

Vec3f nearest_in_part(const Part& part, Vec3f point) {
  const auto within = [](float value, float half) { return std::max(-half, std::min(value, half)); };
  const Vec3f size_m = part.size_m;
  if (part.shape == Shape::box)
    return {within(point.x, size_m.x), within(point.y, size_m.y), within(point.z, size_m.z)};
  const bool is_capsule = part.shape == Shape::capsule;
  const Vec3f on_axis{is_capsule ? within(point.x, size_m.x) : 0, 0, 0};
  const float radius_m = is_capsule ? size_m.y : size_m.x;
  return length(point - on_axis) <= radius_m ? point : on_axis + normalised(point - on_axis) * radius_m;
}

bool touches_barrier(const EntityType& type, const MovingHull& hull, float fraction, const Ray& line) {
  for (std::size_t index = 0; index < hull.parts_to.size(); ++index) {
    const Part& part = hull.parts_to[index];
    if (!is_barrier(type, index) || !can_be_hit(part, line.layers)) continue;
    const Pose pose = part_pose(hull, index, fraction);
    if (through_part(part, 0, Vec3d(pose.to_local(line.from)), Vec3d(pose.to_local(line.to)))) return true;
  }
  return false;
}

bool passes_through(const TargetBound& bound, float fraction, const Ray& line) {
  const Vec3d centre = lerp(bound.from, bound.to, double{fraction});
  return static_cast<bool>(
      through_part(Part::sphere(0, {}, bound.radius_m), line.radius_m, line.from - centre, line.to - centre));
}

}  // namespace fairshot::detail
