// `--plugin` and `verify`, with the toy game's shared library.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

class PluginCommands : public ::testing::Test {
 protected:
  PluginCommands() {
    std::filesystem::copy(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "libtoy_plugin.so",
                          folder_.path() / "toy.so");
    folder_.write("s.toml", "duration_s = 2\nseeds = 2\n[[clients]]\ncount = 2\n[sweep]\n'link.rtt_ms' = [20, 100]\n");
  }
  CommandResult run(const std::string& script) const { return run_shell(folder_.path(), script); }
  std::string file(const char* name) const { return read_text(folder_.path() / name); }

  ScratchFolder folder_;
};

TEST_F(PluginCommands, RunGivesTheSameResultsWithJobsAndShardsAndTheGateTakesThem) {
  const CommandResult result = run(R"sh(set -e
    fairshot run s.toml --plugin toy.so --jobs 1 --out one
    fairshot run s.toml --plugin toy.so --jobs 3 --out three --shots
    for i in 1 2; do fairshot run s.toml --plugin toy.so --shard $i/2 --out part$i; done
    fairshot merge part1 part2 --out merged
    fairshot gate one/summary.json merged/summary.json)sh");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(file("one/summary.json"), file("three/summary.json"));
  EXPECT_EQ(file("one/summary.json"), file("merged/summary.json"));
  const nlohmann::json first = nlohmann::json::parse(file("one/summary.json")).at("cases").at(0);
  EXPECT_EQ(first.at("game"), "toy");
  EXPECT_GT(first.at("metrics").at("contested"), 20);
  EXPECT_THAT(first.at("command").get<std::string>(), HasSubstr("s.toml --plugin toy.so"));
}

TEST_F(PluginCommands, ResumeRefusesARebuiltPluginButTheGateComparesIt) {
  ASSERT_EQ(run("fairshot run s.toml --plugin toy.so --shard 1/2 --out out").status, 0);
  EXPECT_EQ(run("cp -r out old && fairshot run s.toml --plugin toy.so --resume --out out").status, 0);
  const CommandResult rebuilt = run("echo >>toy.so; fairshot run s.toml --plugin toy.so --resume --out old");
  EXPECT_EQ(rebuilt.status, 2);
  EXPECT_THAT(rebuilt.err, HasSubstr("plug-ins are not those of this run"));
  EXPECT_EQ(
      run("fairshot run s.toml --plugin toy.so --out new && fairshot gate out/summary.json new/summary.json").status,
      0);
}

TEST_F(PluginCommands, RefusesWhatCannotBeLoadedOrPlayed) {
  const std::string play = "fairshot run s.toml --plugin ";
  const std::tuple<std::string, int, std::string> refusals[] = {
      {play + "absent.so", 2, "--plugin absent.so: No such file"},
      {play + "libm.so.6", 2, "--plugin libm.so.6: No such file"},
      {play + ".", 2, "it is not a file"},
      {play + "s.toml", 2, "it is not a shared library"},
      {"head -c -5000 toy.so >cut.so; " + play + "cut.so", 2, "cut short"},
      {"LC_ALL=C sed 's/A plug-in for/A library for/' toy.so >other.so; " + play + "other.so", 2,
       "no Fairshot plug-in"},
      {"LC_ALL=C sed 's/for Fairshot [0-9]/for Fairshot 9/' toy.so >new.so; " + play + "new.so", 2,
       "built for Fairshot 9."},
      {"LC_ALL=C sed 's/8fairshot4Game4step/8fairshot4Game4stop/g' toy.so >odd.so; " + play + "odd.so", 2,
       "undefined symbol"},
      {"cp toy.so twin.so; " + play + "toy.so --plugin twin.so", 2, "'toy' is already in toy.so"},
      {"TOY_GAME=tanks " + play + "toy.so", 2, "'tanks' is already built in"},
      {"TOY_GAME=\"it's\" " + play + "toy.so", 2, "a game's name is letters"},
      {"TOY_GAME=nothing " + play + "toy.so", 2, "it adds no game"},
      {"TOY_GAME=throw " + play + "toy.so", 2, "no licence"},
      {play + "toy.so --set world.mistake=no-position", 2, "type toy: no field has the role position"},
      {play + "toy.so --set world.mistake=throw-in-make", 2, "could not be made: the map is missing"},
      {play + "toy.so --set world.mistake=throw", 3, "could not be played: the engine seized"},
      {play + "toy.so --set world.mistake=throw-int", 3, "not a std::exception"},
      {"fairshot verify --plugin toy.so --set world.mistake=null-input", 3, "in step, with a null StepItem::input"},
      {"ulimit -s 8192; fairshot verify --plugin toy.so --set world.mistake=recursion", 3, "the game crashed at tick"},
      {"fairshot verify --plugin toy.so toi", 2, "did you mean 'toy'?"},
  };
  for (const auto& [command, status, complaint] : refusals) {
    const CommandResult result = run(command);
    EXPECT_EQ(result.status, status) << command;
    EXPECT_THAT(result.err, HasSubstr(complaint)) << command;
  }
}

TEST_F(PluginCommands, InitNamesThePluginsGameAndRunRefusesNotToPlayIt) {
  EXPECT_THAT(run("fairshot init --plugin toy.so").out, HasSubstr("fairshot run scenario.toml --plugin toy.so"));
  EXPECT_THAT(file("scenario.toml"), HasSubstr("game = \"toy\""));
  EXPECT_EQ(run("fairshot run scenario.toml --plugin toy.so --plugin ./toy.so --list").err, "");
  for (const std::string command : {"run s.toml --set game=arena", "run scenarios/gate", "verify arena"}) {
    const CommandResult result = run("fairshot " + command + " --plugin toy.so");
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr("--set game=toy"));
  }
}

TEST_F(PluginCommands, TheCommandsOfAMixedSuiteAllWork) {
  folder_.write("both.toml", "[[clients]]\ncount = 2\n[sweep]\ngame = ['toy', 'infantry']\n");
  folder_.write("own.toml", "game = 'infantry'\n[[clients]]\ncount = 2\n");
  run("fairshot run both.toml own.toml --plugin toy.so --seeds 1 --set duration_s=1");
  const nlohmann::json cases = nlohmann::json::parse(file("results/summary.json")).at("cases");
  ASSERT_EQ(cases.size(), 3U);
  for (const nlohmann::json& played : cases) {
    EXPECT_EQ(run(played.at("command").get<std::string>() + " --list").out, played.at("id").get<std::string>() + "\n");
  }
}

TEST_F(PluginCommands, PlaysOverRealSockets) {
  const CommandResult result = run(R"sh(
    export XDG_CONFIG_HOME="$PWD/config"
    fairshot serve toy --plugin toy.so --listen :0 --duration 90 >host & host=$!
    fairshot run s.toml --plugin toy.so --transport enet --seeds 1 --set duration_s=1 --set warmup_s=0 --set link.rtt_ms=20 >run
    echo "run $?"
    for _ in $(seq 1200); do grep -qs ^listening host && break; sleep 0.05; done
    at=$(sed -n 's/^listening on \([^ ]*\).*/\1/p' host)
    [ -n "$at" ] || exit 9
    fairshot join $at --plugin toy.so --duration 0.2 >guest; echo "with $?"
    fairshot join $at --room toy --duration 0.2; echo "without $?"
    kill -TERM $host; wait $host)sh");
  EXPECT_EQ(result.out, "run 0\nwith 0\nwithout 3\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr("--plugin loads a game"));
}

TEST_F(PluginCommands, VerifyNamesAMistakeInTextAndJson) {
  const CommandResult sound = run("fairshot verify --plugin toy.so --set duration_s=1");
  EXPECT_EQ(sound.status, 0);
  EXPECT_THAT(sound.out, ::testing::StartsWith("toy: no findings"));

  const std::string command = "fairshot verify s.toml --plugin toy.so --set world.mistake=range";
  EXPECT_THAT(run(command).out,
              HasSubstr("[range] toy, velocity, tick 100 of s/link.rtt_ms=20, seed 1: velocity[2] is 11"));
  const CommandResult faulty = run(command + " --json");
  EXPECT_EQ(faulty.status, 1);
  const nlohmann::json findings = nlohmann::json::parse(faulty.out).at("games").at(0).at("findings");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].at("field"), "velocity");
  EXPECT_EQ(findings[0].at("tick"), 100);
}

TEST_F(PluginCommands, VerifyPassesEveryBuiltInGame) {
  const CommandResult result = run("fairshot verify --json --set duration_s=5");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(nlohmann::json::parse(result.out).at("games").size(), 7U);
}

}  // namespace
}  // namespace fairshot::testing
