// The static world of a battle: ground, and walls that stand on it.
#pragma once

#include <cstdint>

#include "world/walls.hpp"

namespace fairshot::sim {

class Terrain {
 public:
  static constexpr int cells = 64;  ///< The hills repeat after so many.
  static constexpr double cell_m = 50;

  /// Level and bare, at z = 0.
  Terrain() = default;
  /// Endless hills from 0 to `hills_m` high, and walls within `radius_m` of the origin.
  Terrain(std::uint64_t seed, float hills_m, int walls, double radius_m);

  const Walls& walls() const { return walls_; }
  /// At the corners of the cells, row by row. Empty when level.
  const std::vector<float>& heights_m() const { return heights_m_; }
  /// Nothing stands higher.
  double top_m() const { return top_m_; }

  double height_m(Vec3d at) const;
  /// As `Game::cast_world`.
  float cast(Vec3d from, Vec3d to) const;
  /// A point in the open, next to one that is on the ground or on a wall.
  Vec3d beside(Vec3d surface_point) const;

 private:
  struct Patch;

  Patch patch(std::int64_t column, std::int64_t row) const;
  /// It is much quicker than `cast_ground`, and false if in doubt.
  bool surely_clears_ground(Vec3d from, Vec3d to) const;
  double cast_ground(Vec3d from, Vec3d to, double wall_share) const;

  std::vector<float> heights_m_;
  Walls walls_;
  double steepest_ = 0, top_m_ = 0;
};

}  // namespace fairshot::sim
