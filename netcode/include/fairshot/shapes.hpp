// Intersects a line segment with one stationary hitbox. A game can use this to trace a round's path inside a target.
#pragma once

#include <limits>

#include "fairshot/export.h"
#include "fairshot/hull.hpp"

namespace fairshot {

/// The interval of a segment that lies inside a shape, as fractions from 0 to 1. Converts to false if the segment
/// misses.
struct Stretch {
  double enter = std::numeric_limits<double>::infinity();
  double exit = -std::numeric_limits<double>::infinity();

  explicit operator bool() const { return enter <= exit; }
};

/// Intersects a segment, given in the part's own frame, with the part. Each face is moved out by `margin_m`, or in if
/// that is negative; a box keeps its sharp edges.
FAIRSHOT_API Stretch through_part(const Part& part, double margin_m, const Vec3d& from, const Vec3d& to);

}  // namespace fairshot
