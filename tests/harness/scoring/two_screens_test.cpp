// Cases worked out on paper, with both players' screens. At 10 Hz, the shooter stands at the origin and the target at
// x = 26. A wall at x = 18 runs from y = 5 up. So from the origin, the target's centre is hidden from y = 7.3 and all
// of it from y = 8.3. From the target, the shooter's centre is hidden from y = 16.3 and all of it from y = 17.3.
#include <gtest/gtest.h>

#include "crates.hpp"

namespace fairshot::harness::paper {
namespace {

/// At `y` from tick `first` to `last`, and otherwise at `usual_y`. It jumps, so that it passes nothing between.
Track visiting(double x, double usual_y, double y = 0, Tick first = 0, Tick last = -1) {
  return [=](Tick tick) {
    return Placed{{{x, tick >= first && tick <= last ? y : usual_y, 0}},
                  static_cast<std::uint8_t>(first > last ? 0 : int{tick >= first} + int{tick > last})};
  };
}

class TwoScreens : public ::testing::Test {
 protected:
  struct Tracks {
    Track of_shooter = visiting(0, 0), of_target = standing(0);
  };
  /// A ray from the origin along x, which strikes at the end of its step.
  struct Round {
    Key key;
    std::optional<Tick> awarded_at;
    Tick victim_told_at = 0;
  };

  /// Plays ticks 1 to 170, of which 11 to 40 are scored. The truth is final five ticks later.
  void play() {
    game.wall_from_y = 5;
    Scorer scorer(game, {.tick_hz = 10});
    const std::array clients{&scorer.add_client({}), &scorer.add_client({})};
    for (const ClientId seat : {0, 1}) {
      scorer.assign_seat(seat, *clients[seat]);
      clients[seat]->score_ticks(11, 40);
    }
    for (Tick tick = 1; tick <= 170; ++tick) {
      std::vector<FiredRound> fired, fired_on_server;
      std::vector<Hit> hits;
      std::vector<HitEvent> told;
      for (const auto& [key, awarded_at, victim_told_at] : rounds) {
        const FiredRound ray{{.kind = 1, .fraction = 0.99F, .velocity_mps = {1, 0, 0}}, key, 0};
        if (tick == key.tick && key.entity == shooter) fired.push_back(ray);
        if (tick == awarded_at.value_or(key.tick) && key.entity == shooter) fired_on_server.push_back(ray);
        if (tick == victim_told_at) told.push_back({.verdict = Verdict::confirmed, .round = key, .target = target});
        if (tick != awarded_at) continue;
        hits.push_back({key,
                        1,
                        key.entity == shooter ? ClientId{0} : no_client,
                        target,
                        10,
                        key.tick,
                        0.99F,
                        {{26, 0, 0}},
                        {25, 0, 0},
                        {-1, 0, 0},
                        {1, 0, 0}});
      }
      for (const ClientId seat : {0, 1}) {
        if (seat == 1 && tick >= victim_leaves_at) {
          clients[seat]->left();
          continue;
        }
        FrameReport report{.client = seat, .now_s = 0.1 * tick + 500 * seat, .fraction = 1, .hits = told};
        if (seat == 0) report.fired = fired;
        if (seat == 0) add_to_shooters_frame(tick, report);
        clients[seat]->drew_tick(tick, world(screens[seat], tick));
        clients[seat]->drew_frame(report);
      }
      scorer.server_updated({.fired = fired_on_server, .hits = hits, .tick = tick});
      scorer.finalise(tick - 5, world(truth, tick - 5));
    }
    EXPECT_TRUE(clients[0]->settled());
    tally = clients[0]->finish();
  }

  std::vector<EntityView> world(const Tracks& tracks, Tick tick) {
    std::vector<EntityView> entities;
    for (const ClientId seat : {0, 1}) {
      const auto placed = (seat == 0 ? tracks.of_shooter : tracks.of_target)(tick);
      if (!placed) continue;
      crates[seat] = placed->crate;
      entities.push_back({seat == 0 ? shooter : target, 0, seat, placed->teleports, &crates[seat]});
    }
    return entities;
  }

  /// The shooter's figure after a new match, or -1.
  double measured(std::string_view name) { return play(), metric(name); }
  double metric(std::string_view name) const { return find_metric(name)->value(tally).value_or(-1); }

  Range game;
  Tracks truth;
  std::array<Tracks, 2> screens;
  std::vector<Round> rounds = {{{shooter, 20}, 22, 25}};
  Tick victim_leaves_at = 1000;
  std::function<void(Tick, FrameReport&)> add_to_shooters_frame = [](Tick, FrameReport&) {};
  std::array<Crate, 2> crates;
  Tally tally;
};

TEST_F(TwoScreens, AHitIsUnseenUnlessItsShooterShowsInTheWindow) {
  // The window runs from tick 10, a second before the shot, to the first frame 250 ms after tick 25.
  for (const auto& [shown_at, unseen] : {std::pair(9, 1), {10, 0}, {21, 0}, {27, 0}, {29, 1}}) {
    screens[1].of_shooter = visiting(0, 30, 0, shown_at, shown_at);
    EXPECT_EQ(measured("unseen_hits"), unseen) << shown_at;
    EXPECT_EQ(metric("score"), 100 - 100 * unseen);
    EXPECT_EQ(metric("score_double"), 100 - 100 * unseen);
    EXPECT_EQ(tally.shots.causes[static_cast<std::size_t>(Cause::unseen_shooter)], unseen);
  }
}

TEST_F(TwoScreens, AnyPartOfTheShooterWillDo) {
  screens[1].of_shooter = visiting(0, 17);
  EXPECT_EQ(measured("unseen_hits"), 0);
  screens[1].of_shooter = visiting(0, 17.5);
  EXPECT_EQ(measured("unseen_hits"), 1);
}

TEST_F(TwoScreens, DrawingNobodyOrTellingNobodyHidesNoUnseenHit) {
  screens[1].of_shooter = [](Tick) { return std::nullopt; };
  EXPECT_EQ(measured("unseen_hits"), 1);
  rounds[0].victim_told_at = 0;
  EXPECT_EQ(measured("unseen_hits"), 1);
  EXPECT_EQ(metric("felt_behind_cover"), -1);
}

TEST_F(TwoScreens, AVictimThatWasRemovedLooksOnFromWhereItWas) {
  screens[1] = {visiting(0, 30, 0, 26, 26), [](Tick tick) { return tick < 24 ? standing(0)(tick) : std::nullopt; }};
  EXPECT_EQ(measured("unseen_hits"), 0);
}

TEST_F(TwoScreens, NothingIsKnownOfAVictimThatLeftOrHadNoClearLine) {
  screens[1].of_shooter = visiting(0, 30);
  victim_leaves_at = 24;
  EXPECT_EQ(measured("unseen_hits"), -1);
  victim_leaves_at = 1000;
  truth.of_target = standing(7.5);
  EXPECT_EQ(measured("unseen_hits"), -1);
}

TEST_F(TwoScreens, AShooterThatWasNeverSentIsUnseenEvenWithoutAClearLine) {
  truth.of_target = standing(7.5);
  for (const auto& [drawn_until, unseen] : {std::pair(9, 1), {10, -1}}) {
    screens[1].of_shooter = [last = drawn_until](Tick tick) {
      return tick <= last ? visiting(0, 30)(tick) : std::nullopt;
    };
    EXPECT_EQ(measured("unseen_hits"), unseen) << drawn_until;
  }
}

// The shooter looks at ticks 15, 20, ..., 40, at two entities each time, and then knows the truth of six ticks before.
// A lapse that it notices at tick 15 has lasted a second at the looks from tick 35 on.
TEST_F(TwoScreens, AnEntityStarvesOnceItHasBeenMissingOrFrozenForASecond) {
  EXPECT_EQ(measured("starved"), 0);
  screens[0].of_target = [](Tick tick) { return tick < 12 ? standing(0)(tick) : std::nullopt; };
  EXPECT_EQ(measured("starved"), 2.0 / 12);
  screens[0].of_target = [](Tick tick) { return tick < 12 || tick > 34 ? standing(0)(tick) : std::nullopt; };
  EXPECT_EQ(measured("starved"), 0);

  truth.of_target = [](Tick tick) { return standing(tick < 6 ? 0 : -10)(tick); };
  screens[0].of_target = standing(0);
  EXPECT_EQ(measured("starved"), 2.0 / 12);
  screens[0].of_target = [](Tick tick) { return standing(0.01 * tick)(tick); };
  EXPECT_EQ(measured("starved"), 0) << "it is wrong, but it is being updated";
}

TEST_F(TwoScreens, AHitIsFeltBehindCoverIfAllOfTheVictimIsHiddenWhenItIsTold) {
  for (const auto& [y_when_told, felt] : {std::pair(0.0, 0), {8.0, 0}, {8.5, 1}}) {
    screens[1].of_target = [y = y_when_told](Tick tick) { return standing(tick == 25 ? y : 0)(tick); };
    EXPECT_EQ(measured("felt_behind_cover"), felt);
    EXPECT_EQ(metric("score"), 100);
  }
  screens[1].of_target = visiting(26, 0, 20, 24, 99);
  EXPECT_EQ(measured("felt_behind_cover"), -1) << "it has respawned";
}

TEST_F(TwoScreens, OverkillIsAtTheShootersOwnKillOnly) {
  // The killing round arrives late, so the target dies at tick 24, after the next round was seen to hit it.
  const Track killed = [](Tick tick) { return Placed{{.position = {26, 0, 0}, .alive = tick < 24}}; };
  const Track removed = [](Tick tick) { return tick < 24 ? standing(0)(tick) : std::nullopt; };
  for (const Track& end : {removed, visiting(26, 0, 50, 24, 999), killed}) {
    truth.of_target = end;
    rounds = {{{shooter, 19}}, {{shooter, 20}, 24, 25}, {{shooter, 21}}, {{shooter, 26}}};
    EXPECT_EQ(measured("overkill"), 2);
    EXPECT_EQ(metric("rounds"), 4);
    EXPECT_EQ(metric("contested"), 2) << "the round before the kill was refused for some other reason";
    EXPECT_EQ(metric("score"), 50);
  }
  rounds.push_back({{bystander, 20}, 24});
  EXPECT_EQ(measured("overkill"), 0) << "another's round was the last to hit";
  EXPECT_EQ(metric("contested"), 4);
}

TEST_F(TwoScreens, NoOverkillComesFromADeadShooterOrGoesAtALivingTarget) {
  rounds = {{{shooter, 20}, 20, 21}, {{shooter, 22}}, {{shooter, 30}}};
  EXPECT_EQ(measured("overkill"), 0);
  truth.of_target = [](Tick tick) { return Placed{{.position = {26, 0, 0}, .alive = tick < 20 || tick > 25}}; };
  EXPECT_EQ(measured("overkill"), 1);
  truth.of_shooter = [](Tick tick) { return Placed{{.alive = tick < 21}}; };
  EXPECT_EQ(measured("overkill"), 0);
}

TEST_F(TwoScreens, APoseIsOffPathBeyondHalfAWidthFromAllOfTheTruePath) {
  // It runs along z at 3 m a tick. Its half-width is 1 m, which is a third of a tick.
  const auto running = [](double ticks_late, double y) -> Track {
    return [=](Tick tick) { return Placed{{{26, y, 3 * (tick - ticks_late)}}}; };
  };
  truth.of_target = running(0, 0);
  const std::vector<std::array<double, 3>> cases = {{0, 0.99, 0}, {0, 1.01, 1}, {4.5, 0.99, 0}, {10.3, 0, 0},
                                                    {10.4, 0, 1}, {-1.3, 0, 0}, {-1.4, 0, 1}};
  for (const auto& [ticks_late, y, off_path] : cases) {
    screens[0].of_target = running(ticks_late, y);
    EXPECT_EQ(measured("off_path"), off_path) << ticks_late << " " << y;
  }
}

TEST_F(TwoScreens, NoPathLiesBetweenTheEndsOfATeleport) {
  truth.of_target = visiting(26, -10, 10, 20, 999);
  screens[0].of_target = visiting(26, -10, 0, 20, 25);
  // The six ticks half way, and those from 30 on, when the old place is over a second old.
  EXPECT_DOUBLE_EQ(measured("off_path"), (6 + 11) / 30.0);
}

TEST_F(TwoScreens, AFalsePeekLastsThreeTicksAndCountsOnce) {
  truth.of_target = standing(9);
  for (const auto& [last, per_min] : {std::pair(21, 0), {22, 20}, {30, 20}}) {
    screens[0].of_target = visiting(26, 9, 7, 20, last);
    EXPECT_DOUBLE_EQ(measured("false_peeks_per_min"), per_min) << last;
  }
  truth.of_target = standing(8);
  EXPECT_EQ(measured("false_peeks_per_min"), 0) << "its side truly showed";
}

TEST_F(TwoScreens, APeekThatIsOnlyLateOrEarlyIsNotFalse) {
  screens[0].of_target = visiting(26, 9, 7, 20, 22);
  for (const auto& [truly_at, per_min] : {std::pair(12, 20), {13, 0}, {23, 0}, {24, 20}}) {
    truth.of_target = visiting(26, 9, 7, truly_at, truly_at);
    EXPECT_DOUBLE_EQ(measured("false_peeks_per_min"), per_min) << truly_at;
  }
  // The viewer steps out at tick 20, and sees the target where it was until tick 18.
  truth.of_shooter = screens[0].of_shooter = visiting(0, 30, 0, 20, 999);
  truth.of_target = visiting(26, 0, 9, 19, 999);
  screens[0].of_target = visiting(26, 0, 9, 24, 999);
  EXPECT_EQ(measured("false_peeks_per_min"), 0);
}

TEST_F(TwoScreens, ACorrectionIsAsLargeAsThePredictionWasWrong) {
  EXPECT_EQ(measured("corrections_per_min"), -1);
  // One before the scored time, one of 0.5 m at tick 20, and a respawn at tick 30.
  add_to_shooters_frame = [](Tick tick, FrameReport& report) {
    report.corrections = int{tick >= 5} + int{tick >= 20} + int{tick >= 30};
  };
  truth.of_shooter = visiting(0, 0, -40, 28, 999);
  screens[0].of_shooter = [](Tick tick) { return visiting(0, tick < 20 ? 0.5 : 0, -40, 30, 999)(tick); };
  EXPECT_DOUBLE_EQ(measured("corrections_per_min"), 20);
  EXPECT_NEAR(metric("correction_p95_m"), 0.5, 0.004);
}

TEST_F(TwoScreens, APressIsAnsweredByTheFirstRoundOrEffectOfItsTick) {
  const EffectEvent door{.verdict = Verdict::confirmed, .key = {shooter, 30}};
  Tick pressed_at = 20;
  add_to_shooters_frame = [&](Tick tick, FrameReport& report) {
    report.pressed = tick == pressed_at;
    if (tick == 33 || tick == 35) report.effects = {&door, 1};
  };
  EXPECT_EQ(measured("response_p95_ms"), 0);
  pressed_at = 30;
  EXPECT_NEAR(measured("response_p95_ms"), 300, 2.4);
  pressed_at = 31;
  EXPECT_EQ(measured("response_p95_ms"), -1);
}

TEST_F(TwoScreens, ATouchIsAnsweredByAnEffectThatNamesBoth) {
  const EffectEvent bump{.verdict = Verdict::confirmed, .key = {target, 31}, .effect = {.other = shooter}};
  add_to_shooters_frame = [&](Tick tick, FrameReport& report) {
    if (tick == 34) report.effects = {&bump, 1};
  };
  EXPECT_EQ(measured("response_p95_ms"), -1);
  screens[0].of_shooter = [](Tick tick) { return Placed{{{tick >= 30 && tick <= 32 ? 24.1 : 23.9, 0, 0}}}; };
  EXPECT_NEAR(measured("response_p95_ms"), 400, 3.2);
}

}  // namespace
}  // namespace fairshot::harness::paper
