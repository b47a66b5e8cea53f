#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view short_battle = R"(
name = "it's short"
duration_s = 3
warmup_s = 1
seeds = 2
lethal = false
world.start_radius_m = 250
[[clients]]
name = "near"
count = 3
[[clients]]
name = "far"
count = 3
link = { rtt_ms = 200, jitter_ms = 10, loss = 0.2 }
[sweep]
"netcode.policy" = ["none", "extrapolate", "reconstruct"]
)";

class RunCommand : public ::testing::Test {
 protected:
  RunCommand() { folder_.write("s.toml", short_battle); }

  CommandResult shell(const std::string& script) const { return run_shell(folder_.path(), script); }
  void succeed(const std::string& script) const {
    const CommandResult result = shell(script);
    ASSERT_EQ(result.status, 0) << script << "\n" << result.out << result.err;
  }
  std::string text(const std::string& name) const { return read_text(folder_.path() / name); }
  nlohmann::json cases(const std::string& out) const {
    return nlohmann::json::parse(text(out + "/summary.json"))["cases"];
  }

  void expect_same_results(const std::string& a, const std::string& b) const {
    for (const std::string file : {"/summary.json", "/shots.csv", "/summary.md", "/details.json", "/report.html"}) {
      EXPECT_FALSE(text(a + file).empty()) << file;
      EXPECT_TRUE(text(a + file) == text(b + file)) << file << " differs in " << b;
    }
    const auto untimed = [&](const std::string& out) {
      return shell("sed 's/ time=\"[0-9.]*\"//' " + out + "/junit.xml").out;
    };
    EXPECT_EQ(untimed(a), untimed(b));
  }

  ScratchFolder folder_;
};

TEST_F(RunCommand, ScoresEachCaseAndShowsBothSides) {
  const CommandResult result = shell("fairshot run s.toml --shots");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, ::testing::ContainsRegex("score .* agreement +true_agreement +ghost_p95_m"));
  EXPECT_THAT(result.err, Not(HasSubstr("\r"))) << "a progress bar was drawn into a file";

  const nlohmann::json played = cases("results");
  ASSERT_EQ(played.size(), 3);
  EXPECT_EQ(played[2]["id"], "it's short/netcode.policy=reconstruct");
  EXPECT_EQ(played[2]["parameters"]["netcode.policy"], "reconstruct");
  EXPECT_EQ(played[0]["conditions"], played[2]["conditions"]);
  EXPECT_GT(played[2]["metrics"]["score"], played[0]["metrics"]["score"]);
  const nlohmann::json& link = played[2]["groups"][1]["link"];
  EXPECT_EQ(link["requested"]["rtt_ms"], 200);
  EXPECT_NEAR(link["achieved"]["rtt_ms"], 200, 3);
  EXPECT_NEAR(link["achieved"]["up_loss"], 0.2, 0.05);

  std::ptrdiff_t rounds = 0;
  for (const nlohmann::json& one : played) rounds += one["metrics"]["rounds"].get<std::ptrdiff_t>();
  const std::string shots = text("results/shots.csv");
  EXPECT_EQ(std::count(shots.begin(), shots.end(), '\n'), rounds + 1);
  EXPECT_GT(nlohmann::json::parse(text("results/timing.json"))["wall_s"], 0);
}

TEST_F(RunCommand, ScoringItsShotsGivesItsFigures) {
  succeed("fairshot run s.toml --set duration_s=8 --shots && fairshot score results/shots.csv --out scored");
  const nlohmann::json played = cases("results"), scored = cases("scored");
  ASSERT_EQ(scored.size(), played.size());
  const auto expect_same = [](const nlohmann::json& logged, const nlohmann::json& run) {
    EXPECT_TRUE(logged.at("metrics").contains("rounds"));
    EXPECT_EQ(logged.at("metrics").contains("score"), run.at("metrics").contains("score"));
    for (const auto& metric : logged.at("metrics").items()) {
      const nlohmann::json expected =
          metric.key() == "unmatched" ? nlohmann::json(0) : run.at("metrics").at(metric.key());
      EXPECT_EQ(metric.value(), expected) << metric.key();
    }
  };
  for (std::size_t i = 0; i < played.size(); ++i) {
    EXPECT_EQ(scored[i].at("id"), played[i].at("id"));
    EXPECT_EQ(scored[i].at("causes"), played[i].at("causes"));
    EXPECT_TRUE(scored[i].at("metrics").contains("score"));
    for (const auto& interval : scored[i].at("intervals").items()) {
      EXPECT_EQ(interval.value(), played[i].at("intervals").at(interval.key()));
    }
    expect_same(scored[i], played[i]);
    for (const char* list : {"groups", "per_seed"}) {
      for (const std::size_t place : {0, 1}) expect_same(scored[i].at(list).at(place), played[i].at(list).at(place));
    }
  }
}

TEST_F(RunCommand, RoundsWithSeveralVictimsAndCorrectionsSurviveMergingAndScoring) {
  folder_.write("s.toml", R"(
game = "skirmish"
duration_s = 10
seeds = 1
clients = [{ count = 8, link = { rtt_ms = 200, loss = 0.2 } }]
sweep."world.feature" = ["grenade", "wallbang"]
)");
  succeed("fairshot run s.toml --shots --out one && fairshot score one/shots.csv --out scored");
  succeed("for i in 1 2; do fairshot run s.toml --shots --shard $i/2 --out part$i || exit; done");
  succeed("fairshot merge part1 part2 --out merged");
  expect_same_results("one", "merged");
  EXPECT_THAT(text("one/shots.csv"), HasSubstr(",1\n")) << "no round had a further victim";
  const nlohmann::json played = cases("one"), scored = cases("scored");
  EXPECT_FALSE(played[0].at("corrections").empty());
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(scored[i].at("causes"), played[i].at("causes"));
    for (const char* metric : {"rounds", "contested", "overkill", "score", "agreement", "true_agreement"}) {
      EXPECT_EQ(scored[i].at("metrics").at(metric), played[i].at("metrics").at(metric)) << metric;
    }
  }
}

TEST_F(RunCommand, JobsShardsAndResumingLeaveNoMarkOnResults) {
  succeed("fairshot run s.toml --shots --jobs 1 --out one");
  // There are more shards than cases, so the last is empty.
  succeed("for i in 1 2 3 4; do fairshot run ./s.toml --shots --jobs 3 --shard $i/4 --out part$i || exit; done");
  succeed("fairshot merge part3 part1 part4 part2 --out merged");
  expect_same_results("one", "merged");

  const CommandResult short_of_one = shell("fairshot merge part1 part3 --out bad");
  EXPECT_EQ(short_of_one.status, 2);
  EXPECT_THAT(short_of_one.err, HasSubstr("2 of the suite's 3 cases"));
  EXPECT_THAT(shell("fairshot merge one part2 --out bad").err, HasSubstr("is also in one"));
  EXPECT_THAT(shell("fairshot run s.toml --seeds 3 --resume --out part1").err, HasSubstr("are not those of this run"));
  EXPECT_THAT(shell("sed -i '$d' part1/shots.csv; fairshot merge part? --out bad").err, HasSubstr("part1/shots.csv"));
  EXPECT_FALSE(exists(folder_.path() / "bad/summary.json"));

  succeed("fairshot run s.toml --shots --resume --out part2");
  expect_same_results("one", "part2");
  EXPECT_EQ(nlohmann::json::parse(text("part2/timing.json"))["cases"].size(), 2);
}

TEST_F(RunCommand, EveryCommandThatResultsPrintGivesTheSameFiguresAndReplacesNothing) {
  folder_.write("s.toml", short_battle.substr(short_battle.find("duration_s"),
                                              short_battle.find("[sweep]") - short_battle.find("duration_s")));
  const std::string run =
      "fairshot run s.toml --seed 3 --seeds 2 --set 'limits.groups.far.agreement={ min = 2 }' --set duration_s=8 ";
  shell(run + "--set netcode.policy=reconstruct --out good");
  std::string terminal = shell(run + "--set netcode.policy=none").out;
  terminal += shell("fairshot gate good results/seed-3 --out results/seed-3").out;
  const nlohmann::json played = cases("results/seed-3").at(0);
  ASSERT_EQ(played["passed"], false);

  // Every report must show commands, and only these.
  const nlohmann::json verdict = nlohmann::json::parse(text("results/seed-3/gate.json"))["cases"][0];
  const std::vector<std::string> commands = {played["command"], played["limits"][0]["reproduce"], verdict["reproduce"]};
  folder_.write("results/seed-3/terminal", terminal);
  for (const std::string file :
       {"terminal", "summary.md", "junit.xml", "report.html", "gate.md", "gate.xml", "gate.html"}) {
    const std::string shown = text("results/seed-3/" + file);
    constexpr std::string_view start = "fairshot run s.toml";
    EXPECT_THAT(shown, HasSubstr(start)) << file;
    for (std::size_t at = shown.find(start); at != std::string::npos; at = shown.find(start, at + 1)) {
      EXPECT_THAT(commands, ::testing::Contains(shown.substr(at, shown.find_first_of("\"<\n", at) - at))) << file;
    }
  }

  std::set<std::string> folders = {"results/seed-3"};
  for (const std::string& command : commands) {
    const CommandResult result = shell(command);
    EXPECT_EQ(result.status, 1) << command;
    const std::size_t start = result.err.find("results/");
    const std::string out = result.err.substr(start, result.err.find(':', start) - start);
    EXPECT_TRUE(folders.insert(out).second) << command;
    const nlohmann::json again = cases(out).at(0);
    if (command == commands[0]) {
      EXPECT_EQ(again, played);
    } else {
      ASSERT_EQ(again["per_seed"].size(), 1);
      EXPECT_EQ(again["per_seed"][0], played["per_seed"].at(again["per_seed"][0]["seed"].get<int>() - 3));
    }
  }
  EXPECT_EQ(cases("results/seed-3").at(0), played);
}

TEST_F(RunCommand, ThePagesCommandForARoundThatItLeftOutShowsThatRound) {
  // With whole recordings among their clips, the first cases leave the page no room for the last one's.
  succeed(R"sh(set -e
    fairshot run s.toml --seeds 1 --record --set duration_s=8 --set netcode.policy=none \
      --set 'sweep.clients.far.link.rtt_ms=[200, 220, 240]'
    cd results
    for first in clips/*-1.fsrec; do for n in $(seq 2 12); do ln -f recordings/0-* ${first%1.fsrec}$n.fsrec; done; done
    fairshot gate . . --out .)sh");
  const std::string crowded = text("results/gate.html");
  const auto up_to_quote = [](const std::string& page, std::size_t start) {
    return page.substr(start, page.find('"', start) - start);
  };
  const std::string command = up_to_quote(crowded, crowded.rfind("fairshot view ", crowded.find("-1.fsrec")));
  const CommandResult viewed = shell("cd results && page=$(" + command + ") && cat $page");
  ASSERT_EQ(viewed.status, 0) << command << viewed.err;
  constexpr std::string_view opening = R"(id="data-replay">")";
  const std::string replay = up_to_quote(viewed.out, viewed.out.find(opening) + opening.size());
  EXPECT_NE(text("results/report.html").find(replay), std::string::npos) << "the page that had room shows another";
  EXPECT_EQ(crowded.find(replay), std::string::npos);
}

TEST_F(RunCommand, ACommandPicksItsOwnCaseFromASweep) {
  succeed("fairshot run s.toml --seeds 1 --set duration_s=8");
  const nlohmann::json played = cases("results")[1];
  succeed(played["command"].get<std::string>() + " --out again");
  ASSERT_EQ(cases("again").size(), 1);
  EXPECT_EQ(cases("again")[0]["metrics"], played["metrics"]);
}

TEST_F(RunCommand, AClientThatNeverPlayedFailsItsCase) {
  for (const std::string absence :
       {"link.loss=1", "leave_s=1", "link.phases=[{ at_s = 0.5, for_s = 99, outage = true }]"}) {
    const CommandResult result = shell(
        "fairshot run s.toml --set netcode.policy=reconstruct --set warmup_s=2 --set link.rtt_ms=20 "
        "--set clients.near.count=6 --set duration_s=5 --set 'clients.far." +
        absence + "'");
    EXPECT_EQ(result.status, 1) << absence << result.err;
    EXPECT_THAT(result.out, HasSubstr("3 of 9 clients never played in seed 1: client 6, in far")) << absence;
    EXPECT_THAT(text("results/junit.xml"), HasSubstr("failures=\"1\"")) << absence;
  }
}

TEST_F(RunCommand, LimitsHoldTheVictimsSideAndEachGroupsKills) {
  folder_.write("duel.toml", R"(game = "infantry"
    duration_s = 20
    seeds = 1
    clients = [{ name = "a", count = 2, team = 1 }, { name = "b", count = 2, team = 2 }]
    [limits]
    groups.a.kill_share = { min = 2 }
    violations = { max = 0 }
    worst_client = { unseen_hits = { max = 1 }, off_path = { min = 2 } })");
  EXPECT_EQ(shell("fairshot run duel.toml").status, 1);
  const nlohmann::json played = cases("results").at(0);
  ASSERT_EQ(played["limits"].size(), 4);
  for (const nlohmann::json& limit : played["limits"]) {
    EXPECT_TRUE(limit.contains("value")) << limit;
    EXPECT_EQ(limit["passed"], limit.contains("max")) << limit;
  }
}

TEST_F(RunCommand, SaysPlainlyThatMemoryRanOut) {
  if (shell("ulimit -v 200000; fairshot --version").status != 0) GTEST_SKIP() << "a sanitizer needs more address space";
  const CommandResult result = shell("ulimit -v 200000; fairshot gate /dev/zero /dev/zero");
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.err, "fairshot: there is not enough memory to finish this\n");
}

TEST_F(RunCommand, NothingContestedIsAnErrorAndHasNoScore) {
  folder_.write("alone.toml", "duration_s = 1\nseeds = 1\n[[clients]]\n");
  const CommandResult result = shell("fairshot run alone.toml");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("no round was contested"));
  EXPECT_EQ(cases("results")[0]["passed"], false);
  EXPECT_FALSE(cases("results")[0]["metrics"].contains("score"));
}

TEST_F(RunCommand, AStoppedOrKilledRunKeepsItsFinishedCases) {
  for (const std::string signal : {"TERM", "KILL"}) {
    const CommandResult result = shell("signal=" + signal + R"(
        fairshot run s.toml --set netcode.policy=none --set 'sweep.duration_s=[3, 500000]' --jobs 1 --out $signal &
        for i in $(seq 6000); do test -e $signal/summary.json && break; sleep 0.02; done
        kill -$signal $!; wait $!)");
    EXPECT_EQ(result.status, signal == "TERM" ? 3 : 128 + 9);
    ASSERT_EQ(cases(signal).size(), 1);
    EXPECT_EQ(cases(signal)[0]["duration_s"], 3);
    EXPECT_THAT(text(signal + "/junit.xml"), HasSubstr(R"(tests="2" failures="0" errors="1")"));
    EXPECT_THAT(text(signal + "/summary.md"), HasSubstr("unfinished, with 1 case still to play"));
  }
}

TEST_F(RunCommand, BadInputExits2BeforeAnythingIsPlayed) {
  folder_.write("suite/a.toml", short_battle);
  folder_.write("suite/b.toml", "[[clients]]\ncount = 2\nlink = { rtt = 50 }\n");
  const std::pair<std::string, std::string> mistakes[] = {
      {"run suite", "suite/b.toml:3: "},
      {"run suite", "did you mean 'rtt_ms'?"},
      {"run missing.toml", "missing.toml: cannot be read"},
      {"run", "SCENARIO is missing"},
      {"rnu s.toml", "did you mean 'run'?"},
      {"run s.toml --job 2", "did you mean '--jobs'?"},
      {"run s.toml --jobs 0", "--jobs must be a whole number from 1"},
      {"run s.toml --seeds=-1", "--seeds must be a whole number from 1"},
      {"run s.toml --shard 0/2", "--shard must be I/N"},
      {"run s.toml --transport udp", "the choices are virtual, enet"},
      {"run s.toml --case nothing", "there is no case 'nothing'"},
      {"run s.toml --set seeds", "write KEY=VALUE"},
      {"run s.toml --out s.toml", "results cannot be written there"},
      {"init s.toml", "exists already"},
  };
  for (const auto& [arguments, complaint] : mistakes) {
    const CommandResult result = shell("fairshot " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(complaint)) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
  }
  EXPECT_FALSE(exists(folder_.path() / "results"));
  EXPECT_EQ(text("s.toml"), short_battle);
}

TEST_F(RunCommand, TheStarterAndEveryShippedScenarioAreValid) {
  succeed("fairshot init");
  EXPECT_EQ(shell("fairshot run scenario.toml --list").out,
            "scenario/clients.far.link.loss=0.05\nscenario/clients.far.link.loss=0.3\n");
  // The settings that it shows as comments can be switched on.
  succeed("sed -i '/^.netcode/,$s/^# //' scenario.toml && fairshot run scenario.toml --list");

  const CommandResult shipped = run_shell(".", "fairshot run scenarios --list");
  EXPECT_EQ(shipped.status, 0) << shipped.err;
  EXPECT_THAT(shipped.out, HasSubstr("\nfairness-200ms-lossy\n"));
}

}  // namespace
}  // namespace fairshot::testing
