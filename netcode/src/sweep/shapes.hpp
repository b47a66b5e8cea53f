// Straight lines through shapes that stand still, in the shape's own frame.
#pragma once

#include <algorithm>
#include <limits>

#include "fairshot/hull.hpp"

namespace fairshot::detail {

/// The stretch of a line that is inside a convex shape, as fractions of the line from 0 to 1.
struct Stretch {
  double enter = std::numeric_limits<double>::infinity();
  double exit = -std::numeric_limits<double>::infinity();

  explicit operator bool() const { return enter <= exit; }
};

/// Through `part` with each face moved out by `margin_m`, or in if that is negative. A box keeps its sharp edges.
Stretch through_part(const Part& part, double margin_m, Vec3d from, Vec3d to);

/// Where a sphere whose centre follows the line touches `part`.
Stretch sphere_through_part(const Part& part, double radius_m, Vec3d from, Vec3d to);

Stretch through_sphere(double radius_m, Vec3d from, Vec3d to);

}  // namespace fairshot::detail
