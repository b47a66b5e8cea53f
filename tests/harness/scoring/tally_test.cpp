#include "score/scoring/tally.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fairshot/random.hpp"
#include "messages/errors.hpp"
#include "score/scoring/shots_csv.hpp"
#include "score/scoring/tally_fields.hpp"

namespace fairshot::harness {
namespace {

Tally random_tally(Random& random) {
  Tally tally;
  for (const auto& [name, member] : shot_count_fields) tally.shots.*member = random.below(1000);
  for (const auto& [name, member] : seat_count_fields) tally.*member = random.next() >> 4;
  tally.side_kills = std::max(tally.side_kills, tally.kills);
  for (std::uint64_t& count : tally.shots.causes) count = random.below(3);
  for (int i = 0; i < 50; ++i) {
    for (Histogram* each : {&tally.shots.ghost_m, &tally.shots.confirm_ms, &tally.view_error_m, &tally.pop_m,
                            &tally.correction_m, &tally.response_ms}) {
      each->add(std::exp(4 * random.normal()));
    }
  }
  tally.weapons["gun " + std::to_string(random.below(2))] = tally.shots;
  tally.link.down.lost = random.below(1000);
  return tally;
}

TEST(Histogram, PercentilesAreWithinOnePercent) {
  Random random({3});
  Histogram histogram;
  std::vector<double> values;
  EXPECT_FALSE(histogram.percentile(0.5));
  for (int i = 0; i < 2000; ++i) histogram.add(values.emplace_back(std::exp(2 * random.normal())));
  std::ranges::sort(values);
  for (int percent = 1; percent <= 100; ++percent) {
    const double exact = values[percent * 20 - 1];
    EXPECT_NEAR(*histogram.percentile(percent / 100.0 - 1e-9), exact, exact * 0.008);
  }
  histogram.add(std::nan(""));
  EXPECT_GT(*histogram.percentile(1), 1e7);
}

TEST(Tally, MergesInAnyOrderAndSurvivesStorage) {
  Random random({5});
  const SeedTally seed{9, {{0, random_tally(random)}, {1, random_tally(random)}, {1, random_tally(random)}}};
  auto read = nlohmann::ordered_json::parse(nlohmann::ordered_json(seed).dump()).get<SeedTally>();
  EXPECT_EQ(read.seed, 9U);
  std::ranges::reverse(read.clients);
  EXPECT_EQ(read.total(), seed.total());
  EXPECT_EQ(read.of_group(0), seed.clients[0].tally);
  EXPECT_EQ(nlohmann::ordered_json(read.total()).dump(), nlohmann::ordered_json(seed.total()).dump());
}

TEST(Tally, RefusesAStoredTallyThatIsNotOne) {
  for (const char* text :
       {"[]", R"({"inputs": -1})", R"({"shots": 3})", R"({"pop_m": {"first": 9999, "counts": [1]}})"}) {
    EXPECT_THROW(nlohmann::ordered_json::parse(text).get<Tally>(), InputError) << text;
  }
}

TEST(Metrics, FollowFromCounts) {
  Tally tally{.played_us = 2'000'000, .up_bytes = 5000, .perfect_link_rounds = 100, .perfect_link_hits = 20};
  tally.shots.client_rounds = 50;
  tally.shots.registered_hits = 9;
  EXPECT_DOUBLE_EQ(*find_metric("up_kbps")->value(tally), 20);
  EXPECT_DOUBLE_EQ(*find_metric("hit_parity")->value(tally), 0.9);
  EXPECT_EQ(find_metric("scores"), nullptr);
  for (const Metric& metric : metrics()) {
    EXPECT_EQ(metric.value({}).has_value(), metric.name == "rounds" || metric.name == "contested") << metric.name;
  }
}

TEST(Metrics, ThatVersionOneDidNotMeasureAreAbsent) {
  const auto tally = nlohmann::ordered_json::parse(R"({"seats": 1, "played_us": 60000000, "kills": 3, "shots":
      {"rounds": 9, "registered_hits": 4, "contested": 4, "fair": 3, "causes": {"behind_cover": 1}}})")
                         .get<Tally>();
  EXPECT_EQ(find_metric("score")->value(tally), 75);
  EXPECT_EQ(tally.shots.causes[static_cast<std::size_t>(Cause::behind_cover)], 1U);
  for (const char* name : {"overkill", "unseen_hits", "felt_behind_cover", "off_path", "false_peeks_per_min",
                           "corrections_per_min", "correction_p95_m", "response_p95_ms", "kill_share", "violations",
                           "link_trouble", "score_quarter", "score_half", "score_double"}) {
    EXPECT_FALSE(find_metric(name)->value(tally)) << name;
  }
}

TEST(ShotsCsv, KeepsNamesAsText) {
  std::string text;
  append_shot_row(text, "a,\"b\"", {.seed = 1, .shooter = "7", .round = 2, .group = "=1+1", .seen = {"8"}});
  EXPECT_EQ(text, "\"a,\"\"b\"\"\",1,7,2,0,8,,,,0,,\"'=1+1\",0,,,,,,,,1,1,1,,,,,0,0,0\n");
}

}  // namespace
}  // namespace fairshot::harness
