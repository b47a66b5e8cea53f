#include <gtest/gtest.h>

#include <sstream>

#include "harness/logs/log_results.hpp"
#include "harness/support/input_error.hpp"

namespace fairshot::harness {
namespace {

Summary scored_logs(const std::vector<std::string>& files, const std::vector<std::string>& sets = {}) {
  const LogOptions options = read_log_options(sets);
  ShotLog log(options.miss);
  char name = 'a';
  for (const std::string& file : files) {
    std::istringstream bytes(file);
    log.read(bytes, name++ + std::string(".csv"));
  }
  log.finish();
  std::vector<std::string> notes;
  return score_log(log, options, notes);
}

std::string log_complaint(const std::vector<std::string>& files) {
  try {
    scored_logs(files);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

const std::string log_header = "shooter,round,seen_target,registered_target,ghost_m\n";
// One fair hit, one ghost, one refused, one never seen, and a double miss.
const std::string clean_log = log_header + "1,1,7,7,0.25\n1,2,7,7,1.5\n1,3,7,,\n2,1,,8,0.5\n2,2,,,\n";

TEST(ShotLog, ScoresOneFile) {
  const CaseSummary result = scored_logs({clean_log}).cases.at(0);
  EXPECT_EQ(result.metrics.at("rounds"), 5);
  EXPECT_EQ(result.metrics.at("agreement"), 0.5);
  EXPECT_EQ(result.metrics.at("score"), 25);
  EXPECT_EQ(result.metrics.at("unmatched"), 0);
  EXPECT_FALSE(result.metrics.contains("true_agreement") || result.metrics.contains("behind_cover"));
  EXPECT_EQ(result.causes, (CauseCounts{{"ghost_too_far", 1}, {"unexplained", 2}}));
  EXPECT_EQ(result.clients.at(1).name, "2");
}

TEST(ShotLog, TakesAFairDistanceAndLimits) {
  const CaseSummary result = scored_logs({clean_log}, {"fair_distance_m=2", "limits.score.min=60"}).cases.at(0);
  EXPECT_EQ(result.metrics.at("score"), 50);
  EXPECT_FALSE(result.passed);
  EXPECT_THROW(scored_logs({clean_log}, {"fair_distance=2"}), InputError);
}

TEST(ShotLog, JoinsTheTwoSidesAndCountsWhatOneLacks) {
  const std::vector<std::vector<std::string>> pairs = {
      {"shooter,round,seen_target\nann,x1,bob\nann,x2,bob\nann,x3,\n",
       "round,shooter,registered_target,ghost_m\nx4,ann,bob,0\nx1,ann,bob,0\n"},
      {log_header + "ann,1,bob,,\nann,2,bob,,\nann,3,,,\n", log_header + "ann,4,,bob,0\nann,1,,bob,0\n"}};
  for (const auto& files : pairs) {
    const CaseSummary result = scored_logs(files).cases.at(0);
    EXPECT_EQ(result.metrics.at("rounds"), 4);
    EXPECT_EQ(result.metrics.at("unmatched"), 3);
    EXPECT_DOUBLE_EQ(result.metrics.at("score"), 100.0 / 3);
    EXPECT_EQ(result.causes, (CauseCounts{{"unmatched", 2}}));
  }
}

TEST(ShotLog, GivesNoScoreWithoutEveryGhost) {
  for (const std::string& file : {std::string("shooter,round,seen_target,registered_target\n1,1,7,7\n1,2,7,\n"),
                                  log_header + "1,1,7,7,\n1,2,7,,\n"}) {
    const CaseSummary result = scored_logs({file}).cases.at(0);
    EXPECT_EQ(result.metrics.at("agreement"), 0.5);
    EXPECT_FALSE(result.metrics.contains("score"));
    EXPECT_TRUE(result.passed);
  }
}

TEST(ShotLog, ReadsFilesAsPeopleSaveThem) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean_log) utf16 += {letter, '\0'};
  const std::string spreadsheet =
      "\xef\xbb\xbfShots of \"Friday\r\n\r\nShooter;Round;Seen Target;registeredTarget;Ghost (m);Note\r\n"
      "1;1;7.0;\" 7\";0,25;a\r\n;;;;;\r\n1;2;7;7;1,5;\"b;c\"\r\n1;3;7;NULL;NA\r\n2;1;-;8;0,5;\r\n2;2;none;None;;";
  const std::string minus_one =
      log_header + "1,1,7,7,0.25\n1,2,7,7,1.5\n" + log_header + "1,3,7,-1,\n2,1,-1,8,0.5\n2,2,-1,-1,";
  const std::string expected = summary_json(scored_logs({clean_log}));
  EXPECT_EQ(summary_json(scored_logs({utf16})), expected);
  EXPECT_EQ(summary_json(scored_logs({spreadsheet})), expected);
  EXPECT_EQ(summary_json(scored_logs({minus_one}, {"miss=-1"})), expected);
}

TEST(ShotLog, ZeroIsATargetOrAMissAsTheUserSays) {
  const std::string file = log_header + "1,1,0,0,\n1,2,7,7,0\n";
  EXPECT_EQ(scored_logs({file}, {"miss=0"}).cases.at(0).metrics.at("contested"), 1);
  EXPECT_EQ(scored_logs({file}, {"miss=none"}).cases.at(0).metrics.at("contested"), 2);
  EXPECT_EQ(scored_logs({file + "1,3,,,\n"}).cases.at(0).metrics.at("contested"), 2);
}

TEST(ShotLog, FindsNamesThatDifferOnlyInCase) {
  ShotLog log;
  std::istringstream first(log_header + "ann,1,Éva,Éva,0\n"), second(log_header + "ann,2,Éva,éva,0\n");
  log.read(first, "a.csv");
  EXPECT_FALSE(log.lookalike_names());
  log.read(second, "b.csv");
  EXPECT_EQ(log.lookalike_names()->second, "éva");
}

TEST(ShotLog, NamesThePlaceAndCauseOfBadInput) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> bad = {
      {{""}, "a.csv: this is no shot log"},
      {{log_header}, "a.csv: there are no rows"},
      {{"shooter,round,seen_target\n1,1,7\n"}, "a.csv: there is no registered_target column"},
      {{log_header + "\r\n1,1,7,7,far\r\n"}, "a.csv:3: ghost_m must be a number"},
      {{log_header + "1,1,7,7,0,5\n"}, "a.csv:2: the row has 6 cells"},
      {{log_header + "1,1,7"}, "a.csv:2: the row has 3 cells"},
      {{log_header + "1,1,-1,-1,\n"}, "a.csv:2: seen_target must be empty for a miss"},
      {{log_header + "1,1,0,0,\n1,2,7,7,0\n"}, "a.csv: no target is empty, and some are 0"},
      {{log_header + "1,1.2E+11,,,\n"}, "a.csv:2: round must be an id with all its digits"},
      {{log_header + "1,1,7,7,\"0\n1,2,7,7,0\n"}, "a.csv:2: a quote is out of place"},
      {{log_header + std::string(200'000, 'x')},
       "a.csv:2: a quote is out of place or never closed, or the row is over"},
      {{clean_log, log_header + "1,2,8,7,0\n"},
       "b.csv:2: this round of shooter '1' has the seen_target '8' here, and '7' at a.csv:3"},
      {{clean_log, "seed," + log_header}, "b.csv:1: rounds are named by seed, shooter and round here"}};
  for (const auto& [files, start] : bad) EXPECT_EQ(log_complaint(files).substr(0, start.size()), start);
}

}  // namespace
}  // namespace fairshot::harness
