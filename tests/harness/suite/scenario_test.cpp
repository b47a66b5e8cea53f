#include "describe/scenario/scenario.hpp"

#include <gmock/gmock.h>

#include <set>

#include "describe/scenario/fingerprints.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "messages/errors.hpp"
#include "play/suite/selection.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ScenarioOptions scenario_options(std::vector<std::string> sets = {}) {
  static const GameMaker dogfight{"dogfight", [](const MatchSetup& setup, Options& world) -> std::unique_ptr<Playable> {
                                    return std::make_unique<sim::PlayableDogfight>(setup, world);
                                  }};
  return {.games = {&dogfight, 1}, .sets = std::move(sets)};
}

std::vector<Case> cases_in(const std::string& text, std::vector<std::string> sets = {}) {
  return parse_cases(text, "s.toml", scenario_options(std::move(sets)));
}

std::string complaint_about(const std::string& text, std::vector<std::string> sets = {}) {
  try {
    cases_in(text, std::move(sets));
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::vector<std::string> ids_of(const std::vector<Case>& cases) {
  std::vector<std::string> ids;
  ids.reserve(cases.size());
  for (const Case& one : cases) ids.push_back(one.id);
  return ids;
}

const std::string two_groups = "[[clients]]\nname = 'near'\n[[clients]]\nname = '2.4 GHz'\nlink = { rtt_ms = 200 }\n";

TEST(Scenario, ReadsEveryKey) {
  const Case one = cases_in(R"(
    format = 1
    name = "all"
    game = "dogfight"
    duration_s = 7.5
    warmup_s = 1
    seed = 11
    seeds = 6
    lethal = false
    mirror = true
    fair_distance_m = 0.5
    world = { wind = [1, 2.5, 0], friendly_fire = false }
    netcode = { policy = "rewind", tick_hz = 128, fade_ms = 12.5, kill_trades = false }
    [[clients]]
    [[clients]]
    name = "far"
    count = 3
    bot = "ace"
    bot_options = { reaction_ms = 250 }
    team = 2
    spawn = [1, -2, 900.5]
    link = { up.delay_ms = 30, down = { delay_ms = 170, loss = 0.25 }, phases = [{ at_s = 4, outage = true }] }
    frame_hz = 144
    clock_drift_ppm = -50
    hitches = [{ at_s = 2, duration_ms = 100, every_s = 3 }]
    join_s = 1
    leave_s = 6
    [limits]
    score = { min = 99 }
    groups.far.hit_parity = { min = 0.9, max = 1.1 }
    worst_client.ghost_p95_m.max = 2
  )")
                       .at(0);
  const MatchSpec& match = one.match;
  EXPECT_EQ(std::tuple(one.id, one.first_seed, one.seeds), std::tuple("all", 11, 6));
  EXPECT_EQ(std::tuple(match.duration_s, match.warmup_s, match.fair_distance_m), std::tuple(7.5, 1, 0.5));
  EXPECT_EQ(std::tuple(match.lethal, match.mirror, match.hit_parity), std::tuple(false, true, true));
  EXPECT_EQ(match.world.values.find("wind")->json(), "[1,2.5,0]");
  EXPECT_EQ(match.settings.policy, Policy::rewind);
  EXPECT_EQ(std::tuple(match.settings.tick_hz, match.settings.fade_ms, match.settings.kill_trades),
            std::tuple(128, 12.5, false));
  EXPECT_EQ(match.groups.at(0).name, "group1");
  const ClientGroup& far = match.groups.at(1);
  EXPECT_EQ(std::tuple(far.count, far.bot.name, far.team, far.bot_options.values.items.size()),
            std::tuple(3, "ace", 2, 1));
  EXPECT_EQ(far.spawn, (Vec3d{1, -2, 900.5}));
  EXPECT_EQ(std::tuple(far.link.up.delay_ms, far.link.down.delay_ms, far.link.down.loss), std::tuple(30, 170, 0.25));
  EXPECT_EQ(far.link.phases.at(0).at_s, 4);
  EXPECT_EQ(std::tuple(far.frame_hz, far.clock_drift_ppm, far.join_s, far.leave_s), std::tuple(144, -50, 1, 6));
  EXPECT_EQ(far.hitches.at(0).duration_ms, 100);
  ASSERT_EQ(one.limits.size(), 3);
  EXPECT_EQ(std::tuple(one.limits[1].scope, one.limits[1].group, one.limits[1].max),
            std::tuple(Limit::Scope::group, 1, 1.1));
  EXPECT_EQ(one.limits[2].scope, Limit::Scope::worst_client);
}

TEST(Scenario, AMistakeIsNamedWithItsLine) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"\nduraton_s = 5\n[[clients]]", "s.toml:2: unknown key 'duraton_s' in the scenario; did you mean 'duration_s'?"},
      {"[[client]]", "s.toml:1: unknown key 'client' in the scenario; did you mean 'clients'?"},
      {"[clients]", "s.toml:1: clients must be a list of tables"},
      {"seed = 1", "has no clients"},
      {"[[clients]]\nseeds = 3", "s.toml:2: unknown key 'seeds' in [[clients]]; it belongs at the top"},
      {"[[clients]]\nrtt_ms = 3", "as 'link.rtt_ms'"},
      {"[[clients]]\n[netcode]\npolicy = 'Rewind'", "s.toml:3: unknown policy 'Rewind'; did you mean 'rewind'?"},
      {"[[clients]]\n[netcode]\ntick_hz = 60.5", "s.toml:3: tick_hz must be a whole number from 10 to 256, not 60.5"},
      {"duration_s = nan\n[[clients]]", "s.toml:1: duration_s must be a number from 0.1 to 604800, not nan"},
      {"seeds = '8'\n[[clients]]", "s.toml:1: seeds must be a whole number"},
      {"format = 2\nnew_key = 1", "s.toml:1: format must be 1"},
      {"name = \"a\\u001bb\"\n[[clients]]", "s.toml:1: name must be text"},
      {"[[clients]]\nlink = { loss = 50 }", "s.toml:2: "},
      {"[[clients]]\nlink = { upp = {} }", "s.toml:2: link.upp is empty"},
      {"[[clients]]\n\nbot = 'aec'", "s.toml:3: "},
      {"[[clients]]\n[world]\nwnid = [0, 0, 0]", "did you mean 'wind'?"},
      {"[[clients]]\nspawn = [1, 2]", "s.toml:2: spawn must be [x, y, z]"},
      {"[[clients]]\njoin_s = 5\nleave_s = 5", "s.toml:1: leave_s must be later than join_s"},
      {"[[clients]]\nname = 'a'\n[[clients]]\nname = 'a'", "s.toml:3: s.toml:1 already has a group named 'a'"},
      {"[[clients]]\ncount = 1000\n[[clients]]\ncount = 25", "s.toml:3: the number of clients must be from 1 to 1024"},
      {"[[clients]]\n[limits]\nscore = 99", "s.toml:3: score must be { min = NUMBER }"},
      {"[[clients]]\n[limits]\nscroe = { min = 9 }", "did you mean 'score'?"},
      {"[[clients]]\n[limits]\nscore = {}", "needs a min or a max"},
      {two_groups + "[limits.groups.naer]\nscore.min = 1", "did you mean 'near'?"},
      {two_groups + "[sweep]\n'clients.naer.count' = [1]", "s.toml:7: there is no group of clients named 'naer'"},
      {"[[clients]]\n[sweep]\n'netcode.tick_hz' = [\n60,\n5]", "s.toml:5: tick_hz must be"},
      {"[[clients]]\n[sweep]\nseed = []", "needs a list of one or more values"},
      {"[[clients]]\n[sweep]\nduration_s = [1, 1.0]", "the sweep lists a value twice"},
      {"\n\nname = 'open", "s.toml:3: not valid TOML"},
      {"base = 'absent.toml'", "s.toml:1: base absent.toml: cannot be read"},
  };
  for (const auto& [text, complaint] : mistakes) EXPECT_THAT(complaint_about(text), HasSubstr(complaint)) << text;
  EXPECT_THAT(complaint_about(two_groups, {"netcode.polcy=none"}), HasSubstr("--set netcode.polcy: unknown key"));
  EXPECT_THAT(complaint_about(two_groups, {"policy=none"}), HasSubstr("did you mean 'netcode.policy'?"));
}

TEST(Scenario, WhatIsTooLargeIsRefused) {
  std::string sweep = "[[clients]]\n[sweep]\n", deep_key = "a";
  for (const char key : std::string("abcde")) sweep += std::string(1, key) + " = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n";
  EXPECT_THAT(complaint_about(sweep), HasSubstr("limit of 10000 cases"));
  EXPECT_THAT(complaint_about("seeds = 100000\n[[clients]]\n[sweep]\nseed = [1, 2, 3]"), HasSubstr("limit of 500000"));
  for (int parts = 1; parts <= 100'000; ++parts) {
    deep_key += ".a";
    if (parts != 20 && parts != 9'000 && parts != 100'000) continue;
    EXPECT_THAT(complaint_about(deep_key + " = 1"), ::testing::ContainsRegex("nested more than|limit of 10000 dots"));
  }
}

TEST(Scenario, ASweepGivesEveryCombinationAnIdThatIgnoresTheOrderOfItsKeys) {
  const std::string policy = "netcode.policy = ['none', 'rewind']\n", rtt = "'clients.near.link.rtt_ms' = [50, 2e2]\n";
  const std::vector<Case> cases = cases_in(two_groups + "[sweep]\n" + policy + rtt);
  EXPECT_THAT(ids_of(cases), ElementsAre("s/clients.near.link.rtt_ms=50,netcode.policy=none",
                                         "s/clients.near.link.rtt_ms=200,netcode.policy=none",
                                         "s/clients.near.link.rtt_ms=50,netcode.policy=rewind",
                                         "s/clients.near.link.rtt_ms=200,netcode.policy=rewind"));
  EXPECT_EQ(cases[2].match.settings.policy, Policy::rewind);
  EXPECT_EQ(cases[2].match.groups[0].link.up.delay_ms, 25);
  EXPECT_EQ(cases[2].match.groups[1].link.up.delay_ms, 100);
  EXPECT_THAT(ids_of(cases_in(two_groups + "[sweep]\n" + rtt + policy)),
              ::testing::UnorderedElementsAreArray(ids_of(cases)));
}

TEST(Scenario, ASweptKeyInsideASweptTableHoldsInEitherOrder) {
  const PathSpec path =
      cases_in(two_groups + "[sweep]\n'link.loss' = [0.5]\nlink = [{ rtt_ms = 8 }]")[0].match.groups[1].link.up;
  EXPECT_EQ(std::tuple(path.loss, path.delay_ms), std::tuple(0.5, 4));
}

TEST(Scenario, SetReachesOneGroupOrAllAndPinsASweep) {
  const std::string text = two_groups + "[sweep]\n'clients.near.link.rtt_ms' = [10, 20]";
  const std::vector<Case> cases = cases_in(text, {"link.loss=.25", "clients.*.count = 2", "clients.2.4 GHz.count=5",
                                                  "clients.near.link.rtt_ms=30", "name=a b"});
  EXPECT_THAT(ids_of(cases), ElementsAre("a b/clients.near.link.rtt_ms=30"));
  const std::vector<ClientGroup>& groups = cases[0].match.groups;
  EXPECT_EQ(std::tuple(groups[0].count, groups[0].link.up.loss, groups[0].link.up.delay_ms), std::tuple(2, 0.25, 15));
  EXPECT_EQ(std::tuple(groups[1].count, groups[1].link.up.loss, groups[1].link.up.delay_ms), std::tuple(5, 0.25, 100));
  EXPECT_EQ(cases_in(text, {"sweep.netcode.tick_hz=[30, 60, 120]"}).size(), 6);
  // Otherwise two cases would be named for round trips that neither had.
  EXPECT_THAT(complaint_about(text, {"link.rtt_ms=5"}),
              HasSubstr("would undo the sweep of 'clients.near.link.rtt_ms'"));
}

TEST(Scenario, ConditionsChangeWithWhatIsPlayedAndNotWithTuningOrSpelling) {
  const auto hash_with = [](const std::string& set) { return conditions_hash(cases_in(two_groups, {set})[0].match); };
  const std::string plain = conditions_hash(cases_in(two_groups)[0].match);
  for (const char* same : {"netcode.policy=none", "seed=9", "seeds=9", "name=other", "limits.score.min=1",
                           "duration_s=60.0", "clients.*.bot=ace", "clients.near.link={}", "hit_parity=true"}) {
    EXPECT_EQ(hash_with(same), plain) << same;
  }
  std::set<std::string> hashes = {plain};
  for (const char* other :
       {"duration_s=61", "warmup_s=3", "lethal=false", "mirror=true", "fair_distance_m=2", "world.wind=[1,0,0]",
        "world.wind=[0,1,0]", "link.loss=0.01", "clients.near.count=2", "clients.near.bot=evader",
        "clients.near.bot_options.reaction_ms=1", "clients.near.team=1", "clients.near.spawn=[0,0,900]",
        "clients.near.frame_hz=30", "clients.near.clock_drift_ppm=1", "clients.near.hitches=[{duration_ms=9}]",
        "clients.near.join_s=1", "clients.near.leave_s=9"}) {
    EXPECT_TRUE(hashes.insert(hash_with(other)).second) << other;
  }
}

TEST(Scenario, AFolderPlaysItsScenariosOverTheirBases) {
  const testing::ScratchFolder folder;
  folder.write("common/rtt.csv", "rtt_ms\n80\n80\n80\n");
  folder.write("common/base.toml",
               "seeds = 7\nnetcode = { tick_hz = 30, fade_ms = 1 }\n[[clients]]\nlink.trace = 'rtt.csv'");
  folder.write("b.toml",
               "\xEF\xBB\xBF"
               "base = 'common/base.toml'\r\n[netcode]\r\nfade_ms = 2\r\n");
  folder.write("a/z.TOML", "base = '../b.toml'\nname = 'z'\n[[clients]]\ncount = 3");
  folder.write("_draft.toml", "not TOML");
  const std::vector<std::filesystem::path> paths = {folder.path() / "b.toml", folder.path()};
  const std::vector<Case> cases = load_cases(paths, scenario_options());
  ASSERT_THAT(ids_of(cases), ElementsAre("b", "z"));
  EXPECT_EQ(std::tuple(cases[0].seeds, cases[0].match.settings.tick_hz, cases[0].match.settings.fade_ms),
            std::tuple(7, 30, 2));
  EXPECT_NEAR(requested_figures(cases[0].match.groups.at(0).link.up).delay_ms, 40, 1e-4);
  ASSERT_EQ(cases[1].match.groups.size(), 1);
  EXPECT_EQ(cases[1].match.groups[0].link.up.trace, nullptr);

  folder.write("common/rtt.csv", "rtt_ms\n80\n81\n80\n");
  EXPECT_NE(conditions_hash(load_cases(paths, scenario_options())[0].match), conditions_hash(cases[0].match));
  folder.write("common/base.toml", "base = '../b.toml'");
  EXPECT_THAT([&] { load_cases(paths, scenario_options()); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("a loop")));
}

TEST(Shards, HoldEveryCaseOnceWithAboutEqualWork) {
  const std::vector<Case> cases = cases_in("warmup_s = 0\n[[clients]]\n[sweep]\nduration_s = [1, 2, 3, 4, 10]");
  EXPECT_THAT(cases_of_shard(cases, parse_shard("1/2")), ElementsAre(4));
  EXPECT_THAT(cases_of_shard(cases, parse_shard("2/2")), ElementsAre(0, 1, 2, 3));
  for (std::size_t of = 1; of <= 7; ++of) {
    std::multiset<std::size_t> played;
    for (std::size_t number = 1; number <= of; ++number) {
      for (const std::size_t index : cases_of_shard(cases, {number, of})) played.insert(index);
    }
    EXPECT_THAT(played, ElementsAre(0, 1, 2, 3, 4));
  }
  for (const char* bad : {"", "1", "3/2", "-1/2", "1/", "1/2/3", "1/99999999999999999999"}) {
    EXPECT_THROW(parse_shard(bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace fairshot::harness
