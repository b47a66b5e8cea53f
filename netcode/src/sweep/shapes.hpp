// Straight lines through shapes that stand still, in the shape's own frame.
#pragma once

#include <hwy/base.h>

#include <algorithm>

#include "fairshot/shapes.hpp"

namespace fairshot::detail {

/// Where a sphere whose centre follows the line touches `part`.
Stretch sphere_through_part(const Part& part, double radius_m, const Vec3d& from, const Vec3d& to);

inline constexpr Stretch whole_line{0, 1};

inline Stretch common(Stretch a, Stretch b) { return {std::max(a.enter, b.enter), std::min(a.exit, b.exit)}; }

HWY_INLINE Stretch through_sphere(double radius_m, const Vec3d& from, const Vec3d& to) {
  if (radius_m < 0) return {};
  const Vec3d along = to - from;
  const double length_squared = dot(along, along);
  if (length_squared == 0) return dot(from, from) <= radius_m * radius_m ? whole_line : Stretch{};
  // By the cross product, because the usual form of the discriminant loses its digits on a long line.
  const Vec3d moment = cross(from, along);
  const double discriminant = radius_m * radius_m * length_squared - dot(moment, moment);
  if (!(discriminant >= 0)) return {};
  const double middle = -dot(from, along), half = std::sqrt(discriminant), scale = 1 / length_squared;
  return common({(middle - half) * scale, (middle + half) * scale}, whole_line);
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

inline Stretch through_capsule(double half_length_m, double radius_m, const Vec3d& from, const Vec3d& to) {
  const Stretch tube = through_sphere(radius_m, {0, from.y, from.z}, {0, to.y, to.z});
  if (!tube) return {};
  // Where the line is in the tube beyond an end of the axis, only that end's sphere can lead into the capsule.
  const auto nearest_piece = [&](double fraction) {
    const double x = from.x + (to.x - from.x) * fraction;
    if (std::abs(x) <= half_length_m) return tube;
    const Vec3d end{std::copysign(half_length_m, x), 0, 0};
    return through_sphere(radius_m, from - end, to - end);
  };
  const Stretch first = nearest_piece(tube.enter);
  if (!first) return {};
  const Stretch last = nearest_piece(tube.exit);
  return {first.enter, last ? std::max(first.enter, last.exit) : first.enter};
}

/// `through_part`, for inlining.
HWY_FLATTEN HWY_INLINE Stretch through_shape(const Part& part, double margin_m, const Vec3d& from, const Vec3d& to) {
  const Vec3d size_m(part.size_m);
  switch (part.shape) {
    case Shape::box:
      return through_box(size_m + Vec3d{margin_m, margin_m, margin_m}, from, to);
    case Shape::sphere:
      return through_sphere(size_m.x + margin_m, from, to);
    case Shape::capsule:
      return through_capsule(size_m.x, size_m.y + margin_m, from, to);
  }
  return {};
}

}  // namespace fairshot::detail
