// The gate's rates of false alarms and of misses, on draws from distributions that break a t-test's premises.
#include <gmock/gmock.h>

#include "compare/gate/gate.hpp"
#include "fairshot/random.hpp"

namespace fairshot::harness {
namespace {

SeedFigures noisy_seed(Random& random, std::uint64_t seed, double score_shift) {
  const auto log_normal = [&](double median, double spread) { return median * std::exp(spread * random.normal()); };
  // Pareto's, with no finite variance.
  const auto heavy_tailed = [&](double least) { return least / std::pow(1 - random.uniform(), 1 / 1.5); };
  double worst_score = 100;
  for (int client = 0; client < 8; ++client) {
    int fair = 0;
    for (int round = 0; round < 6; ++round) fair += random.chance(0.98) ? 1 : 0;
    worst_score = std::min(worst_score, 100.0 * fair / 6);
  }
  return {.seed = seed,
          .metrics = {{"score", 100 + 0.3 * std::log(1 - random.uniform()) - score_shift},
                      {"ghost_p95_m", log_normal(0.2, 0.6)},
                      {"correction_p95_m", heavy_tailed(0.05)},
                      {"confirm_p95_ms", 200 + 33.3 * random.below(2)},
                      {"contested", std::round(log_normal(100, 0.5))},
                      {"kill_share", random.below(9) / 8.0},
                      {"unseen_hits", random.chance(0.05) ? 0.02 : 0},
                      {"disconnects", random.chance(0.1) ? 1 : 0}},
          .worst_client = {{"score", worst_score},
                           {"confirm_p95_ms", random.chance(0.1) ? heavy_tailed(2000) : 250},
                           {"hit_rate", random.chance(0.3) ? 0 : 0.2 * random.uniform()}}};
}

/// In a mirrored suite, the two seeds of a pair play out alike.
Summary noisy_suite(Random& random, int draws, bool mirrored, double score_shift = 0) {
  Summary summary;
  const std::uint64_t first = 1 + 2 * (random.next() >> 16);
  for (int index = 0; index < 3; ++index) {
    CaseSummary& result = summary.cases.emplace_back();
    result.id = std::to_string(index);
    result.mirrored = mirrored;
    for (int draw = 0; draw < draws; ++draw) {
      result.per_seed.push_back(noisy_seed(random, first + result.per_seed.size(), index == 0 ? score_shift : 0));
      if (mirrored) ++result.per_seed.emplace_back(SeedFigures(result.per_seed.back())).seed;
    }
  }
  return summary;
}

TEST(GateRates, UnchangedCodeFailsAtMostOnceIn200) {
  Random random({1});
  constexpr int trials = 600;
  int failures = 0, runs = 0;
  for (const auto& [before, after, mirrored] :
       {std::tuple{4, 4, false}, {8, 8, false}, {6, 16, false}, {16, 6, false}, {5, 5, true}}) {
    int own = 0;
    for (int trial = 0; trial < trials; ++trial, ++runs) {
      const Summary baseline = noisy_suite(random, before, mirrored);
      own += run_gate(baseline, noisy_suite(random, after, mirrored)).passed() ? 0 : 1;
    }
    // A true rate of 0.5% exceeds this once in 250 times.
    EXPECT_LE(own, 8) << before << " against " << after << " draws";
    failures += own;
  }
  EXPECT_LE(failures, runs / 200);
}

TEST(GateRates, ARealLossRarelyPasses) {
  Random random({2});
  int caught = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Summary baseline = noisy_suite(random, 8, false);
    caught += run_gate(baseline, noisy_suite(random, 8, false, 1.5)).cases[0].verdict == GateVerdict::regressed ? 1 : 0;
  }
  EXPECT_GE(caught, 190);
}

}  // namespace
}  // namespace fairshot::harness
