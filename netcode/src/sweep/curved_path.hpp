// A point that flies straight through the world follows a curve in the frame of a turning hull.
#pragma once

#include <limits>

#include "fairshot/hull.hpp"
#include "sweep/moving_frame.hpp"

namespace fairshot::detail {

/// A piece of path that is this near its chord counts as straight.
inline constexpr double straight_within_m = 2e-5;

/// Where the point is at a fraction of the step. False if there is no such point.
struct PathPoint {
  double time = std::numeric_limits<double>::infinity();
  Vec3d position;

  explicit operator bool() const { return time < std::numeric_limits<double>::infinity(); }
};

/// One segment in one hull's frame.
class PathInHull {
 public:
  /// The point is at `from` at `start_time`, which is less than 1, and at `to` at 1. Any piece of up to
  /// `straight_fraction` of its length is straight in the hull's frame.
  PathInHull(const MovingFrame& hull, const Vec3d& from, const Vec3d& to, double start_time, double straight_fraction)
      : hull_(hull),
        start_time_(start_time),
        straight_time_(straight_fraction * (1 - start_time)),
        offset_(from - hull.origin(start_time)),
        velocity_((to - hull.origin(1) - offset_) / (1 - start_time)) {}

  double time_at(double fraction_of_length) const { return start_time_ + (1 - start_time_) * fraction_of_length; }

  /// Where it first touches a part between two times, in that part's frame.
  PathPoint first_touch(const Part& from, const Part& to, double earliest, double latest) const;

 private:
  template <class PartFrame>
  class Search;

  PathPoint first_touch_of_moving(const Part& from, const Part& to, double earliest, double latest) const;

  const MovingFrame& hull_;
  double start_time_, straight_time_;
  Vec3d offset_, velocity_;  ///< From the hull's origin at the start, along the world's axes.
};

}  // namespace fairshot::detail
