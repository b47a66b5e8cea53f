// The gate on made-up seeds, whose true distributions are known.
#include "harness/gate/gate.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "fairshot/random.hpp"
#include "harness/support/input_error.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

using ::testing::HasSubstr;

Summary suite_of(const std::string& metric, const std::vector<double>& values, std::uint64_t seed = 1) {
  CaseSummary result;
  result.id = "duel";
  result.command = "fairshot run duel.toml";
  for (const double value : values) result.per_seed.push_back({seed++, {{metric, value}, {"contested", 1000}}});
  return {.cases = {result}};
}

GateVerdict verdict_of(const Summary& baseline, const Summary& current, const Thresholds& thresholds = {}) {
  return run_gate(baseline, current, thresholds).cases.at(0).verdict;
}

const Summary steady = suite_of("score", {99.2, 99.6, 99.2, 99.6, 99.2, 99.6, 99.2, 99.6});

TEST(Gate, NamesTheSizeIntervalCauseAndWorstSeed) {
  Summary baseline = steady, current = suite_of("score", {97.6, 97.2, 97.6, 97.2, 97.6, 97.2, 97.6, 97.2}, 101);
  for (SeedFigures& seed : baseline.cases[0].per_seed) seed.causes = {{"clamped", 5}, {"input_lost", 1}};
  for (SeedFigures& seed : current.cases[0].per_seed) seed.causes = {{"clamped", 14}, {"input_lost", 12}};
  // One check at 0.3% leaves 0.1% a test. Tables give t = 3.787 for 14 degrees of freedom; the error is 0.1069.
  const GateCase judged = run_gate(baseline, current, {.false_alarm_rate = 0.003}).cases[0];
  const GateCheck& check = judged.checks.at(0);
  EXPECT_EQ(judged.verdict, GateVerdict::regressed);
  EXPECT_NEAR(check.interval->low, -2.4049, 1e-4);
  EXPECT_NEAR(check.interval->high, -1.5951, 1e-4);
  EXPECT_EQ(check.cause->name, "input_lost");
  EXPECT_NEAR(check.cause->current, 0.012, 1e-12);
  EXPECT_THAT(judged.reproduce, HasSubstr("102"));

  const GateResult reversed = run_gate(current, baseline);
  EXPECT_TRUE(reversed.passed());
  EXPECT_TRUE(reversed.cases[0].checks[0].improved);
}

TEST(Gate, IdenticalResultsPassHoweverFewOrNoisy) {
  for (const Summary& summary : {suite_of("score", {80}), suite_of("score", {100, 10, 95, 40})}) {
    EXPECT_TRUE(run_gate(summary, summary).passed());
  }
}

TEST(Gate, ACertainChangeTooSmallToMatterPasses) {
  EXPECT_EQ(verdict_of(suite_of("score", std::vector(500, 99.9)), suite_of("score", std::vector(500, 99.5))),
            GateVerdict::pass);
}

TEST(Gate, PairingFindsAShiftThatTheSpreadOfSeedsWouldHide) {
  const Summary baseline = suite_of("ghost_p95_m", {.1, .5, .2, .4, .3, .6, .1, .2});
  const std::vector shifted{.2, .6, .3, .5, .4, .7, .2, .3};
  EXPECT_EQ(verdict_of(baseline, suite_of("ghost_p95_m", shifted)), GateVerdict::regressed);
  EXPECT_EQ(verdict_of(baseline, suite_of("ghost_p95_m", shifted, 101)), GateVerdict::pass);
}

TEST(Gate, WhatCannotBeToldNeverPasses) {
  for (const Summary& current : {suite_of("score", {99.4}), suite_of("score", {99.4, 99.5, 99.3}),
                                 suite_of("score", {100, 100, 100, 100, 100, 100, 100, 88}),
                                 suite_of("agreement", {1, 1, 1, 1}), suite_of("score", {})}) {
    EXPECT_EQ(verdict_of(steady, current), GateVerdict::inconclusive);
  }
  // A fault that wrecks one seed in four widens its own interval.
  EXPECT_EQ(verdict_of(suite_of("ghost_p95_m", {.1, .11, .1, .12, .1, .1, .09, .1}),
                       suite_of("ghost_p95_m", {.1, 9, .1, .1, .1, 7, .1, .1})),
            GateVerdict::inconclusive);
  Summary edited = steady;
  edited.cases[0].metrics["score"] = 50;
  EXPECT_EQ(verdict_of(steady, edited), GateVerdict::inconclusive);
}

TEST(Gate, MissingOrChangedCasesAreStale) {
  const auto changed = [](const std::function<void(Summary&)>& change) {
    Summary current = steady;
    change(current);
    std::vector<GateVerdict> verdicts;
    for (const GateCase& judged : run_gate(steady, current).cases) verdicts.push_back(judged.verdict);
    return verdicts;
  };
  constexpr GateVerdict stale = GateVerdict::stale;
  EXPECT_EQ(changed([](Summary& s) { s.cases[0].id = "renamed"; }), (std::vector{stale, stale}));
  EXPECT_EQ(changed([](Summary& s) { s.cases[0].conditions = "other"; }), std::vector{stale});
  EXPECT_EQ(changed([](Summary& s) { ++s.metrics_version; }), std::vector{stale});
  EXPECT_EQ(changed([](Summary& s) { s.cases[0].error = "nothing contested"; }), std::vector{GateVerdict::regressed});
  EXPECT_FALSE(run_gate({}, {}).passed());
}

TEST(Gate, OneGroupCanRegressWhileTheCaseHolds) {
  Summary baseline = steady;
  baseline.cases[0].groups = {{steady.cases[0], "near"}, {steady.cases[0], "far"}};
  Summary current = baseline;
  for (SeedFigures& seed : current.cases[0].groups[1].per_seed) seed.metrics["score"] -= 3;
  const GateCase judged = run_gate(as_baseline(baseline, "run"), current).cases[0];
  EXPECT_EQ(judged.verdict, GateVerdict::regressed);
  EXPECT_EQ(judged.checks[0].group, "far");
}

/// Five cases with a skewed score, a heavy-tailed percentile, a figure in steps of a tick and a rare count.
Summary noisy_suite(Random& random, int seeds, double score_shift = 0) {
  Summary summary;
  for (int index = 0; index < 5; ++index) {
    CaseSummary& result = summary.cases.emplace_back();
    result.id = std::to_string(index);
    for (int seed = 0; seed < seeds; ++seed) {
      result.per_seed.push_back(
          {random.next(),
           {{"score", 100 + 0.3 * std::log(1 - random.uniform()) - (index == 0 ? score_shift : 0)},
            {"ghost_p95_m", 0.2 * std::exp(0.6 * random.normal())},
            {"confirm_p95_ms", 200 + 33.3 * random.below(2)},
            {"disconnects", random.chance(0.1) ? 1 : 0}}});
    }
  }
  return summary;
}

TEST(Gate, UnchangedCodeRarelyFailsAndARealLossRarelyPasses) {
  Random random({1});
  for (const auto& [before, after] : {std::pair{8, 8}, {6, 16}, {16, 6}}) {
    int failures = 0;
    for (int trial = 0; trial < 600; ++trial) {
      const Summary baseline = noisy_suite(random, before);
      failures += run_gate(baseline, noisy_suite(random, after)).passed() ? 0 : 1;
    }
    EXPECT_LE(failures, 3) << before << " against " << after << " seeds";
  }
  int caught = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Summary baseline = noisy_suite(random, 8);
    caught += verdict_of(baseline, noisy_suite(random, 8, 1.5)) == GateVerdict::regressed ? 1 : 0;
  }
  EXPECT_GE(caught, 190);
}

TEST(GateThresholds, AFileOverridesTheDefaults) {
  const testing::ScratchFolder folder;
  const Thresholds thresholds = read_thresholds(folder.write("gate.toml", R"(
    min_seeds = 6
    [metrics]
    score = 3
    pop_p99_m = false
    down_kbps = { effect = 2, relative = 0.1 }
    [[cases]]
    match = "ladder/*"
    metrics.score = { must_catch = 0 }
  )"));
  EXPECT_EQ(thresholds.min_seeds, 6U);
  EXPECT_FALSE(thresholds.metrics.contains("pop_p99_m"));
  EXPECT_EQ(thresholds.for_case("duel", "duel").at("score").must_catch, 4);
  EXPECT_EQ(thresholds.for_case("ladder/rtt=50", "ladder").at("score").must_catch, 0);
  EXPECT_EQ(verdict_of(steady, suite_of("score", std::vector(8, 97.4)), thresholds), GateVerdict::pass);
  const Summary lean = suite_of("down_kbps", std::vector(8, 50.0)), fat = suite_of("down_kbps", std::vector(8, 60.0));
  EXPECT_EQ(verdict_of(lean, fat, thresholds), GateVerdict::regressed);

  for (const auto& [text, cause] : {std::pair{"[metrics]\nscroe = 1", "did you mean 'score'"},
                                    {"[metrics]\nscore = 0", "above 0"},
                                    {"[metrics]\nrounds = 5", "cannot be gated"},
                                    {"[metrics]\nup_kbps = { relative = 0.1 }", "needs an effect"}}) {
    const std::filesystem::path file = folder.write("bad.toml", text);
    EXPECT_THAT([&] { read_thresholds(file); },
                ::testing::ThrowsMessage<InputError>(AllOf(HasSubstr("bad.toml:2"), HasSubstr(cause))));
  }
}

TEST(GateBaseline, OnlyAWholeSoundRunBecomesOne) {
  Summary shard = steady, broken = steady;
  shard.suite_cases = 2;
  broken.cases[0].error = "nothing contested";
  EXPECT_THROW(as_baseline(shard, "run"), InputError);
  EXPECT_THROW(as_baseline(broken, "run"), InputError);
}

}  // namespace
}  // namespace fairshot::harness
