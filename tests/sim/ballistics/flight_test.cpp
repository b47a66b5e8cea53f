#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <map>

#include "ballistics/atmosphere.hpp"
#include "ballistics/firing_table.hpp"
#include "bots/lead.hpp"
#include "rules/angles.hpp"
#include "support/files.hpp"

namespace fairshot::sim {
namespace {

using CsvRow = std::vector<std::string>;

/// These files quote nothing.
std::vector<CsvRow> reference_rows(std::string_view name) {
  std::istringstream text(testing::read_text(testing::outside_data("ballistics") / name));
  std::vector<CsvRow> rows;
  std::string line;
  std::getline(text, line);
  while (std::getline(text, line)) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

TEST(Flight, MatchesOtherCalculatorsAtEveryTickRate) {
  const std::vector<CsvRow> cases = reference_rows("trajectory_cases.csv");
  if (cases.empty()) GTEST_SKIP() << "the reference trajectories are not here";
  constexpr double yard = 0.9144, inch = 0.0254, foot = 0.3048, mph = 0.44704;
  int checked = 0;
  for (const CsvRow& shot : cases) {
    const Drag drag{shot[1] == "G1" ? DragModel::g1 : DragModel::g7, std::stof(shot[2])};
    const auto muzzle_mps = static_cast<float>(std::stod(shot[4]) * foot);
    const double sight_m = std::stod(shot[5]) * inch;
    const double zero_m = shot[6].empty() ? 0 : std::stod(shot[6]) * yard;
    const double elevation =
        zero_m == 0 ? std::stod(shot[7]) : (sight_m + level_fire(drag, muzzle_mps, zero_m)->drop_m) / zero_m;
    const float wind_rad = radians(std::stof(shot[10]));
    // Saturated air at 15 C holds 1,705 Pa of water vapour, which is 37.8% lighter than air.
    const Surroundings air{
        .wind_mps = Vec3f{std::cos(wind_rad), std::sin(wind_rad), 0} * static_cast<float>(std::stod(shot[9]) * mph),
        .air_density = 1 - 0.378F * 1705 / 101325 * std::stof(shot[12]) / 100};
    const Projectile round{{0, 0, -sight_m}, Vec3f(Vec3d{std::cos(elevation), 0, std::sin(elevation)}) * muzzle_mps};
    for (const CsvRow& point : reference_rows("trajectory_points.csv")) {
      if (point[0] != shot[0]) continue;
      const double range_m = std::stod(point[1]) * yard;
      const double speed_mps = std::stod(point[2]) * foot, time_s = std::stod(point[6]);
      const double path_m = std::stod(point[4]) * inch, windage_m = std::stod(point[5]) * inch;
      const double drop_m = range_m * elevation - sight_m - path_m;
      for (const float hz : {20.0F, 30.0F, 60.0F, 128.0F}) {
        SCOPED_TRACE(shot[0] + " at " + point[1] + " yd, " + std::to_string(hz) + " Hz");
        const Arrival arrival = *fly_to_range(drag, air, 1 / hz, round, range_m);
        // The references are rounded to 1 ms and 0.1 in.
        EXPECT_NEAR(length(arrival.round.velocity_mps), speed_mps, 0.003 * speed_mps);
        EXPECT_NEAR(arrival.time_s, time_s, std::max(0.003 * time_s, 0.0006));
        // One gives a nominal 0 at 100 yd, which its own elevation and time of flight put at -0.13 in.
        const bool nominal = zero_m == 0 && path_m == 0;
        EXPECT_NEAR(arrival.round.position.z, nominal ? -0.13 * inch : path_m, 0.01 * drop_m + 0.05 * inch);
        EXPECT_NEAR(arrival.round.position.y, windage_m, 0.02 * std::abs(windage_m) + 0.1 * inch);
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 200);
}

TEST(Flight, FollowsTheClosedFormWhereDragIsLevel) {
  // G7 has Cd 0.1194 from Mach 0.15 to 0.6, so v = v0 exp(-k x).
  const double k = 1.225 * std::numbers::pi / 8 * 0.1194 / (0.1 * 703.07);
  const TableRow row = *level_fire({DragModel::g7, 0.1F}, 190, 100);
  EXPECT_NEAR(row.speed_mps, 190 * std::exp(-k * 100), 0.15);
  EXPECT_NEAR(row.time_s, (std::exp(k * 100) - 1) / (k * 190), 2e-4);
  EXPECT_FALSE(level_fire({DragModel::g1, 0.01F}, 200, 5000));
}

TEST(Atmosphere, MatchesTheStandardTable) {
  const std::map<float, std::pair<double, double>> table = {
      {0, {1.2250, 340.29}}, {3000, {0.90912, 328.58}}, {6000, {0.65970, 316.43}}, {11000, {0.36392, 295.07}}};
  for (const auto& [altitude_m, air] : table) {
    EXPECT_NEAR(sea_level_density_kgpm3 * air_ratio(density_series, altitude_m), air.first, 4e-4 * air.first);
    EXPECT_NEAR(sea_level_sound_mps / air_ratio(mach_series, altitude_m), air.second, 4e-4 * air.second);
  }
  // At 6,000 m, 633 m/s is Mach 2, where G1 has Cd 0.5934.
  const float later_mps = flown({DragModel::g1, 1}, {}, 0.01F, {{0, 0, 6000}, {632.86F, 0, 0}}).velocity_mps.x;
  EXPECT_NEAR((632.86 - later_mps) / 0.01, 0.6597 * std::numbers::pi / 8 * 0.5934 * 632.86 * 632.86 / 703.07, 0.2);
}

/// Random rounds near the ground, and all that flight makes of them.
struct RandomRounds {
  static constexpr std::size_t count = 203;

  RandomRounds() {
    Random random({7});
    for (std::size_t i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        from[axis][i] = axis < 2 ? random.uniform(-1e5, 1e5) : random.uniform(-2, i % 2 == 0 ? 20 : 15000);
        velocity[axis][i] = i == 5 ? 0 : static_cast<float>(random.uniform(-1200, 1200));
      }
      start[i] = i % 3 == 0 ? static_cast<float>(random.uniform()) : 0;
    }
    reach.fill(1);
  }

  void fly_in_batches_of(std::size_t size) {
    for (std::size_t i = 0; i < count; i += size) {
      fly({DragModel::g7, 0.2F}, {{3, -4, 1}, 0}, 1.0F / 60,
          {std::min(size, count - i), &from[0][i], &from[1][i], &from[2][i], &start[i], &velocity[0][i],
           &velocity[1][i], &velocity[2][i], &to[0][i], &to[1][i], &to[2][i], &reach[i]});
    }
  }
  bool operator==(const RandomRounds&) const = default;

  std::array<std::array<double, count>, 3> from{}, to{};
  std::array<std::array<float, count>, 3> velocity{};
  std::array<float, count> start{}, reach{};
};

TEST(Flight, HasTheSameBitsOnEveryInstructionSetAndInEveryLane) {
  RandomRounds expected;
  expected.fly_in_batches_of(1);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const std::size_t size : {1, 4, 7, 21, 203}) {
      RandomRounds rounds;
      rounds.fly_in_batches_of(size);
      EXPECT_TRUE(rounds == expected) << hwy::TargetName(target) << " in batches of " << size;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Flight, StopsAtTheGround) {
  RandomRounds rounds;
  rounds.fly_in_batches_of(RandomRounds::count);
  int stopped = 0;
  for (std::size_t i = 0; i < RandomRounds::count; ++i) {
    const double from = rounds.from[2][i], to = rounds.to[2][i];
    EXPECT_NEAR(rounds.reach[i], to >= 0 ? 1 : from <= 0 ? 0 : from / (from - to), 1e-5);
    stopped += to < 0 ? 1 : 0;
  }
  EXPECT_GT(stopped, 10);
}

TEST(Lead, BringsARoundToATurningTarget) {
  const Drag drag{DragModel::g1, 0.42F};
  const Surroundings air{{10, -15, 0}};
  const Projectile gun{{0, 0, 1500}, {120, 10, -5}};
  const Motion target{{350, 40, 1520}, {60, 100, 10}, {-30, 18, 0}};
  const Lead lead = ballistic_lead(gun, 844, drag, air, target);
  Projectile round{gun.position, gun.velocity_mps + lead.direction * 844.0F};
  double nearest_m = 1e9;
  for (int step = 1; step < 5000; ++step) {
    round = flown(drag, air, 2e-4F, round);
    nearest_m = std::min(nearest_m, length(round.position - target.after(step * 2e-4F).position));
  }
  EXPECT_LT(nearest_m, 0.4);
  // A 3-4-5 triangle.
  EXPECT_NEAR(straight_lead({}, 50, {{40, 0, 0}, {0, 30, 0}}).direction.y, 0.6, 1e-3);
}

}  // namespace
}  // namespace fairshot::sim
