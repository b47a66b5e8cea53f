#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

/// Players who coast along y at one speed, so that how far one is drawn behind another is its delay.
struct Convoy {
  Convoy(const Settings& settings, std::initializer_list<double> round_trips_s, float speed_mps = 2)
      : match({.settings = settings}), speed(speed_mps) {
    for (const double round_trip_s : round_trips_s) {
      match.join({.position = {50.0 * static_cast<double>(match.players.size()), 0, 0}, .velocity = {0, speed, 0}},
                 round_trip_s);
    }
    match.play(6);
  }
  double delay_ms(int viewer, int seen) {
    const RangePlayer& player = match.players[viewer];
    const auto y_of = [&](int index) { return player.drawn(match.players[index].pawn)->pose.position.y; };
    return 1000 * (y_of(viewer) - y_of(seen)) / speed;
  }

  RangeMatch match;
  float speed;
};

constexpr Settings on_foot{.view_delay_ms = 110, .view_lead_ms = 145};

TEST(Views, AShortLinkIsDrawnInThePresentAndALongOneWithItsDelay) {
  EXPECT_NEAR(Convoy(on_foot, {0.02, 0.02}).delay_ms(0, 1), 0, 2);
  EXPECT_NEAR(Convoy(on_foot, {0.18, 0.18}).delay_ms(0, 1), 110, 10);
}

TEST(Views, ANearPlayerDrawsAFarOneLaterAndOtherNearOnesAsBefore) {
  Convoy convoy(on_foot, {0.02, 0.15, 0.02});
  EXPECT_GT(convoy.delay_ms(0, 1), convoy.delay_ms(1, 0) + 30);
  EXPECT_LE(convoy.delay_ms(0, 1), 220);
  EXPECT_NEAR(convoy.delay_ms(0, 2), 0, 2);
}

// 45% of the 3 m bound, at 27 m/s.
TEST(Views, AFastEntityIsDelayedLess) {
  EXPECT_NEAR(Convoy({.view_delay_ms = 110}, {0.15, 0.15}, 27).delay_ms(0, 1), 50, 2);
}

TEST(Views, ExtrapolationStopsShortOfTwiceItsLead) {
  Convoy convoy(on_foot, {0.02, 0.02});
  RangePlayer& viewer = convoy.match.players[0];
  const double last_heard_y = convoy.match.truth(convoy.match.players[1].pawn).position.y;
  viewer.down.loss = 1;
  convoy.match.play(0.9);
  const double ahead_s = (viewer.drawn(convoy.match.players[1].pawn)->pose.position.y - last_heard_y) / convoy.speed;
  EXPECT_GT(ahead_s, 0.145);
  EXPECT_LT(ahead_s, 0.29);
}

TEST(Views, NoCorrectionCarriesADelayedEntityIntoTheLevel) {
  RangeMatch match({.settings = on_foot});
  RangePlayer& viewer = match.join({.position = {50, -20, 0}}, 0.02);
  const EntityId runner = match.place({});
  viewer.game.blocks = [](Vec3d to) { return to.y > 1; };
  match.play(2);
  // It is drawn by the wall, and turns up 1.2 m back, running at it. What fades of that would lie inside.
  match.server.world().edit_as<Pawn>(runner)->position.y = 0.95;
  match.play(1);
  *match.server.world().edit_as<Pawn>(runner) = {.position = {0, -0.25, 0}, .velocity = {0, 14, 0}};
  match.game.on_world_step = [&](World& world) {
    if (Pawn& pawn = *world.edit_as<Pawn>(runner); pawn.position.y > 0.2) pawn.velocity = {};
  };
  double furthest_y = 0;
  viewer.after_frame = [&] { furthest_y = std::max(furthest_y, viewer.drawn(runner)->pose.position.y); };
  match.play(0.5);
  EXPECT_LE(furthest_y, 1);
}

// The target sidesteps 2.5 m just as the shooter's snapshots stop, and the shooter fires at where it was.
TEST(Views, AGapInTheSnapshotsCountsOnlyAgainstWhatHasInertia) {
  for (const bool has_inertia : {true, false}) {
    RangeMatch match({.settings = has_inertia ? Settings{} : on_foot});
    RangePlayer& shooter = match.join({}, 0.04);
    const EntityId target = match.place({.position = {50, 0, 0}});
    match.play(3);
    shooter.down.loss = 1;
    match.server.world().edit_as<Pawn>(target)->position.y = 2.5;
    match.play(0.35);
    shooter.input = {.weapon = beam, .fire = 1};
    match.play(0.2);
    EXPECT_EQ(shooter.count(Verdict::predicted), 1);
    EXPECT_EQ(match.hits.size(), has_inertia ? 1 : 0);
  }
}

TEST(Views, NewsOfAKillWaitsForNoRegularSnapshot) {
  for (const double pause_s : {0.0, 1.0 / 60}) {
    RangeMatch match;
    match.game.damage = 100;
    RangePlayer& shooter = match.join({}, 0.02);
    const RangePlayer& victim = match.join({.position = {50, 0, 0}}, 0.02);
    match.play(2 + pause_s);
    shooter.input = {.weapon = beam, .fire = 1};
    std::uint64_t sent = 0;
    for (int step = 0; step < 500 && match.hits.empty(); ++step) {
      sent = match.server.statistics(victim.id).packets_sent;
      match.play(match.step_s / 2);
    }
    ASSERT_EQ(match.hits.size(), 1);
    EXPECT_EQ(match.server.statistics(victim.id).packets_sent, sent + 1) << pause_s;
  }
}

TEST(Views, RewindDrawsNoFurtherBackThanItsCapAndJudgesThatTime) {
  for (const auto& [cap_ms, delay_ms] : {std::pair(120.0, 120.0), std::pair(0.0, 390.0)}) {
    Convoy convoy({.policy = Policy::rewind, .rewind_cap_ms = cap_ms}, {0.3, 0.3}, 40);
    EXPECT_NEAR(convoy.delay_ms(0, 1), delay_ms, cap_ms > 0 ? 1 : 20);
    RangePlayer& shooter = convoy.match.players[0];
    shooter.before_frame = [&] { shooter.aim_at(shooter.drawn(convoy.match.players[1].pawn)->pose.position); };
    shooter.input = {.weapon = beam, .fire = 1};
    convoy.match.play(1);
    EXPECT_EQ(convoy.match.hits.size(), 1);
    EXPECT_LT(shooter.client.statistics().starved_ticks, 30);
  }
}

TEST(Views, EqualisingMakesANearPlayersInputsEarlyByTheDifferenceUpToItsLimit) {
  for (const auto& [limit_ms, added_ms] : {std::pair(200.0, 130.0), std::pair(50.0, 50.0)}) {
    Convoy plain({}, {0.02, 0.15}), even({.equalise_ms = limit_ms}, {0.02, 0.15});
    const auto added = [&](ClientId client) {
      return even.match.server.statistics(client).input_margin_ms -
             plain.match.server.statistics(client).input_margin_ms;
    };
    EXPECT_NEAR(added(0), added_ms, 17);
    EXPECT_NEAR(added(1), 0, 3);
    EXPECT_EQ(even.match.server.statistics(0).violations.expired_inputs, 0);
  }
}

TEST(Views, EqualisingEndsWhenTheFarRouteShortensAtAnyFrameRate) {
  for (const double frame_hz : {20.0, 30.0, 144.0}) {
    Convoy convoy({.equalise_ms = 200}, {0.02, 0.15});
    RangePlayer& far = convoy.match.players[1];
    far.frame_s = 1 / frame_hz;
    far.up.delay_s = far.down.delay_s = 0.01;
    convoy.match.play(16);
    EXPECT_LT(convoy.match.server.statistics(0).input_margin_ms, 40) << frame_hz;
  }
}

}  // namespace
}  // namespace fairshot::testing
