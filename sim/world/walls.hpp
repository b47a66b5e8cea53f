// Static boxes that stop rounds, block sight and keep bodies out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fairshot/math.hpp"

namespace fairshot::sim {

/// A box along the world's axes.
struct Wall {
  static Wall around(Vec3d centre, Vec3d size_m) { return {centre - size_m / 2.0, centre + size_m / 2.0}; }

  Vec3d centre() const { return lerp(low, high, 0.5); }
  /// As `Walls::cast`, for this wall alone.
  double cast(Vec3d from, Vec3d to) const;
  /// As `Walls::pushed_out`, for this wall alone.
  Vec3d pushed_out(Vec3d place, double radius_m) const;

  Vec3d low, high;
};

/// Walls in a uniform grid over the ground, so that a query costs only as much as the walls near it.
class Walls {
 public:
  Walls() = default;
  explicit Walls(std::vector<Wall> walls);

  std::span<const Wall> all() const { return walls_; }

  /// The share of the line before the first wall: 1 when none blocks it, and 0 when it starts inside one.
  float cast(Vec3d from, Vec3d to) const;
  /// The nearest place, at the same height, where an upright cylinder is clear of each wall in turn. Heights are
  /// ignored: nothing passes over or under a wall.
  Vec3d pushed_out(Vec3d centre, double radius_m) const;

 private:
  /// The grid's division of x or y.
  struct Axis {
    /// A place beyond the grid is in the nearest cell.
    int cell_of(double place_m) const;

    double start_m = 0, cells_per_m = 1;
    int cells = 0;
  };

  /// Calls `visit` with the number of each cell that the box overlaps.
  void for_cells_under(const Wall& box, const auto& visit) const;
  /// Places in `walls_`, in rising order.
  std::span<const std::uint32_t> walls_in(int cell) const {
    return {members_.data() + first_member_[cell], members_.data() + first_member_[cell + 1]};
  }

  std::vector<Wall> walls_;
  Wall bounds_;
  Axis x_, y_;
  std::vector<std::uint32_t> first_member_, members_;
};

}  // namespace fairshot::sim
