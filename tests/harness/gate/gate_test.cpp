// The gate on made-up seeds, whose true distributions are known.
#include "compare/gate/gate.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "compare/gate/baseline.hpp"
#include "messages/errors.hpp"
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
  // Two checks at 0.8% leave 0.1% a test. Tables give t = 3.787 for 14 degrees of freedom; the error is 0.1069.
  const GateCase judged = run_gate(baseline, current, {.false_alarm_rate = 0.008}).cases[0];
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

TEST(Gate, WatchesHitsAndBandwidthAndTheVictimsSideByDefault) {
  const std::tuple<const char*, double, double> losses[] = {
      {"contested", 1000, 100},    {"hit_rate", 0.4, 0.2},           {"down_kbps", 44, 360},
      {"up_kbps", 30, 40},         {"unseen_hits", 0, 0.02},         {"violations", 0, 1},
      {"off_path", 0.01, 0.05},    {"felt_behind_cover", 0.05, 0.1}, {"false_peeks_per_min", 0, 1},
      {"score_quarter", 90, 80},   {"corrections_per_min", 3, 30},   {"response_p95_ms", 17, 100},
      {"through_defence", 0, 0.02}};
  for (const auto& [metric, before, after] : losses) {
    const Summary good = suite_of(metric, std::vector(8, before)), bad = suite_of(metric, std::vector(8, after), 101);
    EXPECT_EQ(verdict_of(good, bad), GateVerdict::regressed) << metric;
    EXPECT_EQ(verdict_of(bad, good), GateVerdict::pass) << metric;
  }
}

TEST(Gate, AChangeByAFactorCannotHideInItsOwnSpread) {
  EXPECT_EQ(verdict_of(suite_of("violations", std::vector(8, 0.0)),
                       suite_of("violations", {50, 900, 60, 20, 75, 30, 400, 45})),
            GateVerdict::regressed);
  EXPECT_EQ(verdict_of(suite_of("contested", {400, 1500, 700, 1900, 600, 1100, 500, 1300}),
                       suite_of("contested", {150, 40, 190, 70, 110, 60, 130, 50})),
            GateVerdict::regressed);
}

/// An honest group and a cheating one, each with the same figure in every seed.
Summary honest_and_cheat(const std::string& metric, double honest, double cheat) {
  Summary summary = suite_of(metric, std::vector(8, honest + cheat));
  summary.cases[0].groups = {{suite_of(metric, std::vector(8, honest)).cases[0], "honest"},
                             {suite_of(metric, std::vector(8, cheat)).cases[0], "cheat"}};
  summary.cases[0].groups[1].cheat = "stay-late";
  return summary;
}

TEST(Gate, AShareOfKillsMayMoveNeitherWay) {
  const Summary even = honest_and_cheat("kill_share", 0.5, 0.5);
  EXPECT_EQ(verdict_of(even, honest_and_cheat("kill_share", 0.45, 0.55)), GateVerdict::regressed);
  EXPECT_EQ(verdict_of(even, honest_and_cheat("kill_share", 0.55, 0.45)), GateVerdict::regressed);
  EXPECT_EQ(verdict_of(even, honest_and_cheat("kill_share", 0.49, 0.51)), GateVerdict::pass);
}

TEST(Gate, ACheatsLargeGainCannotPassForNoise) {
  Summary even = honest_and_cheat("kill_share", 0.5, 0.5), gained = even, same = even;
  const auto set_shares = [](Summary& summary, const std::vector<double>& shares) {
    for (std::size_t seed = 0; seed < shares.size(); ++seed) {
      summary.cases[0].groups[0].per_seed[seed].metrics["kill_share"] = 1 - shares[seed];
      summary.cases[0].groups[1].per_seed[seed].metrics["kill_share"] = shares[seed];
    }
  };
  set_shares(even, {.3, .7, .4, .6, .5, .5, .35, .65});
  set_shares(same, {.7, .3, .6, .4, .5, .5, .65, .35});
  set_shares(gained, {.95, .55, .85, .65, .75, .75, .9, .6});
  EXPECT_EQ(verdict_of(even, same), GateVerdict::pass);
  EXPECT_EQ(verdict_of(even, gained), GateVerdict::inconclusive);
}

TEST(Gate, HonestClientsMayNotGainViolationsNorCheatsLoseThem) {
  const Summary baseline = honest_and_cheat("violations", 0, 100);
  EXPECT_EQ(verdict_of(baseline, honest_and_cheat("violations", 2, 100)), GateVerdict::regressed);
  EXPECT_EQ(verdict_of(baseline, honest_and_cheat("violations", 0, 0)), GateVerdict::regressed);
  EXPECT_EQ(verdict_of(baseline, honest_and_cheat("violations", 0, 300)), GateVerdict::pass);
}

TEST(Gate, AMirroredPairIsOneDraw) {
  Summary baseline = suite_of("score", {99.2, 99.2, 99.6, 99.6, 99.2, 99.2, 99.6, 99.6});
  Summary current = suite_of("score", {97.6, 97.6, 97.2, 97.2, 97.6, 97.6, 97.2, 97.2}, 101);
  baseline.cases[0].mirrored = current.cases[0].mirrored = true;
  // Tables give t = 5.208 at 0.1% for 6 degrees of freedom, and four pairs a side give an error of 0.1633.
  const GateCase judged = run_gate(baseline, current, {.false_alarm_rate = 0.008}).cases[0];
  EXPECT_NEAR(judged.checks.at(0).interval->high, -2 + 0.8504, 1e-3);
  EXPECT_EQ(judged.checks[0].worst_seed, 103U);

  current = baseline;
  current.cases[0].per_seed.resize(6);
  EXPECT_THAT(run_gate(baseline, current).cases[0].reasons.at(0), HasSubstr("the current results 3"));
}

TEST(Gate, ShowsThePooledFigureThatTheResultsShow) {
  Summary current = suite_of("score", {40, 44, 40, 44});
  current.cases[0].metrics["score"] = 43.47;
  EXPECT_EQ(run_gate(steady, current).cases[0].checks.at(0).current, 43.47);
}

TEST(Gate, NeitherAbsentClientsNorAnUnfinishedRunPass) {
  Summary absent = steady, unfinished = steady;
  absent.cases[0].failure = "2 of 4 clients never played";
  unfinished.unplayed = {{"other", "other"}};
  EXPECT_EQ(verdict_of(steady, absent), GateVerdict::regressed);
  EXPECT_FALSE(run_gate(unfinished, unfinished).passed());
}

TEST(GateThresholds, AFileOverridesTheDefaults) {
  const testing::ScratchFolder folder;
  const Thresholds thresholds = read_thresholds(folder.write("gate.toml", R"(
    min_seeds = 6
    [metrics]
    score = 3
    pop_p99_m = false
    down_kbps = { effect = 2, relative = 0.1 }
    confirm_p95_ms = false
    agreement = 0.2
    contested = { relative = 0.5 }
    worst_client.pop_p99_m = 0.5
    [[cases]]
    match = "ladder/*"
    metrics.score = { must_catch = 0 }
  )"));
  EXPECT_EQ(thresholds.min_seeds, 6U);
  EXPECT_FALSE(thresholds.metrics.contains("pop_p99_m"));
  EXPECT_FALSE(thresholds.metrics.contains("worst_client.confirm_p95_ms"));
  EXPECT_EQ(thresholds.metrics.at("worst_client.agreement").effect, 0.2);
  EXPECT_EQ(thresholds.metrics.at("worst_client.pop_p99_m").effect, 0.5);
  EXPECT_EQ(thresholds.metrics.at("contested").relative, 0.5);
  EXPECT_EQ(thresholds.for_case("duel", "duel").at("score").must_catch, 4);
  EXPECT_EQ(thresholds.for_case("ladder/rtt=50", "ladder").at("score").must_catch, 0);
  EXPECT_EQ(verdict_of(steady, suite_of("score", std::vector(8, 97.4)), thresholds), GateVerdict::pass);
  const Summary lean = suite_of("down_kbps", std::vector(8, 50.0)), fat = suite_of("down_kbps", std::vector(8, 60.0));
  EXPECT_EQ(verdict_of(lean, fat, thresholds), GateVerdict::regressed);

  for (const auto& [text, cause] : {std::pair{"[metrics]\nscroe = 1", "did you mean 'score'"},
                                    {"[metrics]\nscore = 0", "above 0"},
                                    {"[metrics]\nworst_client.rounds = 5", "cannot be gated"},
                                    {"[metrics]\nkills = { relative = 0.1 }", "needs an effect"}}) {
    const std::filesystem::path file = folder.write("bad.toml", text);
    EXPECT_THAT([&] { read_thresholds(file); },
                ::testing::ThrowsMessage<InputError>(AllOf(HasSubstr("bad.toml:2"), HasSubstr(cause))));
  }
}

TEST(GateBaseline, OnlyAWholeSoundRunBecomesOne) {
  Summary shard = steady, broken = steady, failed = steady, pairs = suite_of("score", {1, 2, 3, 4});
  shard.suite_cases = 2;
  broken.cases[0].error = "nothing contested";
  failed.cases[0].passed = false;
  pairs.cases[0].mirrored = true;
  for (const Summary& unfit : {shard, broken, failed, pairs, suite_of("score", {99})}) {
    EXPECT_THROW(as_baseline(unfit, "run"), InputError);
  }
  EXPECT_NO_THROW(as_baseline(pairs, "run", {.min_seeds = 2}));
}

}  // namespace
}  // namespace fairshot::harness
