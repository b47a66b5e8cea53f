#include "battle/terrain.hpp"

#include <algorithm>

#include "fairshot/random.hpp"

namespace fairshot::sim {

Terrain::Terrain(std::uint64_t seed, float hills_m, int walls, double radius_m)
    : heights_m_(std::size_t{cells} * cells), steepest_(std::numbers::sqrt2 * hills_m / cell_m), top_m_(hills_m) {
  Random random({seed, Random::key("terrain")});
  for (float& height_m : heights_m_) height_m = hills_m * static_cast<float>(random.uniform());
  std::vector<Wall> built;
  while (std::ssize(built) < walls) {
    constexpr double wall_height_m = 3, thickness_m = 1;
    const Vec3d place = Vec3d{random.uniform(-1, 1), random.uniform(-1, 1), 0} * radius_m;
    if (length(place) > radius_m) continue;
    Vec3d size_m{random.uniform(10, 24), thickness_m, 2 * (height_m(place) + wall_height_m)};
    if (random.chance(0.5)) std::swap(size_m.x, size_m.y);
    top_m_ = std::max(top_m_, built.emplace_back(Wall::around(place, size_m)).high.z);
  }
  walls_ = Walls(std::move(built));
}

double Terrain::height_m(Vec3d at) const {
  if (heights_m_.empty()) return 0;
  // Whole repeats are added, so that truncation rounds down.
  constexpr double shift = double{cells} * (1 << 20);
  const double x = at.x * (1 / cell_m) + shift, y = at.y * (1 / cell_m) + shift;
  const auto column = static_cast<std::int64_t>(x), row = static_cast<std::int64_t>(y);
  const auto along_row = [&](std::int64_t which) {
    const float* heights_m = &heights_m_[(which & (cells - 1)) * cells];
    const double west_m = heights_m[column & (cells - 1)], east_m = heights_m[(column + 1) & (cells - 1)];
    return west_m + (east_m - west_m) * (x - static_cast<double>(column));
  };
  const double south_m = along_row(row);
  return south_m + (along_row(row + 1) - south_m) * (y - static_cast<double>(row));
}

// Each stride is as long as the steepest slope could not close the gap in. Near the ground that would never arrive,
// so there the ground counts as straight over a short stride.
double Terrain::cast_ground(Vec3d from, Vec3d to) const {
  constexpr double least_stride_m = 2;
  const double length_m = std::max(length(to - from), 1e-9);
  const double closing_m = steepest_ * length_m + std::max(from.z - to.z, 1e-9);
  double share = 0, gap_m = from.z - height_m(from);
  if (gap_m < 0) return 0;
  while (share + gap_m / closing_m < 1) {
    const double next = std::min(share + std::max(gap_m / closing_m, least_stride_m / length_m), 1.0);
    const Vec3d point = lerp(from, to, next);
    const double next_gap_m = point.z - height_m(point);
    if (next_gap_m < 0) return share + (next - share) * gap_m / (gap_m - next_gap_m);
    share = next;
    gap_m = next_gap_m;
  }
  return 1;
}

float Terrain::cast(Vec3d from, Vec3d to) const {
  if (std::min(from.z, to.z) >= top_m_) return 1;
  return std::min(static_cast<float>(cast_ground(from, to)), walls_.cast(from, to));
}

Vec3d Terrain::beside(Vec3d surface_point) const {
  constexpr double clearance_m = 0.1;
  Vec3d point = surface_point;
  point.z = std::max(point.z, height_m(point)) + clearance_m;
  return walls_.pushed_out(point, clearance_m);
}

}  // namespace fairshot::sim
