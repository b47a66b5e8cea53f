#include <gmock/gmock.h>

#include "text/wording.hpp"
#include "writers/junit.hpp"
#include "writers/results.hpp"

namespace fairshot::reports {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

harness::Summary summary_of_a_failure(const std::string& name) {
  harness::Summary summary;
  harness::CaseSummary& result = summary.cases.emplace_back();
  result.id = result.name = name;
  result.metrics = {{"score", 98.5}, {"agreement", 0.99}, {"true_agreement", 0.9}, {"ghost_p95_m", 0.25}};
  result.passed = false;
  result.limits = {{.scope = "group far",
                    .metric = "score",
                    .min = 99,
                    .value = 98.9999999,
                    .passed = false,
                    .reproduce = "fairshot run 's```.toml' --seed 3"}};
  return summary;
}

TEST(Reports, AllSayWhatFailedAndHowToSeeItAgain) {
  const harness::Summary summary = summary_of_a_failure("a");
  for (const std::string& text : {terminal_report(summary), markdown_report(summary), junit_xml(summary)}) {
    EXPECT_THAT(text, HasSubstr("score of group far is 98.9999999, below the minimum of 99"));
    EXPECT_THAT(text, HasSubstr("fairshot run 's```.toml' --seed 3"));
  }
  EXPECT_THAT(terminal_report(summary, "my bin/fairshot"), HasSubstr("  'my bin/fairshot' run "));
  EXPECT_THAT(markdown_report(summary), HasSubstr("| a  FAILED | 98.50 | 0.9900 | 0.9000 | 0.250 |"));
  EXPECT_THAT(markdown_report(summary), HasSubstr("\n``````sh\n"));
  EXPECT_THAT(junit_xml(summary), HasSubstr(R"(<testsuite name="a" tests="1" failures="1" errors="0" time="0.000">)"));
}

TEST(Reports, ANameStaysText) {
  const harness::Summary summary = summary_of_a_failure("<b>|[x](http://y) _z_ \"&\x1b[2J");
  EXPECT_THAT(terminal_report(summary), Not(HasSubstr("\x1b")));
  EXPECT_THAT(markdown_report(summary), HasSubstr(R"(| &lt;b&gt;\|\[x\](http\://y) \_z\_ "&amp;\\x1b\[2J)"));
  EXPECT_THAT(junit_xml(summary), HasSubstr(R"(name="&lt;b>|[x](http://y) _z_ &quot;&amp;\x1b[2J")"));
}

TEST(Reports, JunitGivesTimesAndIsAlwaysUtf8) {
  EXPECT_THAT(junit_xml(summary_of_a_failure("a"), {.cases = {{"a", 1.25}}}), HasSubstr(R"(name="a" time="1.250">)"));
  const std::string xml = junit_xml(summary_of_a_failure("caf\xe9 \uffff 東京"));
  EXPECT_THAT(xml, AllOf(HasSubstr(" 東京"), Not(HasSubstr("\xe9")), Not(HasSubstr("\uffff"))));
}

TEST(Reports, TablesShowUnseenHitsViolationsAndEachSidesKills) {
  harness::Summary summary = summary_of_a_failure("a");
  harness::CaseSummary& result = summary.cases[0];
  result.metrics.insert({{"unseen_hits", 0}, {"violations", 0}, {"kill_share", 0.5}});
  EXPECT_THAT(markdown_report(summary), Not(::testing::ContainsRegex("unseen_hits|violations|kill_share")));
  result.metrics["unseen_hits"] = 0.25;
  result.metrics["violations"] = 7;
  result.groups = {{{.metrics = {{"kill_share", 0.75}}}, "near"}, {{.metrics = {{"kill_share", 0.25}}}, "far"}};
  EXPECT_THAT(markdown_report(summary), AllOf(HasSubstr("| unseen_hits | kill_share | violations |"),
                                              HasSubstr("| 0.2500 |  | 7 |"), HasSubstr("| - | 0.750 | - |")));
}

TEST(Reports, RoundingNeverShowsAFlawedResultAsPerfect) {
  EXPECT_EQ(figure_text({{"score", 99.9999}}, "score"), "99.99");
  EXPECT_EQ(figure_text({{"score", 100}}, "score"), "100.00");
  EXPECT_EQ(figure_text({{"inputs_applied", 0.999999}}, "inputs_applied"), "0.9999");
  EXPECT_EQ(figure_text({}, "score"), "-");
}

TEST(Table, AlignsColumnsByWhatATerminalShows) {
  const Table table{{{"name", Table::Align::left}, {"n"}}, {{"a heading that is long"}, {"東京", "10"}, {"é", "5"}}};
  EXPECT_EQ(terminal_text(table), "  name   n\n  a heading that is long\n  東京  10\n  é      5\n");
}

}  // namespace
}  // namespace fairshot::reports
