// A point that flies straight through the world follows a curve in the frame of a turning hull.
#pragma once

#include <algorithm>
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
  PathInHull(const MovingFrame& hull, const Vec3d& from, const Vec3d& to, double start_time)
      : hull_(hull), start_time_(start_time), offset_(from - hull.origin(start_time)) {
    const Vec3d end_offset = to - hull.origin(1);
    velocity_ = (end_offset - offset_) / (1 - start_time);
    limits_ =
        hull.to_axes({std::sqrt(std::max(dot(offset_, offset_), dot(end_offset, end_offset))), length(velocity_)});
  }

  double time_at(double fraction_of_length) const { return start_time_ + (1 - start_time_) * fraction_of_length; }

  /// Where it first touches a part between two times, in that part's frame.
  std::optional<PathPoint> first_touch(const Part& from, const Part& to, double earliest, double latest) const;

 private:
  template <class PartFrame>
  class Search;

  const MovingFrame& hull_;
  double start_time_;
  Vec3d offset_, velocity_;  ///< From the hull's origin at the start, along the world's axes.
  PathLimits limits_;
};

}  // namespace fairshot::detail
