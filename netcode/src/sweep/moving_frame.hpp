#pragma once

#include <hwy/base.h>

#include "fairshot/hull.hpp"
#include "sweep/chord.hpp"

namespace fairshot::detail {

/// Upper limits on a point's path as some frame sees it. Time is counted in steps.
struct PathLimits {
  double distance = 0;  ///< From the frame's origin.
  double speed = 0;
  double acceleration = 0;

  /// How far the path can stray from its chord over `duration`.
  double sag_m(double duration) const { return acceleration * duration * duration / 8; }
};

inline double at_least_length(Vec3d v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

/// `offset` along the axes that a quaternion of any length gives.
HWY_INLINE Chord along_axes(const Chord& offset, const Chord& axis, Ends w) {
  const Chord across = cross(axis, offset);
  return offset + (cross(axis, across) - across * w) * (2 / (dot(axis, axis) + w * w));
}

/// The frame of a part that does not move within its hull.
class FixedFrame {
 public:
  explicit FixedFrame(const Part& part) : part_(part) {}

  HWY_INLINE Chord to_local(const Chord& points, Ends /*time*/) const {
    const Quat q = part_.orientation;
    const Chord offset = points - Chord(part_.centre);
    return q.x * q.x + q.y * q.y + q.z * q.z == 0 ? offset : along_axes(offset, {q.x, q.y, q.z}, q.w);
  }

 private:
  const Part& part_;
};

/// Axes that move by `lerp` over a step, worked in doubles.
class MovingFrame {
 public:
  MovingFrame(const Vec3d& from, Quat orientation_from, const Vec3d& to, Quat orientation_to)
      : from_(from), travel_(to - from) {
    const double sign = dot(orientation_from, orientation_to) < 0 ? -1 : 1;
    axis_ = {orientation_from.x, orientation_from.y, orientation_from.z};
    w_ = orientation_from.w;
    axis_change_ = Vec3d{orientation_to.x, orientation_to.y, orientation_to.z} * sign - axis_;
    w_change_ = orientation_to.w * sign - w_;
    if (orientation_from == orientation_to) return;
    // A normalised blend turns fastest half way, at 2 |q'| / |q|.
    const Vec3d axis = axis_ + axis_change_ * 0.5;
    const double w = w_ + w_change_ * 0.5;
    turn_rate_ = 2 * std::sqrt((dot(axis_change_, axis_change_) + w_change_ * w_change_) / (dot(axis, axis) + w * w));
  }

  MovingFrame(const Part& from, const Part& to)
      : MovingFrame(Vec3d(from.centre), from.orientation, Vec3d(to.centre), to.orientation) {}

  Vec3d origin(double time) const { return from_ + travel_ * time; }

  /// An offset from the origin, along the frame's own axes.
  HWY_INLINE Chord to_axes(const Chord& offset, Ends time) const {
    if (turn_rate_ == 0) return along_axes(offset, Chord(axis_), w_);
    return along_axes(offset, Chord(axis_) + Chord(axis_change_) * time, w_ + w_change_ * time);
  }

  HWY_INLINE Chord to_local(const Chord& points, Ends time) const {
    return to_axes(points - (Chord(from_) + Chord(travel_) * time), time);
  }

  /// The limits on `to_axes` of an offset with the given limits: Coriolis, centrifugal and Euler terms are added. The
  /// blend's angular acceleration is at most a quarter of the cube of its top rate.
  PathLimits to_axes(PathLimits offset) const {
    const double rate = turn_rate_;
    return {offset.distance, offset.speed + rate * offset.distance,
            offset.acceleration + 2 * rate * offset.speed + rate * rate * (1 + rate / 4) * offset.distance};
  }

  PathLimits to_local(PathLimits point) const {
    const double speed = at_least_length(travel_);
    return to_axes({point.distance + at_least_length(from_) + speed, point.speed + speed, point.acceleration});
  }

 private:
  Vec3d from_, travel_;
  Vec3d axis_, axis_change_;
  double w_, w_change_;
  double turn_rate_ = 0;
};

}  // namespace fairshot::detail
