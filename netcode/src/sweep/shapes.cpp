#include "sweep/shapes.hpp"

#include <algorithm>

namespace fairshot::detail {
namespace {

/// For two pieces of one convex shape.
Stretch joined(Stretch a, Stretch b) {
  if (!a) return b;
  if (!b) return a;
  return {std::min(a.enter, b.enter), std::max(a.exit, b.exit)};
}

/// A rounded box is, for each axis, the box grown along that axis and four capsules on the edges that run along it.
Stretch through_rounded_box(Vec3d half_m, double radius_m, Vec3d from, Vec3d to) {
  Stretch inside;
  if (!through_box(half_m + Vec3d{radius_m, radius_m, radius_m}, from, to)) return inside;
  for (int axis = 0; axis < 3; ++axis) {
    inside = joined(inside, through_box(half_m + Vec3d{radius_m, 0, 0}, from, to));
    for (const double y : {-half_m.y, half_m.y}) {
      for (const double z : {-half_m.z, half_m.z}) {
        const Vec3d edge{0, y, z};
        inside = joined(inside, through_capsule(half_m.x, radius_m, from - edge, to - edge));
      }
    }
    for (Vec3d* v : {&half_m, &from, &to}) *v = {v->y, v->z, v->x};
  }
  return inside;
}

}  // namespace

Stretch sphere_through_part(const Part& part, double radius_m, const Vec3d& from, const Vec3d& to) {
  if (part.shape == Shape::box && radius_m > 0) return through_rounded_box(Vec3d(part.size_m), radius_m, from, to);
  return through_part(part, radius_m, from, to);
}

}  // namespace fairshot::detail

fairshot::Stretch fairshot::through_part(const Part& part, double margin_m, const Vec3d& from, const Vec3d& to) {
  return detail::through_shape(part, margin_m, from, to);
}
