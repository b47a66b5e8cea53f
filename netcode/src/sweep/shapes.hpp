// Straight lines through shapes that stand still, in the shape's own frame.
#pragma once

#include "fairshot/shapes.hpp"

namespace fairshot::detail {

/// Where a sphere whose centre follows the line touches `part`.
Stretch sphere_through_part(const Part& part, double radius_m, const Vec3d& from, const Vec3d& to);

Stretch through_sphere(double radius_m, const Vec3d& from, const Vec3d& to);

}  // namespace fairshot::detail
