#pragma once

#include <algorithm>
#include <utility>

#include "fairshot/sweep.hpp"

namespace fairshot::detail {

/// An axis-aligned bounding box. One with a NaN in it meets nothing.
struct Box {
  Vec3d low, high;

  static Box around(Vec3d centre, double radius_m = 0) { return Box{centre, centre}.grown(radius_m); }
  static Box between(Vec3d a, Vec3d b) { return Box{a, a}.joined({b, b}); }

  Box grown(double margin_m) const {
    const Vec3d margin{margin_m, margin_m, margin_m};
    return {low - margin, high + margin};
  }
  /// A NaN in this box gives way to the other's number.
  Box joined(const Box& other) const {
    return {{std::min(other.low.x, low.x), std::min(other.low.y, low.y), std::min(other.low.z, low.z)},
            {std::max(other.high.x, high.x), std::max(other.high.y, high.y), std::max(other.high.z, high.z)}};
  }
  bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
  bool holds(Vec3d point) const { return meets({point, point}); }
};

inline bool is_within(Vec3d a, Vec3d b, double distance_m) { return dot(a - b, a - b) <= distance_m * distance_m; }

/// A line as the one segment of a list. The line must outlive the list, which has no start fractions.
inline Segments segment_of(const Ray& line) {
  return {1, &line.from.x, &line.from.y, &line.from.z, &line.to.x, &line.to.y, &line.to.z};
}

/// Calls `visit` with boxes that together hold all within `radius_m` of the segments. A long diagonal is cut up, since
/// one box about it would hold much of the world, and short neighbours share a box.
template <typename Visit>
void for_each_box_along(const Segments& segments, double radius_m, Visit visit) {
  constexpr double piece_m = 64, most_pieces = 64;
  std::optional<Box> open;
  const auto add = [&](const Box& box) {
    const Box both = open ? open->joined(box) : box;
    if (!open || (both.high.x - both.low.x <= piece_m && both.high.y - both.low.y <= piece_m)) {
      open = both;
    } else {
      visit(std::exchange(*open, box).grown(radius_m));
    }
  };
  for (std::size_t i = 0; i < segments.count; ++i) {
    Vec3d from{segments.from_x[i], segments.from_y[i], segments.from_z[i]};
    const Vec3d to{segments.to_x[i], segments.to_y[i], segments.to_z[i]}, way = to - from;
    const double across_m = std::min(std::abs(way.x), std::abs(way.y));
    const int count = across_m > piece_m ? static_cast<int>(std::min(across_m / piece_m + 1, most_pieces)) : 1;
    for (int left = count - 1; left >= 0; --left) {
      const Vec3d end = to - way * (static_cast<double>(left) / count);
      add(Box::between(std::exchange(from, end), end));
    }
  }
  if (open) visit(open->grown(radius_m));
}

}  // namespace fairshot::detail
