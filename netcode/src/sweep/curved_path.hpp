// A point that flies straight through the world follows a curve in the frame of a turning hull.
#pragma once

#include <optional>

#include "fairshot/hull.hpp"
#include "sweep/moving_frame.hpp"

namespace fairshot::detail {

/// Where the point is at a fraction of the step.
struct PathPoint {
  double time = 0;
  Vec3d position;
};

/// One segment in one hull's frame.
class PathInHull {
 public:
  /// The point is at `from` at `start_time`, which is less than 1, and at `to` at 1.
  PathInHull(const MovingFrame& hull, Vec3d from, Vec3d to, double start_time);

  const PathPoint& start() const { return start_; }
  const PathPoint& end() const { return end_; }
  /// How far the path can be from the line between `start` and `end`.
  double sag_m() const { return limits_.sag_m(1 - start_.time); }

  /// Where it first touches a part, in that part's frame. It may leave out a touch later than `latest_time`.
  std::optional<PathPoint> first_touch(const Part& from, const Part& to, double latest_time) const;

 private:
  class Search;

  const MovingFrame& hull_;
  Vec3d offset_, velocity_;  ///< From the hull's origin at the start, along the world's axes.
  PathPoint start_, end_;
  PathLimits limits_;
};

}  // namespace fairshot::detail
