#include "battle/terrain.hpp"

#include <algorithm>

#include "fairshot/random.hpp"

namespace fairshot::sim {
namespace {

/// Whole repeats are added, so that truncation rounds down.
double in_cells(double place_m) { return place_m * (1 / Terrain::cell_m) + double{Terrain::cells} * (1 << 20); }

}  // namespace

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

/// The bilinear ground of one cell. Places are in cells from its south-west corner.
struct Terrain::Patch {
  double height_m(double east, double north) const {
    const double south_m = south_west_m + (south_east_m - south_west_m) * east;
    return south_m + (north_west_m + (north_east_m - north_west_m) * east - south_m) * north;
  }
  double twist_m() const { return south_west_m - south_east_m - north_west_m + north_east_m; }

  double south_west_m, south_east_m, north_west_m, north_east_m;
};

inline Terrain::Patch Terrain::patch(std::int64_t column, std::int64_t row) const {
  const auto corner = [&](std::int64_t x, std::int64_t y) {
    return heights_m_[(y & (cells - 1)) * cells + (x & (cells - 1))];
  };
  return {corner(column, row), corner(column + 1, row), corner(column, row + 1), corner(column + 1, row + 1)};
}

double Terrain::height_m(Vec3d at) const {
  if (heights_m_.empty()) return 0;
  const double x = in_cells(at.x), y = in_cells(at.y);
  const auto column = static_cast<std::int64_t>(x), row = static_cast<std::int64_t>(y);
  return patch(column, row).height_m(x - static_cast<double>(column), y - static_cast<double>(row));
}

// Within a cell, the ground under a line is a parabola, which rises above its chord by a quarter of its twist at most.
bool Terrain::surely_clears_ground(Vec3d from, Vec3d to) const {
  constexpr double rounding_m = 1e-3, most_cells = 1000;
  const double x = in_cells(from.x), y = in_cells(from.y);
  const Vec3d way{(to.x - from.x) * (1 / cell_m), (to.y - from.y) * (1 / cell_m), to.z - from.z};
  if (!(std::abs(way.x) + std::abs(way.y) < most_cells)) return false;
  const double share_per_column = 1 / std::abs(way.x), share_per_row = 1 / std::abs(way.y);
  auto column = static_cast<std::int64_t>(x), row = static_cast<std::int64_t>(y);
  for (double enters = 0; enters < 1;) {
    const double east = x - static_cast<double>(column), north = y - static_cast<double>(row);
    const double leaves_column = way.x == 0 ? 1 : (way.x > 0 ? 1 - east : east) * share_per_column;
    const double leaves_row = way.y == 0 ? 1 : (way.y > 0 ? 1 - north : north) * share_per_row;
    const double leaves = std::min({leaves_column, leaves_row, 1.0}), span = leaves - enters;
    const Patch ground = patch(column, row);
    const auto gap_m = [&](double share) {
      return from.z + way.z * share - ground.height_m(east + way.x * share, north + way.y * share);
    };
    const double bulge_m = std::abs(ground.twist_m() * way.x * way.y) * span * span / 4;
    if (!(std::min(gap_m(enters), gap_m(leaves)) > bulge_m + rounding_m)) return false;
    if (leaves_column < leaves_row) {
      column += way.x > 0 ? 1 : -1;
    } else {
      row += way.y > 0 ? 1 : -1;
    }
    enters = leaves;
  }
  return true;
}

// Each stride is as long as the steepest slope could not close the gap in. Near the ground that would never arrive,
// so there the ground counts as straight over a short stride.
double Terrain::cast_ground(Vec3d from, Vec3d to, double wall_share) const {
  constexpr double least_stride_m = 2;
  const double length_m = std::max(length(to - from), 1e-9);
  const double closing_m = steepest_ * length_m + std::max(from.z - to.z, 1e-9);
  double share = 0, gap_m = from.z - height_m(from);
  if (gap_m < 0) return 0;
  // The ground beyond a wall does not matter, but a stride that ends there may place it before the wall.
  if (2 * gap_m < closing_m && !heights_m_.empty() &&
      surely_clears_ground(from, lerp(from, to, std::min(wall_share + least_stride_m / length_m, 1.0)))) {
    return 1;
  }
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
  const float wall_share = walls_.cast(from, to);
  return std::min(static_cast<float>(cast_ground(from, to, wall_share)), wall_share);
}

Vec3d Terrain::beside(Vec3d surface_point) const {
  constexpr double clearance_m = 0.1;
  Vec3d point = surface_point;
  point.z = std::max(point.z, height_m(point)) + clearance_m;
  return walls_.pushed_out(point, clearance_m);
}

}  // namespace fairshot::sim
