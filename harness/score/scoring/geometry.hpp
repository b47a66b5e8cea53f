// Where a moving point enters a moving hull. This is on purpose a second implementation, in plain double precision:
// a scorer that asked the judge's sweep would agree with its faults.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "fairshot/hull.hpp"

namespace fairshot::harness {

/// A hull over one step. It and each of its parts move by `lerp`. Shape, size and `enabled` come from `parts_to`.
struct HullMotion {
  Pose from, to;
  std::span<const Part> parts_from, parts_to;
  double radius_m = 0;  ///< Holds every part.
};

/// A point that moves evenly between two fractions of a step. They are equal for a ray.
struct Chord {
  Vec3d from, to;
  double from_fraction = 0, to_fraction = 1;

  Vec3d point_at(double share) const { return lerp(from, to, share); }
  double fraction_at(double share) const { return from_fraction + (to_fraction - from_fraction) * share; }
};

/// A box along the world's axes.
struct Box {
  static Box around(Vec3d a, Vec3d b) { return {lowest_of(a, b), highest_of(a, b)}; }
  static Box around(Vec3d a, Vec3d b, double room_m) { return around(a, b).widened(room_m); }

  Box widened(double room_m) const {
    return {low - Vec3d{room_m, room_m, room_m}, high + Vec3d{room_m, room_m, room_m}};
  }
  Box with(const Box& other) const { return {lowest_of(low, other.low), highest_of(high, other.high)}; }
  /// One branch, since which side a far box lies on cannot be predicted.
  bool misses(const Box& other) const {
    const Vec3d gap = highest_of(low - other.high, other.low - high);
    return std::max(std::max(gap.x, gap.y), gap.z) > 0;
  }

  Vec3d low, high;

 private:
  static Vec3d lowest_of(Vec3d a, Vec3d b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
  static Vec3d highest_of(Vec3d a, Vec3d b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
};

struct Touch {
  double share = 0;  ///< Of the chord.
  std::size_t part_index = 0;
  Vec3d point_in_part;
  Vec3d heading_in_part;  ///< Of the point, as the part sees it.
};

/// A stretch of a chord, in shares of it.
struct Stretch {
  double first = 0, last = 1;
};

/// Where the line from `from` to `to` lies within `radius_m` of the origin.
std::optional<Stretch> within_sphere(Vec3d from, Vec3d to, double radius_m);

/// Where the chord is within `radius_m` of a centre that moves from `from` to `to` in the step.
inline std::optional<Stretch> within_bound(const Chord& chord, Vec3d from, Vec3d to, double radius_m) {
  return within_sphere(chord.from - lerp(from, to, chord.from_fraction), chord.to - lerp(from, to, chord.to_fraction),
                       radius_m);
}

/// The first contact with an enabled part on one of `layers`, within 0.01 mm of the curved relative path. A point that
/// starts inside a part touches it at once. Ties go to the lower part. The part must be on one of `also_layers` too.
std::optional<Touch> first_touch(const Chord& chord, const HullMotion& hull, std::uint32_t layers = all_layers,
                                 std::uint32_t also_layers = all_layers);

struct PartPoint {
  Vec3d in_world, in_part;
};

/// The point of a solid part that is nearest to `point`, at a fraction of the step. Inside, it is `point` itself.
PartPoint nearest_on_part(const HullMotion& hull, std::size_t part_index, Vec3d point, double fraction);

inline double angle_between_rad(Vec3d a, Vec3d b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

/// Where a point of a part is in the world, at a fraction of the step.
Vec3d point_on_hull(const HullMotion& hull, std::size_t part_index, Vec3d point_in_part, double fraction);

/// How far below the part's surface the touching line gets. A smaller shift cannot turn the hit into a miss.
double touch_depth_m(const Part& part, const Touch& touch);

}  // namespace fairshot::harness
