#include "bench/sweep/battle.hpp"

#include <algorithm>

#include "fairshot/random.hpp"

namespace fairshot::bench {
namespace {

Vec3d gaussian(Random& random) { return {random.normal(), random.normal(), random.normal()}; }

/// Six lengths of fuselage, eight wing panels, a tailplane and a fin.
std::vector<Part> aircraft_hull(bool rounded) {
  std::vector<Part> parts;
  for (int i = 0; i < 6; ++i) {
    const Vec3f centre{3.2F - 1.6F * i, 0, 0};
    const float radius_m = 0.65F - 0.07F * i;
    parts.push_back(!rounded     ? Part::box(0, centre, {0.8F, radius_m, radius_m})
                    : i % 3 == 0 ? Part::sphere(0, centre, 0.8F)
                                 : Part::capsule(0, centre, 0.6F, radius_m));
  }
  for (const float side : {-1.0F, 1.0F}) {
    for (int i = 0; i < 4; ++i) {
      parts.push_back(Part::box(0, {0.5F, side * (1.2F + 1.4F * i), 0.08F * i - 0.3F}, {1.2F - 0.15F * i, 0.7F, 0.15F},
                                Quat::about({1, 0, 0}, side * 0.06F)));
    }
  }
  parts.push_back(Part::box(0, {-5, 0, 0.2F}, {0.5F, 1.7F, 0.05F}));
  parts.push_back(Part::box(0, {-5.2F, 0, 0.9F}, {0.6F, 0.05F, 0.8F}));
  return parts;
}

std::vector<Part> cluster_hull(Random& random, std::size_t count) {
  std::vector<Part> parts;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f centre(normalised(gaussian(random)) * random.uniform(0, 4));
    const Quat turn = Quat::about(Vec3f(normalised(gaussian(random))), 1);
    parts.push_back(i % 3 == 0   ? Part::box(0, centre, {1.5F, 0.8F, 0.4F}, turn)
                    : i % 3 == 1 ? Part::capsule(0, centre, 1, 0.4F, turn)
                                 : Part::sphere(0, centre, 0.7F));
  }
  return parts;
}

}  // namespace

Battle::Battle(const BattlePlan& plan) {
  Random random({plan.vehicles, plan.rounds_each});
  hulls = {aircraft_hull(false)};
  if (plan.mixed_hulls)
    hulls.insert(hulls.end(), {aircraft_hull(true), cluster_hull(random, 6), cluster_hull(random, 26)});

  for (std::size_t i = 0; i < plan.vehicles; ++i) {
    const Vec3d place{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(0, 0.25)};
    const Quat heading = Quat::about(Vec3f(normalised(gaussian(random))), static_cast<float>(random.uniform(0, 6.28)));
    // 130 m/s, and up to 90 degrees a second.
    vehicles.push_back({.start = {place * plan.width_m, heading},
                        .travel = rotate(heading, Vec3d{130 * history_ticks / 60, 0, 0}),
                        .turn_axis = Vec3f(normalised(gaussian(random))),
                        .turn_rad = static_cast<float>(random.uniform(0, 1.57)) * history_ticks / 60,
                        .hull = i % hulls.size()});
  }

  // Each has been firing 200 rounds a second at 780 m/s, with 2 mrad of spread and an aim that swings through its
  // nearest neighbour.
  for (const Vehicle& own : vehicles) {
    const auto view_time = static_cast<float>(random.uniform(1 / history_ticks, 1));
    const Vec3d muzzle = own.position_at(view_time);
    const auto range_m = [&](const Vehicle& v) { return &v == &own ? 1e9 : length(v.position_at(view_time) - muzzle); };
    const Vehicle& prey = *std::min_element(
        vehicles.begin(), vehicles.end(), [&](const Vehicle& a, const Vehicle& b) { return range_m(a) < range_m(b); });
    const Vec3d aim = normalised(prey.position_at(view_time) - muzzle), swing_per_m = gaussian(random) * 5e-5;
    shooters.push_back({view_time, round_count(), plan.rounds_each});
    for (std::size_t i = plan.rounds_each; i-- > 0;) {
      const double flown_m = 8 + 3.9 * static_cast<double>(i);
      const Vec3d direction = normalised(aim + swing_per_m * (flown_m - range_m(prey)) + gaussian(random) * 2e-3);
      const Vec3d a = muzzle + direction * flown_m, b = a + direction * 13.0;
      const double values[] = {a.x, a.y, a.z, b.x, b.y, b.z};
      for (std::size_t column = 0; column < 6; ++column) columns[column].push_back(values[column]);
      start_fractions.push_back(0);
    }
  }
}

}  // namespace fairshot::bench
