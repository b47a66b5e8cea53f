// Whole matches of a game small enough to know the results of: targets that slide, and shooters who lead them.
#include <gtest/gtest.h>

#include <sstream>

#include "compare/results/case_totals.hpp"
#include "messages/errors.hpp"
#include "play/match/sides.hpp"
#include "score/logs/log_results.hpp"
#include "score/scoring/shots_csv.hpp"
#include "support/row_observer.hpp"

namespace fairshot::harness {
namespace {

constexpr float slider_speed_mps = 20, slug_speed_mps = 200;

struct Slider {
  Vec3d position;
  Vec3f velocity{0, slider_speed_mps, 0};
};

struct SliderInput {
  Vec3f aim;
  std::uint8_t fire = 0;
};

/// Fires ten times a second at where it draws someone else.
class SliderBot final : public Bot {
 public:
  explicit SliderBot(bool fires_blind) : fires_blind_(fires_blind) {}

  void play(const Client& client, double now_s, void* input) override {
    const Drawn *own = nullptr, *other = nullptr;
    for (const Drawn& drawn : client.frame()) (drawn.owner == client.id() ? own : other) = &drawn;
    if (own == nullptr || (other == nullptr && !fires_blind_) || now_s < next_shot_s_) return;
    next_shot_s_ = now_s + 0.099;
    const Vec3d way = other != nullptr ? other->pose.position - own->pose.position : Vec3d{-1, 0, 0};
    *static_cast<SliderInput*>(input) = {Vec3f(normalised(way)), 1};
  }

 private:
  bool fires_blind_;
  double next_shot_s_ = 0;
};

/// The player in the first place is the only one whose hits count as kills.
class Sliders final : public Playable {
 public:
  explicit Sliders(Options& world) : gap_m_(world.number("gap_m", 40, 10, 100)), cloak_(world.flag("cloak", false)) {
    description_ = {.name = "sliders",
                    .input = record<SliderInput>({field("aim", &SliderInput::aim).range(-1, 1),
                                                  field("fire", &SliderInput::fire).as(Role::action)}),
                    .types = {entity_type<Slider>("slider",
                                                  {field("position", &Slider::position).as(Role::position),
                                                   field("velocity", &Slider::velocity).as(Role::velocity)},
                                                  {Part::sphere(0, {}, 1)})},
                    .rounds = {{"slug", 0.6F}}};
    description_.types[0].relevance_m = static_cast<float>(world.number("relevance_m", 0, 0, 100));
  }
  const Description& description() const override { return description_; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      const auto* input = item.input_as<SliderInput>();
      if (input == nullptr || input->fire == 0) continue;
      const auto& slider = item.as<Slider>();
      step.fire(item, {.origin = slider.position, .velocity_mps = slider.velocity + input->aim * slug_speed_mps});
    }
    Game::step(type, step, items);
  }
  std::uint8_t apply_hit(World&, const Hit& hit, const void*) override {
    if (hit.client == first_) ++kills_;
    return 0;
  }
  /// A cloak hides everyone else from the first player.
  bool hides_entities() const override { return cloak_; }
  bool visible(const World&, ClientId viewer, const EntityView& entity) override {
    return viewer != first_ || entity.owner == viewer;
  }
  std::vector<std::string> vehicles() const override { return {"slider"}; }
  std::vector<std::string> bots() const override { return {"ace"}; }
  std::unique_ptr<Bot> make_bot(std::size_t, Options&, Random) const override {
    return std::make_unique<SliderBot>(description_.types[0].relevance_m > 0);
  }
  void seat(World& world, const Player& player) override {
    const Moment now = world.moment();
    const Slider slider{{gap_m_ * player.index, slider_speed_mps * now.dt_s * static_cast<double>(now.tick), 0}};
    world.spawn(0, &slider, player.client);
    if (player.index == 0) first_ = player.client;
  }
  PlayerRecord player_record(ClientId client) const override { return {.kills = client == first_ ? kills_ : 0}; }

 private:
  Description description_;
  double gap_m_;
  bool cloak_;
  ClientId first_ = no_client;
  int kills_ = 0;
};

MatchSpec slider_duel(double rtt_ms, double loss = 0) {
  const PathSpec path{.delay_ms = rtt_ms / 2, .loss = loss};
  return {.game = {"sliders", [](const MatchSetup&, Options& world) { return std::make_unique<Sliders>(world); }},
          .duration_s = 5,
          .groups = {{.name = "near", .place = "duel.toml:4"}, {.name = "far", .link = {path, path}}}};
}

double figure(const Tally& tally, std::string_view name) { return find_metric(name)->value(tally).value_or(-1); }
Tally far_tally(const MatchSpec& spec) { return play_match(spec, 1)->of_group(1); }

TEST(Match, ScoresExactlyItsDurationAndSettlesEveryRound) {
  MatchSpec spec = slider_duel(200);
  for (const double warmup_s : {0.0, 2.0}) {
    spec.warmup_s = warmup_s;
    const Tally far = far_tally(spec);
    EXPECT_EQ(far.inputs, 300U);
    EXPECT_EQ(figure(far, "inputs_applied"), 1);
    EXPECT_NEAR(far.played_us, 5e6, 1);
    EXPECT_NEAR(figure(far, "rounds"), 50, 1);
    EXPECT_EQ(figure(far, "contested"), figure(far, "rounds"));
    EXPECT_EQ(figure(far, "score"), 100);
    EXPECT_GE(figure(far, "confirm_p95_ms"), 180);
    EXPECT_LE(figure(far, "confirm_p95_ms"), 300);
    EXPECT_NEAR(achieved_figures(far.link.up).delay_ms, 100, 0.02);
    EXPECT_GT(figure(far, "down_kbps"), 30 * packet_overhead_bytes * 8 / 1000.0);
  }
}

TEST(Match, ASpectatorWatchesAndChangesNoPlayersScore) {
  MatchSpec spec = slider_duel(200);
  const PathSpec path{.delay_ms = 150, .loss = 0.2};
  spec.groups.insert(spec.groups.begin(), {.name = "audience", .link = {path, path}, .spectator = true});
  const auto result = play_match(spec, 1);
  const Tally watching = result->of_group(0), near = result->of_group(1), far = result->of_group(2);
  EXPECT_EQ(figure(far, "score"), 100);
  EXPECT_NEAR(figure(far, "rounds"), 50, 1);
  EXPECT_EQ(near.wins, 1U) << "it still has the first place";
  EXPECT_EQ(watching.wins + watching.draws + watching.losses + watching.violations + watching.shots.client_rounds, 0U);
  EXPECT_GT(figure(watching, "down_kbps"), 0);
}

TEST(Match, TellsThePoliciesApart) {
  MatchSpec spec = slider_duel(200);
  spec.settings.policy = Policy::none;
  EXPECT_EQ(figure(far_tally(spec), "agreement"), 0);

  // The view is at least a round trip old, and the victim slides 4 m in that time.
  spec.settings.policy = Policy::rewind;
  const Tally rewind = far_tally(spec);
  EXPECT_EQ(figure(rewind, "agreement"), 1);
  EXPECT_EQ(figure(rewind, "score"), 0);
  EXPECT_GT(figure(rewind, "ghost_p95_m"), 4);
  EXPECT_NEAR(figure(rewind, "ghost_p95_m"), figure(rewind, "view_error_p95_m"), 0.2);
  spec.fair_distance_m = 20;
  EXPECT_EQ(figure(far_tally(spec), "score"), 100);
}

TEST(Match, APressThatLossDelaysIsUnfairButKeepsItsParity) {
  MatchSpec spec = slider_duel(100, 0.5);
  spec.duration_s = 30;
  spec.settings.input_copies = 1;
  spec.hit_parity = true;
  const Tally far = far_tally(spec);
  EXPECT_NEAR(figure(far, "inputs_applied"), 0.5, 0.05);
  EXPECT_LT(figure(far, "score"), 50);
  EXPECT_NEAR(far.perfect_link_hits, 300, 2);
  EXPECT_NEAR(figure(far, "hit_parity"), 1, 0.05);
  EXPECT_NEAR(far.shots.causes[static_cast<std::size_t>(Cause::server_only)], 150, 30);
  EXPECT_NEAR(far.shots.causes[static_cast<std::size_t>(Cause::input_lost)], 150, 30);
}

TEST(Match, IsTheSameEveryTimeAndItsShotsScoreAlike) {
  MatchSpec spec = slider_duel(100, 0.3);
  spec.settings.input_copies = 2;
  std::string shots(shots_csv_header());
  testing::RowObserver rows([&](const ShotRow& row) { append_shot_row(shots, "x", row); });
  const SeedTally played = *play_match(spec, 3, {.observers = {&rows}});
  EXPECT_EQ(played.total(), play_match(spec, 3)->total());
  EXPECT_NE(played.total(), play_match(spec, 4)->total());

  ShotLog log;
  std::istringstream bytes(shots);
  log.read(bytes, "shots.csv");
  log.finish();
  std::vector<std::string> notes;
  CaseSummary logged = score_log(log, {}, notes).cases.at(0), run;
  CaseTotals totals({"near", "far"});
  totals.add(played);
  totals.describe(run);
  EXPECT_EQ(logged.metrics.extract("unmatched").mapped(), 0);
  EXPECT_EQ(logged.metrics, run.weapons.at("slug"));
  EXPECT_EQ(logged.causes, run.causes);
  EXPECT_EQ(logged.groups.at(1).metrics.at("score"), run.groups[1].metrics.at("score"));
}

TEST(Match, ClientsHaveTheirOwnFramesClocksAndStalls) {
  MatchSpec spec = slider_duel(50);
  ClientGroup& far = spec.groups[1];
  far.clock_drift_ppm = 2000;
  for (const double frame_hz : {25.0, 144.0}) {
    far.frame_hz = frame_hz;
    const Tally tally = far_tally(spec);
    EXPECT_NEAR(tally.pop_m.count(), 5 * 1.002 * frame_hz, 3);
    EXPECT_EQ(figure(tally, "score"), 100);
  }
  far.hitches = {{.at_s = 3, .duration_ms = 500, .every_s = 2}};
  EXPECT_NEAR(far_tally(spec).pop_m.count(), 4 * 144, 10);
}

TEST(Match, ScoresAVisitorWhileItIsThere) {
  MatchSpec spec = slider_duel(50);
  spec.duration_s = 10;
  spec.groups[1].join_s = 4;
  spec.groups[1].leave_s = 10;
  const Tally far = far_tally(spec);
  // Six seconds, less the time to connect, and 2.2 s for its last rounds to settle.
  EXPECT_NEAR(far.played_us, 3.5e6, 0.3e6);
  EXPECT_EQ(figure(far, "score"), 100);
  EXPECT_EQ(figure(far, "inputs_applied"), 1);
  EXPECT_EQ(far.disconnects, 0U);
}

TEST(Match, AClientThatNeverConnectsIsADisconnect) {
  const Tally far = far_tally(slider_duel(50, 1));
  EXPECT_EQ(far.disconnects, 1U);
  EXPECT_EQ(figure(far, "score"), -1);
  EXPECT_EQ(figure(far, "inputs_applied"), 0);
}

TEST(Match, MirroringCancelsTheAdvantageOfAPlace) {
  MatchSpec spec = slider_duel(50);
  spec.duration_s = 1;
  const auto far_wins = [&](std::uint64_t seed) { return play_match(spec, seed)->of_group(1).wins; };
  EXPECT_EQ(far_wins(1) + far_wins(2), 0U);
  spec.mirror = true;
  EXPECT_EQ(far_wins(1), 0U);
  EXPECT_EQ(far_wins(2), 1U);
}

TEST(Match, AClientHasItsSidesShareOfTheKills) {
  // Only the first client's hits count as kills.
  MatchSpec spec = slider_duel(50);
  spec.duration_s = 1;
  spec.groups.push_back({.name = "mate", .team = 1});
  spec.groups[0].team = 1;
  const SeedTally played = *play_match(spec, 1);
  EXPECT_EQ(figure(played.of_group(0), "kill_share"), 1);
  EXPECT_EQ(figure(played.of_group(1), "kill_share"), 0);
  EXPECT_EQ(figure(played.of_group(2), "kill_share"), 1);
}

TEST(Match, AGroupHasTheKillsOfEachOfItsSidesOnce) {
  const auto shares = [](int first_team, int second_team, int third_team) {
    const std::array<ClientGroup, 3> groups = {{{.team = first_team}, {.team = second_team}, {.team = third_team}}};
    // Of 20 kills, the groups make 1 + 2 + 7, 4 + 0 and 6.
    SeedTally seed;
    std::vector<Entrant> roster;
    for (const auto& [group, kills] : {std::pair(0U, 1U), {0, 2}, {0, 7}, {1, 4}, {1, 0}, {2, 6}}) {
      seed.clients.push_back({group, {.played_us = 1, .kills = kills}});
      roster.emplace_back().group = &groups[group];
    }
    share_kills(roster, seed.clients);
    return std::array{figure(seed.of_group(0), "kill_share"), figure(seed.of_group(1), "kill_share"),
                      figure(seed.of_group(2), "kill_share"), figure(seed.clients[2].tally, "kill_share")};
  };
  EXPECT_EQ(shares(0, 0, 0), (std::array{0.5, 0.2, 0.3, 0.35}));
  EXPECT_EQ(shares(1, 2, 2), (std::array{0.5, 0.5, 0.5, 0.5}));
  EXPECT_EQ(shares(0, 1, 0), (std::array{0.5, 0.2, 0.3, 0.35}));
}

TEST(Match, CountsTheViolationsOfACheatEvenIfItLeaves) {
  MatchSpec spec = slider_duel(50);
  spec.groups[1].cheat = Cheat::other_vehicle;
  spec.groups[1].leave_s = 3;
  const SeedTally played = *play_match(spec, 1);
  EXPECT_EQ(figure(played.of_group(0), "violations"), 0);
  EXPECT_NEAR(figure(played.of_group(1), "violations"), 3 * 60, 25) << "one for each packet, once it plays";
}

TEST(Match, ALongDelayOnAnHonestLinkIsTroubleAndNoViolation) {
  EXPECT_EQ(figure(far_tally(slider_duel(50)), "link_trouble"), 0);
  MatchSpec spec = slider_duel(50);
  spec.groups[1].link = make_link_spec(std::vector<LinkSetting>{{.key = "rtt_ms", .value = 50.0},
                                                                {.key = "phases.0.at_s", .value = 3.0},
                                                                {.key = "phases.0.for_s", .value = 2.0},
                                                                {.key = "phases.0.rtt_ms", .value = 2500.0}});
  const Tally far = far_tally(spec);
  EXPECT_GT(figure(far, "link_trouble"), 0);
  EXPECT_EQ(figure(far, "violations"), 0);
}

TEST(Match, APredictedRoundAnswersItsPressAtOnceOnAnyLink) {
  const Tally far = far_tally(slider_duel(300));
  EXPECT_NEAR(far.response_ms.count(), 50, 2);
  EXPECT_LE(figure(far, "response_p95_ms"), 17);
  EXPECT_EQ(figure(far, "corrections_per_min"), 0);
}

TEST(Match, AShooterThatTheGameHidesIsUnseen) {
  MatchSpec spec = slider_duel(100);
  EXPECT_EQ(figure(far_tally(spec), "unseen_hits"), 0);
  spec.world.set("cloak", {true});
  const Tally far = far_tally(spec);
  EXPECT_EQ(figure(far, "agreement"), 1);
  EXPECT_EQ(figure(far, "unseen_hits"), 1);
  EXPECT_EQ(figure(far, "score"), 0);
  EXPECT_EQ(figure(play_match(spec, 1)->of_group(0), "starved"), 0) << "what the game hides is not due";
}

TEST(Match, BlamesTooShortARelevanceForUnseenHitsAndNotForStarvation) {
  MatchSpec spec = slider_duel(60);
  spec.world.set("relevance_m", {20.0});
  spec.settings.policy = Policy::none;
  const Tally far = far_tally(spec);
  EXPECT_EQ(figure(far, "starved"), 0);
  EXPECT_NEAR(figure(far, "contested"), 50, 1);
  EXPECT_EQ(figure(far, "unseen_hits"), 1);
}

TEST(Match, StopsWhenAsked) {
  std::atomic<bool> stop = false;
  EXPECT_FALSE(play_match(slider_duel(0), 1, {.on_progress = [&](double) { stop = true; }, .stop = &stop}));
}

TEST(MatchSpec, NamesThePlaceOfWhatTheGameRefuses) {
  const auto complaint = [](const std::function<void(MatchSpec&)>& change) -> std::string {
    MatchSpec spec = slider_duel(0);
    change(spec);
    try {
      validate(spec);
    } catch (const InputError& error) {
      return error.what();
    }
    return "valid";
  };
  EXPECT_EQ(complaint([](MatchSpec& spec) { spec.world.set("gap_m", {.content = std::int64_t{50}, .place = "a:1"}); }),
            "valid");
  EXPECT_EQ(complaint([](MatchSpec& spec) { spec.world.set("gap_m", {.content = 5.0, .place = "a:1"}); }),
            "a:1: world.gap_m must be a number from 10 to 100, not 5");
  EXPECT_EQ(complaint([](MatchSpec& spec) { spec.world.set("gapm", {.content = 50.0, .place = "a:2"}); }),
            "a:2: unknown key 'gapm' in world; did you mean 'gap_m'?");
  EXPECT_EQ(complaint([](MatchSpec& spec) {
              spec.groups[0].bot = {"aces", "a:3"};
            }),
            "a:3: this game has no bot 'aces'; did you mean 'ace'?");
  EXPECT_TRUE(complaint([](MatchSpec& spec) { spec.groups[0].join_s = 7; }).starts_with("duel.toml:4: join_s"));
}

}  // namespace
}  // namespace fairshot::harness
