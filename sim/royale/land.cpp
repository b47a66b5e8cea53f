#include "royale/land.hpp"

#include <algorithm>

namespace fairshot::sim {
namespace {

constexpr double house_height_m = 3, house_wall_m = 0.3, doorway_m = 2;
/// It hides only a soldier who crouches.
constexpr double low_wall_height_m = 1.25;
/// The least that is left free around what stands on a plot.
constexpr double lane_m = 1;

Vec3d within_square(double half_side_m, Random& random) {
  return {random.uniform(-half_side_m, half_side_m), random.uniform(-half_side_m, half_side_m), 0};
}

Wall standing_at(Vec3d foot, Vec3d size_m) { return Wall::around(foot + Vec3d{0, 0, size_m.z / 2}, size_m); }

void build_house(Vec3d plot, double plot_m, Random& random, std::vector<Wall>& walls) {
  const Vec3d half{random.uniform(0.18, 0.3) * plot_m, random.uniform(0.18, 0.3) * plot_m, 0};
  const Vec3d centre = plot + within_square(plot_m / 2 - std::max(half.x, half.y) - lane_m, random);
  for (const auto& [along, across] : {std::pair(&Vec3d::x, &Vec3d::y), std::pair(&Vec3d::y, &Vec3d::x)}) {
    for (const double side : {-1, 1}) {
      Wall whole{centre - half, centre + half + Vec3d{0, 0, house_height_m}};
      whole.low.*across = centre.*across + side * half.*across - house_wall_m / 2;
      whole.high.*across = whole.low.*across + house_wall_m;
      const double door_m = centre.*along + random.uniform(-1, 1) * (half.*along - doorway_m);
      walls.emplace_back(whole).high.*along = door_m - doorway_m / 2;
      walls.emplace_back(whole).low.*along = door_m + doorway_m / 2;
    }
  }
}

/// A low wall or a stack of crates in each quarter.
void build_yard(Vec3d plot, double plot_m, Random& random, std::vector<Wall>& walls) {
  constexpr double longest_m = 4;
  constexpr std::array<Vec3d, 3> sizes_m = {
      {{longest_m, 0.5, low_wall_height_m}, {0.5, longest_m, low_wall_height_m}, {2, 2, 2.4}}};
  for (const Vec3d quarter : {Vec3d{-1, -1}, Vec3d{-1, 1}, Vec3d{1, -1}, Vec3d{1, 1}}) {
    const Vec3d foot = plot + quarter * (plot_m / 4) + within_square(plot_m / 4 - longest_m / 2 - lane_m, random);
    walls.push_back(standing_at(foot, sizes_m[random.below(sizes_m.size())]));
  }
}

}  // namespace

std::vector<Circle> place_towns(const LandPlan& plan) {
  Random random({plan.seed, Random::key("towns")});
  const int across = plan.districts_across();
  const double district_m = plan.district_m();
  std::vector<Circle> towns;
  for (int district = 0; district < across * across; ++district) {
    if (std::cmp_greater_equal(random.below(across * across - district), plan.towns - towns.size())) continue;
    const int column = district % across, row = district / across;
    const Vec3d middle = Vec3d{column + 0.5 - across / 2.0, row + 0.5 - across / 2.0, 0} * district_m;
    const double radius_m = random.uniform(plan.least_radius_m, plan.most_radius_m);
    towns.push_back({middle + within_square((district_m / 2 - radius_m) / 4, random), radius_m});
  }
  return towns;
}

std::vector<Wall> build_walls(const LandPlan& plan, std::span<const Circle> towns) {
  Random random({plan.seed, Random::key("walls")});
  std::vector<Wall> walls;
  for (const Circle& town : towns) {
    const int plots = static_cast<int>(town.radius_m / plan.plot_m);
    for (int row = -plots; row <= plots; ++row) {
      for (int column = -plots; column <= plots; ++column) {
        const Vec3d plot = town.centre + Vec3d{1.0 * column, 1.0 * row, 0} * plan.plot_m;
        if (!town.contains(plot)) continue;
        // The middle of a town is its square.
        const bool is_built = random.chance(plan.built_share) && plot != town.centre;
        (is_built ? build_house : build_yard)(plot, plan.plot_m, random, walls);
      }
    }
  }
  for (int rocks = 0; rocks < plan.rocks;) {
    constexpr double largest_m = 5;
    const Vec3d foot = within_square(plan.size_m / 2 - largest_m, random);
    const auto is_in = [&](const Circle& town) { return town.contains(foot); };
    if (std::ranges::any_of(towns, is_in)) continue;
    walls.push_back(standing_at(
        foot, {random.uniform(1, largest_m), random.uniform(1, largest_m), random.uniform(1, house_height_m)}));
    ++rocks;
  }
  return walls;
}

}  // namespace fairshot::sim
