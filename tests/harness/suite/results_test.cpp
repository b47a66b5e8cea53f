#include <gmock/gmock.h>

#include "compare/results/case_totals.hpp"
#include "compare/results/limits.hpp"
#include "fairshot/random.hpp"
#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

/// Each client has a group of its own, and 100 contested rounds of which so many were fair.
SeedTally seed_with_fair(std::uint64_t seed, const std::vector<std::uint64_t>& fair_by_client) {
  SeedTally tally{.seed = seed};
  for (const std::uint64_t fair : fair_by_client) {
    ClientTally& client = tally.clients.emplace_back(ClientTally{.group = tally.clients.size()});
    ShotTally& shots = client.tally.shots;
    shots.rounds = shots.contested = 100;
    shots.agreed = shots.fair = fair;
    shots.causes[static_cast<std::size_t>(Cause::view_error)] = 100 - fair;
  }
  return tally;
}

CaseSummary described_case(const std::vector<SeedTally>& seeds, const std::vector<Limit>& limits = {},
                           bool mirrored = false) {
  std::vector<std::string> names = {"near", "far"};
  names.resize(seeds.front().clients.size());
  CaseTotals totals(names, mirrored);
  for (const SeedTally& seed : seeds) totals.add(seed);
  CaseSummary result;
  result.command = "fairshot run s.toml";
  totals.describe(result);
  check_limits(limits, totals, result);
  return result;
}

TEST(CaseTotals, EqualSeedsGiveStudentsInterval) {
  const CaseSummary result =
      described_case({seed_with_fair(1, {50}), seed_with_fair(2, {60}), seed_with_fair(3, {70})});
  // The standard deviation is 10, and t is 4.3027 for 2 degrees of freedom.
  EXPECT_DOUBLE_EQ(result.metrics.at("score"), 60);
  EXPECT_NEAR(result.intervals.at("score").low, 60 - 24.841, 0.001);
  EXPECT_NEAR(result.intervals.at("score").high, 60 + 24.841, 0.001);
  EXPECT_EQ(result.causes.at("view_error"), 120);
  EXPECT_TRUE(described_case({seed_with_fair(1, {50})}).intervals.empty());
}

TEST(CaseTotals, SeedsThatAllAgreeProveNoMoreThanTheirRoundsDo) {
  // Tables of Wilson's interval give 0.9812 to 1 for 200 of 200.
  const MetricInterval interval =
      described_case({seed_with_fair(1, {100}), seed_with_fair(2, {100})}).intervals.at("score");
  EXPECT_NEAR(interval.low, 98.12, 0.01);
  EXPECT_EQ(interval.high, 100);
}

TEST(CaseTotals, AnAdvantagesIntervalReachesBelowZero) {
  std::vector<SeedTally> seeds = {seed_with_fair(1, {50}), seed_with_fair(2, {50}), seed_with_fair(3, {50})};
  for (SeedTally& seed : seeds) {
    Tally& tally = seed.clients[0].tally;
    tally.peeks = tally.peek_trades = 1;
    tally.peek_behind_us = tally.peek_hit_behind_us = 10000 * seed.seed;
  }
  const CaseSummary result = described_case(seeds);
  for (const char* metric : {"peek_advantage_ms", "peek_hit_advantage_ms"}) {
    EXPECT_NEAR(result.intervals.at(metric).low, -20 - 24.841, 0.001);
    EXPECT_NEAR(result.intervals.at(metric).high, -20 + 24.841, 0.001);
  }
}

TEST(CaseTotals, AMirroredPairCountsAsOneDraw) {
  const std::vector seeds = {seed_with_fair(1, {40}), seed_with_fair(2, {60}), seed_with_fair(3, {51}),
                             seed_with_fair(4, {51})};
  // The pairs score 50 and 51, and t is 12.706 for 1 degree of freedom.
  EXPECT_NEAR(described_case(seeds, {}, true).intervals.at("score").high, 50.5 + 6.353, 0.001);
}

TEST(CaseTotals, IntervalsCoverTheTruthNineteenTimesInTwenty) {
  Random random({7});
  int covered = 0;
  for (int run = 0; run < 400; ++run) {
    std::vector<SeedTally> seeds(run % 2 == 0 ? 8 : 45);
    for (std::size_t seed = 0; seed < seeds.size(); ++seed)
      seeds[seed] = seed_with_fair(seed, {60 + random.next() % 21});
    const MetricInterval interval = described_case(seeds).intervals.at("score");
    covered += interval.low <= 70 && 70 <= interval.high ? 1 : 0;
  }
  EXPECT_NEAR(covered, 380, 13);
}

TEST(Limits, NameTheWorstClientAndSeedOfTheirScope) {
  const CaseSummary result =
      described_case({seed_with_fair(1, {80, 90}), seed_with_fair(2, {100, 80}), seed_with_fair(3, {99, 85})},
                     {{.metric = "score", .min = 89},
                      {.scope = Limit::Scope::group, .group = 0, .metric = "score", .min = 92, .max = 92.5},
                      {.scope = Limit::Scope::worst_client, .metric = "score", .min = 86},
                      {.metric = "ghost_p95_m", .max = 1}});
  EXPECT_FALSE(result.passed);
  const auto gist = [&](std::size_t i) {
    return std::tuple(result.limits[i].passed, result.limits[i].value, result.limits[i].worst_seed);
  };
  EXPECT_EQ(gist(0), std::tuple(true, 89, 1));
  EXPECT_EQ(gist(1), std::tuple(false, 93, 2));
  EXPECT_EQ(gist(2), std::tuple(false, 85, 2));
  EXPECT_EQ(result.limits[2].client, 1);
  EXPECT_EQ(result.limits[2].reproduce, "fairshot run s.toml --seed 2 --shots --new-folder");
  EXPECT_FALSE(result.limits[3].passed) << "what was not measured cannot have kept to a limit";
}

TEST(Limits, TheWorstClientMayBeOneThatHitNothing) {
  SeedTally seed = seed_with_fair(1, {100, 100});
  Tally &sound = seed.clients[0].tally, &other = seed.clients[1].tally;
  sound.shots.confirm_ms.add(100);
  sound.correction_m.add(0.1);
  const auto keeps = [&](const char* metric) {
    const LimitVerdict verdict =
        described_case({seed}, {{.scope = Limit::Scope::worst_client, .metric = metric, .max = 200}}).limits.at(0);
    EXPECT_EQ(verdict.client, verdict.passed ? 0 : 1) << metric;
    return verdict.passed;
  };
  other.shots.missing_ghosts = 1;
  EXPECT_FALSE(keeps("score")) << "its log gives no score";
  other.shots = {.rounds = 100};
  EXPECT_FALSE(keeps("score")) << "it fired, and never hit";
  EXPECT_TRUE(keeps("correction_p95_m")) << "to need no correction is no fault";
  other.shots.contested = 100;
  EXPECT_FALSE(keeps("confirm_p95_ms")) << "every hit was refused";
  other.shots = {};
  EXPECT_TRUE(keeps("score")) << "its group never fires";
  seed.clients[1].group = 0;
  EXPECT_FALSE(keeps("score")) << "it never fired, as its fellows did";
}

TEST(SummaryJson, IsTheSameForSeedsInAnyOrderAndAfterReadingItBack) {
  std::vector<SeedTally> seeds;
  for (std::uint64_t seed = 1; seed <= 40; ++seed)
    seeds.push_back(seed_with_fair(seed, {seed * 7 % 13, 90 + seed % 3}));
  const auto json_of = [&] {
    Summary summary = new_summary();
    CaseSummary& result = summary.cases.emplace_back(
        described_case(seeds, {{.scope = Limit::Scope::worst_client, .metric = "score", .min = 99.5}}));
    result.id = "a \"b\" é";
    result.parameters = {{"link", R"({"loss":0.5,"rtt_ms":200.0})"}, {"netcode.policy", "\"none\""}};
    result.groups[0].link_requested = link_figures({.delay_ms = 0.1}, {.loss = 1.0 / 3});
    return summary_json(summary);
  };
  const std::string json = json_of();
  EXPECT_EQ(summary_json(parse_summary(json, "a")), json);
  std::reverse(seeds.begin(), seeds.end());
  EXPECT_EQ(json_of(), json);
}

TEST(SummaryJson, AFaultIsNamedWithItsPlace) {
  const std::string start = R"({"format": 1, "cases": [{"id": "a", "name": "a", "passed": true, )";
  const std::pair<std::string, std::string> faults[] = {
      {"{\n\"format\": 1,", "b.json: not valid JSON: parse error at line 2"},
      {"[]", "b.json: must be an object"},
      {R"({"format": 2})", "has format 2"},
      {start + R"("metrics": {"score": "99"}}]})", "b.json: cases.0.metrics.score must be a number"},
      {start + R"("metrics": {}, "per_seed": [{"seed": -1}]}]})", "cases.0.per_seed.0.seed must be a count"},
      {start + R"("metrics": {}, "parameters": {"a": )" + std::string(99'999, '[') + std::string(99'999, ']') + "}}]}",
       "nested too deeply"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse_summary(fault.first, "b.json"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace fairshot::harness
