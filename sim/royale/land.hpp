// Lays out a large map from a few figures and a seed. It uses only exactly rounded arithmetic, so every platform gets
// the same walls.
#pragma once

#include "royale/figures.hpp"

namespace fairshot::sim {

struct LandPlan {
  /// The map is a grid of square districts, each of which holds at most one town.
  int districts_across() const { return static_cast<int>(std::ceil(std::sqrt(towns))); }
  double district_m() const { return size_m / districts_across(); }

  double size_m = 0;
  std::uint64_t seed = 0;
  int rocks = 0, towns = 0;
  double least_radius_m = 0, most_radius_m = 0;
  double plot_m = 0;       ///< A town is a grid of plots of this size.
  double built_share = 0;  ///< Of the plots, which have a house. The others are yards.
};

std::vector<Circle> place_towns(const LandPlan& plan);
/// Houses with a doorway in each wall, low walls and crates in the towns, and rocks between them.
std::vector<Wall> build_walls(const LandPlan& plan, std::span<const Circle> towns);

}  // namespace fairshot::sim
