#include <gtest/gtest.h>

#include <map>
#include <set>
#include <sstream>

#include "messages/errors.hpp"
#include "score/logs/log_results.hpp"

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

TEST(ShotLog, JoinsTheSidesOfARoundVictimByVictim) {
  // The first blast is agreed on 7, seen alone on 8 and registered alone on 9. The server has the second miss.
  const std::string client = "shooter,round,seen_target,several_victims\n1,1,8,1\n1,1,7,1\n1,2,7,1\n1,3,,1\n";
  const std::string server = "shooter,round,registered_target,ghost_m\n1,1,7,0\n1,1,9,0\n1,2,,\n1,3,,\n";
  const CaseSummary result = scored_logs({client, server}).cases.at(0);
  EXPECT_EQ(result.metrics.at("rounds"), 3);
  EXPECT_EQ(result.metrics.at("contested"), 4);
  EXPECT_EQ(result.metrics.at("score"), 25);
  EXPECT_EQ(result.metrics.at("unmatched"), 0);
  EXPECT_EQ(log_complaint({"shooter,round,seen_target,registered_target,several_victims\n1,1,7,8,1\n"}),
            "a.csv:2: this round has several victims, so '7' and '8' each need a row of their own");
}

TEST(ShotLog, NoHeaderOrSubtotalIsARound) {
  const std::string first = "shooter,round,seen_target,registered_target\nann,1,bob,bob\n";
  for (const char* rest :
       {"\xef\xbb\xbfshooter,round,seen_target,registered_target\nann,2,bob,bob\n",
        "Shooter,Round,Seen Target,Registered Target\nann,2,bob,bob\n", "ann,2,bob,bob\nann,Total,2,2\n"}) {
    EXPECT_EQ(scored_logs({first + rest}).cases.at(0).metrics.at("rounds"), 2) << rest;
  }
  EXPECT_EQ(log_complaint({first + "round,shooter,seen_target,registered_target\n2,ann,bob,bob\n"}),
            "a.csv:3: this header differs from the one above; give each log as a file of its own");
}

TEST(ShotLog, NoPlayersNameMakesARowAHeader) {
  const std::string log = "shooter,round,weapon,seen_target,registered_target\nShooter,1,round,bob,bob\n";
  EXPECT_EQ(scored_logs({log}).cases.at(0).metrics.at("rounds"), 1);
}

TEST(ShotLog, ATargetCalledNanIsNoMiss) {
  EXPECT_EQ(scored_logs({log_header + "1,1,Nan,NaN,\n1,2,7,7,0\n"}).cases.at(0).metrics.at("agreement"), 0.5);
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
  std::istringstream first(log_header + "ann,1,Eva,Eva,0\n"), second(log_header + "ann,2,Eva,eva,0\n");
  log.read(first, "a.csv");
  EXPECT_TRUE(log.notes().empty());
  log.read(second, "b.csv");
  EXPECT_EQ(log.notes().at(0), "warning: 'Eva' and 'eva' differ only in letter case, and count as two names");
}

TEST(ShotLog, NamesInACodePageStayDifferent) {
  const Summary summary = scored_logs({log_header + "Ren\xe9,1,M\xe4x,M\xf6x,0\nRen\xe8,1,M\xe4x,M\xe4x,0\n"});
  EXPECT_EQ(summary.cases.at(0).metrics.at("score"), 50);
  EXPECT_EQ(summary.cases.at(0).clients.at(1).name, "Ren\\xe9");
  EXPECT_NE(summary_json(summary).find("Ren\\\\xe8"), std::string::npos);
}

TEST(ShotLog, Utf16IsDecodedAcrossPieces) {
  // Each target is one character of two halves, and rows of an odd length move it over every boundary.
  std::u16string text = u"\ufeffshooter,round,seen_target,registered_target,ghost_m,seed\n";
  for (int row = 0; row < 40'000; ++row) {
    text += u"a,";
    for (const char digit : std::to_string(100'000 + row)) text += static_cast<char16_t>(digit);
    text += row % 4 == 0 ? u",\U0001f600,\U0001f601,0,1\n" : u",\U0001f600,\U0001f600,0,1\n";
  }
  std::string big_endian;
  for (const char16_t unit : text) big_endian += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  EXPECT_EQ(scored_logs({big_endian}).cases.at(0).metrics.at("score"), 75);
}

TEST(ShotLog, LeavesOutTotalsButNotAPlayerOfThatName) {
  const std::string expected = summary_json(scored_logs({clean_log}));
  for (const char* total :
       {"Total,9,21,22,2.25\n", "TOTAL:,,,,2.25\n", "Grand total,5\n", "1 Total,6,,,\nMean,2,,,x\n"}) {
    EXPECT_EQ(summary_json(scored_logs({clean_log + total})), expected) << total;
  }
  const auto rounds = [](const std::string& file) { return scored_logs({file}).cases.at(0).metrics.at("rounds"); };
  EXPECT_EQ(rounds(clean_log + "Total,9,,,\n" + log_header + "3,1,,,\nTotal,1,,,\n"), 6);
  EXPECT_EQ(rounds("case," + log_header + "a,1,1,7,7,0\nTotal,1,1,7,7,0\n"), 1);
  EXPECT_EQ(rounds(clean_log + "Total,1,,,\nTotal,2,,,\nTotal,3,,,\n"), 8);
  EXPECT_EQ(rounds(clean_log + "Total,1,,,\n3,1,Total,Total,0\n"), 7);
}

TEST(ShotLog, RefusesTwoMatchesWithEqualIdsAndNoSeed) {
  const std::string client = "shooter,round,seen_target\n1,1,7\n1,2,\n";
  const std::string server = "shooter,round,registered_target,ghost_m\n1,1,7,0.5\n1,2,,\n";
  for (const std::vector<std::string>& files : {std::vector{clean_log, log_header + "1,3,7,7,0\n"},
                                                {clean_log, log_header + "1,1,,,\n"},
                                                {clean_log + "1,3,7,7,0\n"},
                                                {log_header + "1,1,7,7,0\n1,1,7,,\n"},
                                                {client, server, client}}) {
    EXPECT_NE(log_complaint(files).find("may be two matches"), std::string::npos) << files.back();
  }
  const auto score = [](const std::vector<std::string>& files) {
    return scored_logs(files).cases.at(0).metrics.at("score");
  };
  EXPECT_EQ(score({client, server, "shooter,round,ghost_m\n1,1,2\n"}), 0);
  EXPECT_EQ(score({client, server + "1,3,,\n1,3,,\n"}), 100);
  EXPECT_EQ(score({log_header + "1,1,7,,\n1,2,,,\n1,3,7,,\n1,1,,7,0\n1,2,,,\n1,3,,,\n"}), 50);
}

TEST(PackedRows, GiveBackWhatWasAddedInFewBytes) {
  Random random({7});
  PackedRows packed;
  std::map<PackedRows::Place, LoggedRow> added;
  PackedRows::Place last = 0;
  for (std::uint64_t line = 0; line < 10'000; ++line) {
    // Many rounds differ only in their high bits.
    LoggedRow row{random.below(50) + (std::uint64_t{random.below(20)} << 40), line};
    for (double& number : row.facts.numbers) {
      number = std::array{-1.0, 1e299, random.uniform(), random.below(5000) / 1000.0}[random.below(4)];
    }
    for (std::uint32_t& name : row.facts.names) name = random.chance(0.5) ? 0 : random.below(100);
    for (std::int8_t& flag : row.facts.flags) flag = static_cast<std::int8_t>(static_cast<int>(random.below(3)) - 1);
    added[last = packed.add(row, last)] = row;
  }
  EXPECT_LT(packed.end(), 36 * added.size());
  std::set<std::uint64_t> rounds;
  std::uint64_t round = 1000;
  for (const PackedRows::Place place : packed.by_round(last, added.size())) {
    const LoggedRow row = packed.row(place), expected = added.extract(place).mapped();
    ASSERT_EQ(
        std::tie(row.round, row.line, row.facts.numbers, row.facts.names, row.facts.flags),
        std::tie(expected.round, expected.line, expected.facts.numbers, expected.facts.names, expected.facts.flags));
    ASSERT_EQ(rounds.insert(row.round).second, std::exchange(round, row.round) != row.round);
  }
  EXPECT_TRUE(added.empty());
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
