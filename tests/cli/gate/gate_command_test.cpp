// `fairshot gate` and `fairshot trace`, as a CI job or a user calls them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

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

TEST(GateCommand, NeverWritesItsVerdictOverABaseline) {
  const ScratchFolder folder;
  folder.write("run/summary.json", results_with(99.5, 5));
  ASSERT_EQ(run_shell(folder.path(), "fairshot gate base/gate.json run --update").status, 0);
  const std::string baseline = read_text(folder.path() / "base/gate.json");
  const CommandResult result = run_shell(folder.path(), "fairshot gate base/gate.json run --out base");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("base/gate.json: it would be replaced"));
  EXPECT_EQ(read_text(folder.path() / "base/gate.json"), baseline);
  EXPECT_EQ(run_shell(folder.path(), "ls -A base").out, "gate.json\n");
}

TEST(GateCommand, UpdateWritesThroughALink) {
  const ScratchFolder folder;
  folder.write("good/summary.json", results_with(99.5, 5));
  folder.write("bad/summary.json", results_with(96.5, 35));
  const CommandResult result = run_shell(folder.path(), R"sh(set -e
    mkdir kept links; ln -s ../kept/base.json links/base.json
    fairshot gate links/base.json good --update
    chmod 640 kept/base.json
    fairshot gate links/base.json bad --update
    test -L links/base.json; test $(stat -c %a kept/base.json) = 640
    fairshot gate kept/base.json bad)sh");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(GateCommand, UpdateKeepsTheCasesThatWereNotPlayed) {
  const ScratchFolder folder;
  nlohmann::json both = nlohmann::json::parse(results_with(99.5, 5));
  both["cases"].push_back(both["cases"][0]);
  both["cases"][1]["id"] = "other";
  folder.write("both.json", both.dump());
  folder.write("one.json", results_with(96.5, 35));
  const auto scores_after = [&](const std::string& arguments) {
    EXPECT_EQ(run_shell(folder.path(), "fairshot gate base.json --update " + arguments).status, 0);
    const nlohmann::json baseline = nlohmann::json::parse(read_text(folder.path() / "base.json"));
    std::vector<double> scores;
    for (const nlohmann::json& kept : baseline["cases"]) scores.push_back(kept["metrics"]["score"]);
    return scores;
  };
  EXPECT_EQ(scores_after("both.json"), (std::vector{99.5, 99.5}));
  EXPECT_EQ(scores_after("one.json"), (std::vector{96.5, 99.5}));
  EXPECT_EQ(scores_after("one.json --drop-missing"), std::vector{96.5});
}

TEST(GateCommand, AFewWrongedShootersAmongManyRegress) {
  const ScratchFolder folder;
  struct Round {
    bool seen = true, registered = true;
    int confirm_ms = 100;
  };
  // Each of 64 shooters fires 40 rounds a seed. About half hit, and one hit in twenty is refused.
  const auto score = [&](const std::string& name, unsigned stream, const std::function<void(int, Round&)>& wrong) {
    std::minstd_rand random(stream);
    std::string log = "seed,shooter,round,seen_target,registered_target,ghost_m,confirm_ms\n";
    for (int row = 0; row < 6 * 64 * 40; ++row) {
      const int shooter = row / 40 % 64;
      Round round{.seen = random() % 100 < 50, .confirm_ms = static_cast<int>(80 + random() % 40)};
      round.registered = round.seen && random() % 100 < 95;
      wrong(shooter, round);
      const bool hit = round.seen && round.registered;
      log += fmt::format("{},p{},{},{},{},{},{}\n", 1 + row / (64 * 40), shooter, row % 40, round.seen ? "x" : "",
                         hit ? "x" : "", hit ? "0.1" : "", hit ? std::to_string(round.confirm_ms) : "");
    }
    folder.write(name + ".csv", log);
    return run_shell(folder.path(),
                     fmt::format("fairshot score {0}.csv --out {0} >&2 && fairshot gate base {0}", name));
  };
  score("base", 1, [](int, Round&) {});
  EXPECT_EQ(score("same", 2, [](int, Round&) {}).status, 0);
  const std::pair<const char*, std::function<void(int, Round&)>> faults[] = {
      {"score of the worst client", [](int shooter, Round& round) { round.registered &= shooter != 7; }},
      {"hit_rate of the worst client", [](int shooter, Round& round) { round.seen &= shooter != 7; }},
      {"hit_rate went", [](int shooter, Round& round) { round.seen &= shooter % 2 == 0; }},
      {"contested went", [](int, Round& round) { round.seen &= round.confirm_ms % 10 == 0; }},
      {"confirm_p95_ms of the worst client",
       [](int shooter, Round& round) { round.confirm_ms += shooter < 3 ? 9000 : 0; }}};
  for (const auto& [symptom, wrong] : faults) {
    EXPECT_THAT(score("worse", 2, wrong).out, AllOf(HasSubstr("1 regressed"), HasSubstr(symptom)));
  }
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
