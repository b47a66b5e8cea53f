#include "royale/figures.hpp"

#include <numeric>

#include "royale/land.hpp"
#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

constexpr double most_plots = 50'000;

LandPlan read_land_plan(const Table& table) {
  LandPlan plan{.size_m = table.number("size_m", 200, 16'000),
                .seed = static_cast<std::uint64_t>(table.whole("seed", 0, std::numeric_limits<int>::max())),
                .rocks = table.whole("rocks", 0, 100'000)};
  const Table towns = table.table("towns"), radius = towns.table("radius_m");
  plan.towns = towns.whole("count", 1, 1024);
  plan.least_radius_m = radius.number("min", 20, 1000);
  plan.most_radius_m = radius.number("max", plan.least_radius_m, 1000);
  plan.plot_m = towns.number("plot_m", 16, 100);
  plan.built_share = towns.number("built_share", 0, 1);
  if (2 * plan.most_radius_m + plan.plot_m > plan.district_m()) {
    towns.fail("count", "is too many towns of that radius for a map of that size");
  }
  if (plan.towns * pi * std::pow(plan.most_radius_m / plan.plot_m, 2) > most_plots) {
    towns.fail("plot_m", "leaves room for over 50,000 plots: make it larger, or the towns fewer or smaller");
  }
  return plan;
}

}  // namespace

RoyaleFigures RoyaleFigures::read(const Table& table, const Catalogue& /*catalogue*/) {
  RoyaleFigures all;
  all.reach_m = table.number("reach_m", 0.5, 5);
  all.item_relevance_m = table.number("item_relevance_m", all.reach_m, 1000);
  all.pick_up_s = table.number("pick_up_s", 0.01, 10);
  all.restock_s = table.number("restock_s", 0.1, 1e6);
  for (std::size_t item = 0; item < item_kind_names.size(); ++item) {
    all.item_weights[item] = table.table(item_kind_names[item]).number("weight", 0, 1000);
  }
  if (std::reduce(all.item_weights.begin(), all.item_weights.end()) == 0) {
    table.table("ammunition").fail("weight", "must be above 0 if every other item's is 0");
  }
  const Table ammunition = table.table("ammunition"), armour = table.table("armour");
  all.most_magazines = ammunition.whole("most_magazines", 1, 1000);
  all.first_magazines = ammunition.whole("first_magazines", 0, all.most_magazines);
  all.box_magazines = ammunition.whole("magazines", 1, all.most_magazines);
  all.most_armour_points = armour.whole("most_points", 1, 10000);
  all.vest_points = armour.whole("points", 1, all.most_armour_points);
  all.armour_share = armour.number("damage_share", 0, 1);
  all.medkit_points = table.table("medkit").whole("hit_points", 1, 10000);
  return all;
}

Vec3d Circle::random_place(Random& random) const {
  const double distance_m = radius_m * std::sqrt(random.uniform()), angle_rad = random.uniform(0, 2 * pi);
  return centre + Vec3d{std::cos(angle_rad), std::sin(angle_rad), 0} * distance_m;
}

RoyaleMap RoyaleMap::read(const Table& table, const Catalogue& /*catalogue*/) {
  const LandPlan plan = read_land_plan(table);
  RoyaleMap map;
  map.half_x_m = map.half_y_m = plan.size_m / 2;
  map.start_radius_m = table.number("start_radius_m", 1, plan.least_radius_m);
  map.items = table.whole("items", 0, most_items);
  map.town_items_share = table.number("town_items_share", 0, 1);
  double widest_m = map.half_x_m;
  for (const Table& phase : table.tables("zone", 1, 32)) {
    map.zone_phases.push_back({phase.number("wait_s", 0, 3600), phase.number("close_s", 1, 3600),
                               phase.number("radius_m", 5, widest_m), phase.whole("damage_per_s", 0, 10000)});
    widest_m = map.zone_phases.back().radius_m;
  }
  map.towns = place_towns(plan);
  map.walls = Walls(build_walls(plan, map.towns));
  return map;
}

}  // namespace fairshot::sim
