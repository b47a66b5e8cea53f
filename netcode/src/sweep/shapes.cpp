#include "sweep/shapes.hpp"

#include <hwy/base.h>

#include <algorithm>

namespace fairshot::detail {
namespace {

constexpr Stretch whole_line{0, 1};

Stretch common(Stretch a, Stretch b) { return {std::max(a.enter, b.enter), std::min(a.exit, b.exit)}; }

/// For two pieces of one convex shape.
Stretch joined(Stretch a, Stretch b) {
  if (!a) return b;
  if (!b) return a;
  return {std::min(a.enter, b.enter), std::max(a.exit, b.exit)};
}

/// Inside out, and so empty, if `half_m` is negative.
HWY_INLINE Stretch through_slab(double half_m, double from, double to) {
  if (HWY_UNLIKELY(from == to)) return std::abs(from) <= half_m ? whole_line : Stretch{};
  const double per_m = 1 / (to - from);
  const double middle = -from * per_m;
  const double half = half_m * std::abs(per_m);
  return {middle - half, middle + half};
}

HWY_INLINE Stretch through_box(const Vec3d& half_m, const Vec3d& from, const Vec3d& to) {
  return common(common(through_slab(half_m.x, from.x, to.x), through_slab(half_m.y, from.y, to.y)),
                common(through_slab(half_m.z, from.z, to.z), whole_line));
}

Stretch through_capsule(double half_length_m, double radius_m, const Vec3d& from, const Vec3d& to) {
  const Stretch tube = through_sphere(radius_m, {0, from.y, from.z}, {0, to.y, to.z});
  if (!tube) return {};
  const auto beside_axis = [&](double fraction) {
    return std::abs(from.x + (to.x - from.x) * fraction) <= half_length_m;
  };
  if (beside_axis(tube.enter) && beside_axis(tube.exit)) return tube;
  const Vec3d end{half_length_m, 0, 0};
  return joined(common(tube, through_slab(half_length_m, from.x, to.x)),
                joined(through_sphere(radius_m, from - end, to - end), through_sphere(radius_m, from + end, to + end)));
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

Stretch through_sphere(double radius_m, const Vec3d& from, const Vec3d& to) {
  if (radius_m < 0) return {};
  const Vec3d along = to - from;
  const double length_squared = dot(along, along);
  if (length_squared == 0) return dot(from, from) <= radius_m * radius_m ? whole_line : Stretch{};
  // Measured from the nearest point, because the quadratic formula loses its digits on a long line.
  const double middle = -dot(from, along) / length_squared;
  const Vec3d nearest = from + along * middle;
  const double depth_squared = radius_m * radius_m - dot(nearest, nearest);
  if (!(depth_squared >= 0)) return {};
  const double half = std::sqrt(depth_squared / length_squared);
  return common({middle - half, middle + half}, whole_line);
}

Stretch sphere_through_part(const Part& part, double radius_m, const Vec3d& from, const Vec3d& to) {
  if (part.shape == Shape::box && radius_m > 0) return through_rounded_box(Vec3d(part.size_m), radius_m, from, to);
  return through_part(part, radius_m, from, to);
}

}  // namespace fairshot::detail

fairshot::Stretch fairshot::through_part(const Part& part, double margin_m, const Vec3d& from, const Vec3d& to) {
  const Vec3d size_m(part.size_m);
  switch (part.shape) {
    case Shape::box:
      return detail::through_box(size_m + Vec3d{margin_m, margin_m, margin_m}, from, to);
    case Shape::sphere:
      return detail::through_sphere(size_m.x + margin_m, from, to);
    case Shape::capsule:
      return detail::through_capsule(size_m.x, size_m.y + margin_m, from, to);
  }
  return {};
}
