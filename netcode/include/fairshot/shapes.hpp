// A straight line through one part that stands still: what a game needs to follow a round on inside a hull.
#pragma once

#include <limits>

#include "fairshot/export.h"
#include "fairshot/hull.hpp"

namespace fairshot {

/// The stretch of a line that is inside a shape, as fractions of the line from 0 to 1. False if there is none.
struct Stretch {
  double enter = std::numeric_limits<double>::infinity();
  double exit = -std::numeric_limits<double>::infinity();

  explicit operator bool() const { return enter <= exit; }
};

/// The line is in the part's own frame. Each face is moved out by `margin_m`, or in if that is negative; a box keeps
/// its sharp edges.
FAIRSHOT_API Stretch through_part(const Part& part, double margin_m, const Vec3d& from, const Vec3d& to);

}  // namespace fairshot
