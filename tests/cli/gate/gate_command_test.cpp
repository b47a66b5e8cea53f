// `fairshot gate` and `fairshot trace`, as a CI job or a user calls them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Eight seeds, half of them 0.2 above `score` and half 0.2 below.
std::string results_with(double score, int lost_inputs) {
  nlohmann::json seeds = nlohmann::json::array();
  for (int seed = 1; seed <= 8; ++seed) {
    seeds.push_back({{"seed", seed},
                     {"metrics", {{"score", score + (seed % 2 == 0 ? 0.2 : -0.2)}, {"contested", 1000}}},
                     {"causes", {{"input_lost", lost_inputs}}}});
  }
  const nlohmann::json result{
      {"id", "far<b>|&"}, {"name", "far"}, {"passed", true}, {"command", "play"}, {"metrics", {{"score", score}}},
      {"per_seed", seeds}};
  return nlohmann::json{{"format", 1}, {"cases", {result}}}.dump();
}

TEST(GateCommand, FailsOnARegressionUntilTheBaselineIsUpdated) {
  const ScratchFolder folder;
  const auto run = [&](const std::string& arguments) { return run_shell(folder.path(), "fairshot gate " + arguments); };
  folder.write("good/summary.json", results_with(99.5, 5));
  folder.write("bad/summary.json", results_with(96.5, 35));

  const CommandResult no_baseline = run("kept/base.json good");
  EXPECT_EQ(no_baseline.status, 2);
  EXPECT_THAT(no_baseline.err, HasSubstr("fairshot gate kept/base.json good --update"));
  EXPECT_EQ(run("kept/base.json good --update").status, 0);
  EXPECT_EQ(run("kept/base.json good/summary.json").status, 0);

  const CommandResult worse = run("kept/base.json bad --out report");
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out, HasSubstr("score went from 99.50 to 96.50: -3.00 (interval "));
  EXPECT_THAT(worse.out, HasSubstr("input_lost, from 0.50% to 3.50%"));
  EXPECT_THAT(
      read_text(folder.path() / "report/gate.xml"),
      AllOf(HasSubstr("failures=\"1\""), HasSubstr("name=\"far&lt;b"), HasSubstr("message=\"regressed: score")));
  EXPECT_THAT(read_text(folder.path() / "report/gate.md"), AllOf(HasSubstr("1 regressed"), Not(HasSubstr("far<b>|"))));
  EXPECT_EQ(nlohmann::json::parse(run("kept/base.json bad --json").out)["cases"][0]["verdict"], "regressed");

  folder.write("loose.toml", "metrics.score = 5");
  EXPECT_EQ(run("kept/base.json bad --thresholds loose.toml").status, 0);
  EXPECT_EQ(run("kept/base.json bad --update").status, 0);
  EXPECT_EQ(run("kept/base.json bad").status, 0);
}

TEST(GateCommand, UpdateSparesWhatIsNoBaseline) {
  const ScratchFolder folder;
  folder.write("run/summary.json", results_with(99.5, 5));
  folder.write("notes.txt", "keep me");
  EXPECT_EQ(run_shell(folder.path(), "fairshot gate notes.txt run --update").status, 2);
  EXPECT_EQ(read_text(folder.path() / "notes.txt"), "keep me");
  EXPECT_EQ(run_shell(folder.path(), "fairshot gate run run/summary.json --update").status, 2);
}

TEST(TraceCommand, PrintsWhatItUnderstood) {
  const ScratchFolder folder;
  folder.write("ping.csv", "time_s,rtt_ms\n0,30\n1,\n2,10\n3,20\n");
  folder.write("cell.down", "1\n2\n");
  const auto figures = [&](const std::string& file) {
    return nlohmann::json::parse(run_shell(folder.path(), fmt::format("fairshot trace {} --json", file)).out);
  };
  const nlohmann::json table = figures("ping.csv");
  EXPECT_EQ(table["probes"], 4);
  EXPECT_EQ(table["loss"], 0.25);
  EXPECT_EQ(table["rtt_p50_ms"], 20);
  EXPECT_EQ(table["rtt_max_ms"], 30);
  EXPECT_NEAR(figures("cell.down")["mean_mbps"], 12, 1e-9);
  EXPECT_EQ(run_shell(folder.path(), "fairshot trace absent.txt").status, 2);
}

}  // namespace
}  // namespace fairshot::testing
