// Resamples pools of seeds, whose pooled figures are then the truth, and counts the intervals that hold it.
#include <gmock/gmock.h>

#include "compare/results/case_totals.hpp"
#include "describe/scenario/scenario.hpp"
#include "fairshot/random.hpp"
#include "infantry/playable/playable_infantry.hpp"

namespace fairshot::harness {
namespace {

CaseSummary described_seeds(std::vector<SeedTally> seeds) {
  CaseTotals totals({"all"});
  for (std::size_t place = 0; place < seeds.size(); ++place) {
    seeds[place].seed = place;
    totals.add(seeds[place]);
  }
  CaseSummary result;
  totals.describe(result);
  return result;
}

/// By metric, over runs of 4 and of 8 seeds.
Figures coverage_of(const std::vector<SeedTally>& pool) {
  constexpr int runs = 300;
  const Figures truth = described_seeds(pool).metrics;
  Random random({3});
  Figures coverage;
  for (int run = 0; run < runs; ++run) {
    std::vector<SeedTally> seeds(run % 2 == 0 ? 4 : 8);
    for (SeedTally& seed : seeds) seed = pool[random.next() % pool.size()];
    for (const auto& [name, interval] : described_seeds(seeds).intervals) {
      coverage[name] += interval.low <= truth.at(name) && truth.at(name) <= interval.high ? 1.0 / runs : 0;
    }
  }
  return coverage;
}

// Of 300 runs that each cover with 95%, fewer than 92% do so once in 100 times.
constexpr double least_coverage = 0.92;

TEST(Coverage, HoldsForPercentilesThatAreSteppedSkewedOrDifferBySeed) {
  Random random({5});
  std::vector<SeedTally> pool(200);
  for (SeedTally& seed : pool) {
    Tally& tally = seed.clients.emplace_back().tally;
    const double loss = 0.2 + 0.05 * random.uniform(), scale = std::exp(0.15 * random.normal());
    for (int round = 0; round < 150; ++round) {
      double confirm_ms = 200;
      while (random.chance(loss)) confirm_ms += 100.0 / 3;
      tally.shots.confirm_ms.add(confirm_ms);
      tally.shots.ghost_m.add(0.1 * std::exp(random.normal()));
      tally.view_error_m.add(scale * std::abs(random.normal()));
    }
  }
  const Figures coverage = coverage_of(pool);
  for (const char* metric : {"confirm_p95_ms", "ghost_p95_m", "view_error_p95_m"}) {
    EXPECT_GE(coverage.at(metric), least_coverage) << metric;
  }
  // Any interval covers if it is wide enough. The true value is 0.518, and 1,200 draws have an error of 0.032.
  const MetricInterval ghost = described_seeds({pool.begin(), pool.begin() + 8}).intervals.at("ghost_p95_m");
  EXPECT_LT(ghost.high - ghost.low, 0.3);
}

TEST(Coverage, HoldsForPlayedMatches) {
  const GameMaker game = {"infantry", [](const MatchSetup& setup, Options& world) {
                            return std::make_unique<sim::PlayableInfantry>(setup, world);
                          }};
  const std::string scenario =
      "duration_s = 10\nlethal = false\n[[clients]]\ncount = 4\nlink = { rtt_ms = 100, jitter_ms = 5, loss = 0.2 }";
  const MatchSpec match = parse_cases(scenario, "a", {.games = {&game, 1}}).at(0).match;
  std::vector<SeedTally> pool;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) pool.push_back({seed, {{0, play_match(match, seed)->total()}}});
  const Figures coverage = coverage_of(pool);
  for (const char* metric : {"score", "confirm_p95_ms", "ghost_p95_m", "view_error_p95_m", "pop_p99_m"}) {
    EXPECT_GE(coverage.at(metric), least_coverage) << metric;
  }
}

}  // namespace
}  // namespace fairshot::harness
