#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

TEST(Inputs, ATapFiresOneRoundOnEveryClientThoughTenPacketsAreLost) {
  for (const Weapon weapon : {bullet, shell}) {
    RangeMatch match;
    RangePlayer& shooter = match.join({}, 0.1);
    RangePlayer& watcher = match.join({.position = {0, 50, 0}}, 0.1);
    match.play(1);
    shooter.input = {.weapon = weapon, .fire = 1};
    shooter.up.drop_next = shooter.down.drop_next = watcher.down.drop_next = 10;
    match.play(1);
    ASSERT_EQ(shooter.fired.size(), 1);
    ASSERT_EQ(match.fired.size(), 1);
    EXPECT_EQ(match.fired[0].key, shooter.fired[0].key);
    EXPECT_EQ(watcher.rounds_seen, 1);
    ASSERT_EQ(watcher.effects.size(), 1);
    EXPECT_EQ(watcher.effects[0].effect.value, -999);
    ASSERT_EQ(shooter.effects.size(), 2);
    EXPECT_TRUE(shooter.effects[1].was_predicted);
  }
}

TEST(Inputs, AnAnnouncedRoundIsDrawnWhereItIs) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.1);
  RangePlayer& watcher = match.join({.position = {0, 50, 0}}, 0.3);
  match.play(2);
  shooter.input = {.weapon = shell, .fire = 1};
  match.play(1);
  for (RangePlayer* player : {&shooter, &watcher}) {
    ASSERT_EQ(player->client.rounds().size(), 1);
    const double ticks = static_cast<double>(player->client.tick() - match.fired[0].key.tick) +
                         player->client.fraction() - match.fired[0].fraction;
    EXPECT_NEAR(player->client.rounds()[0].position.x, 100 * ticks / 60, 1e-3);
  }
  match.play(3.5);
  EXPECT_TRUE(watcher.client.rounds().empty());
}

TEST(Inputs, AnAnnouncedRoundIsDrawnWhereItIsAfterAHitchOrWhileJoining) {
  for (const bool joining : {false, true}) {
    RangeMatch match;
    RangePlayer& shooter = match.join({}, 0.02);
    if (joining) match.play(2);
    RangePlayer& watcher = match.join({.position = {0, 50, 0}}, joining ? 0.4 : 0.02);
    if (!joining) {
      match.play(2);
      watcher.next_frame_s = match.now_s + 0.6;
      match.play(0.4);
    }
    shooter.input = {.weapon = shell, .fire = 1};
    match.play(1.5);
    ASSERT_EQ(watcher.client.rounds().size(), 1);
    const double ticks = static_cast<double>(watcher.client.tick() - match.fired[0].key.tick) +
                         watcher.client.fraction() - match.fired[0].fraction;
    EXPECT_NEAR(watcher.client.rounds()[0].position.x, 100 * ticks / 60, 1e-3) << joining;
  }
}

TEST(Inputs, ALateRoundDoesNotHitItsVictimsNextLife) {
  RangeMatch match;
  match.game.damage = 30;
  RangePlayer& shooter = match.join({}, 0.1);
  const EntityId victim = match.place({.position = {20, 0, 0}});
  match.play(1);
  shooter.up.drop_next = 35;
  shooter.input = {.weapon = beam, .fire = 1};
  match.play(0.2);
  World& world = match.server.world();
  world.edit_as<Pawn>(victim)->alive = false;
  match.play(0.2);
  *world.edit_as<Pawn>(victim) = {.position = {0, 500, 0}};
  world.teleport(victim);
  match.play(1);
  ASSERT_EQ(match.fired.size(), 1);
  EXPECT_EQ(match.truth(victim).health, 100);
  EXPECT_EQ(shooter.count(Verdict::cancelled), 1);
}

TEST(Inputs, APressOutlivesAnOutageLongerThanTheWindow) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.1);
  match.play(1);
  shooter.input.fire = 1;
  shooter.up.drop_next = 90;
  match.play(3);
  EXPECT_EQ(match.fired.size(), 1);
  EXPECT_GT(match.server.statistics(shooter.id).lost_inputs, 30);
  EXPECT_EQ(shooter.drawn(shooter.pawn)->as<Pawn>().ammunition, 999);
}

TEST(Inputs, AGuessNeverFires) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.1);
  match.play(1);
  shooter.input.trigger = true;
  match.play(0.5);
  const Tick last_sent = shooter.client.tick();
  shooter.up.loss = 1;
  match.play(2);
  EXPECT_EQ(match.fired.back().key.tick, last_sent);
  EXPECT_GT(std::count_if(shooter.effects.begin(), shooter.effects.end(),
                          [](auto& each) { return each.verdict == Verdict::cancelled; }),
            60);
}

TEST(Inputs, EachEntityStepsOnceATickWhateverArrives) {
  RangeMatch match;
  RangePlayer& player = match.join({.velocity = {6, 0, 0}}, 0.2);
  player.up.loss = 0.5;
  player.up.jitter_s = 0.03;
  match.play(5);
  EXPECT_GT(match.server.statistics(player.id).late_inputs, 50);
  EXPECT_EQ(match.truth(player.pawn).steps, match.server.tick());
  EXPECT_NEAR(match.truth(player.pawn).position.x, 0.1 * static_cast<double>(match.server.tick()), 1e-4);
}

TEST(Inputs, HalfThePacketsLostCostsNoInputAndNoCorrection) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.3);
  player.up.loss = player.down.loss = 0.5;
  player.up.jitter_s = player.down.jitter_s = 0.01;
  match.play(3);
  player.before_frame = [&] { player.input.push = static_cast<float>(match.random.uniform(-50, 50)); };
  match.play(20);
  EXPECT_EQ(match.server.statistics(player.id).lost_inputs, 0);
  const ClientStatistics seen = player.client.statistics();
  EXPECT_EQ(seen.corrections, 0);
  EXPECT_NEAR(seen.rtt_ms, 300, 10);
  EXPECT_NEAR(seen.jitter_ms, 14, 6);
  EXPECT_NEAR(seen.loss_up, 0.5, 0.15);
  EXPECT_NEAR(seen.loss_down, 0.5, 0.15);
  EXPECT_NEAR(match.server.statistics(player.id).rtt_ms, 300, 20);
}

TEST(Inputs, RedundancyAndTheWindowAreSettingsOfTheirOwn) {
  const auto applied_share = [](const Settings& settings) {
    RangeMatch match({.settings = settings});
    RangePlayer& player = match.join({}, 0.1);
    player.up.loss = 0.5;
    match.play(30);
    const SeatStatistics seat = match.server.statistics(player.id);
    return static_cast<double>(seat.applied_inputs) / static_cast<double>(seat.applied_inputs + seat.lost_inputs);
  };
  EXPECT_NEAR(applied_share({.input_copies = 1}), 0.5, 0.04);
  EXPECT_NEAR(applied_share({.input_copies = 3}), 0.875, 0.04);
  // With no window, the clock's margin leaves time for two copies (0.75) or three (0.875).
  EXPECT_NEAR(applied_share({.late_window_ms = 0}), 0.81, 0.08);
}

TEST(Inputs, AHitSurvivesItsVictimsRewind) {
  RangeMatch match;
  match.game.damage = 30;
  RangePlayer& shooter = match.join({});
  RangePlayer& victim = match.join({.position = {20, 0, 0}}, 0.1);
  match.play(1);
  victim.up.drop_next = 25;
  victim.input = {.push = 1, .aim = {1, 0, 0}, .fire = 2};
  match.play(0.1);
  shooter.input = {.weapon = beam, .fire = 1};
  match.play(0.1);
  ASSERT_EQ(match.truth(victim.pawn).health, 70);
  ASSERT_EQ(match.truth(victim.pawn).ammunition, 1000);
  match.server.world().edit_as<Pawn>(victim.pawn)->ammunition += 50;
  match.server.world().edit_as<Pawn>(victim.pawn)->velocity.y += 2;
  match.play(1);
  EXPECT_EQ(match.truth(victim.pawn).health, 70);
  EXPECT_EQ(match.truth(victim.pawn).ammunition, 1048);
  const auto pushed_ticks = static_cast<double>(match.server.tick() - victim.fired[0].key.tick + 1);
  EXPECT_NEAR(match.truth(victim.pawn).velocity.y, 2 + pushed_ticks / 60, 1e-4);
  EXPECT_EQ(victim.drawn(victim.pawn)->as<Pawn>().health, 70);
}

TEST(Inputs, ACorrectionAfterFiringGivesNoJumpNoTwinAndOneImpact) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.3);
  match.place({.position = {25, 0, 0}});
  match.play(2);
  match.server.world().edit_as<Pawn>(shooter.pawn)->position.y += 0.4;
  shooter.input = {.weapon = shell, .fire = 1};
  shooter.after_frame = [&] {
    const Drawn& own = *shooter.drawn(shooter.pawn);
    EXPECT_LT(length(own.pose.position - own.previous_pose.position), 0.15);
    EXPECT_LE(shooter.client.rounds().size(), 1);
    for (const DrawnRound& round : shooter.client.rounds()) EXPECT_EQ(round.position.y, 0);
  };
  match.play(1.5);
  EXPECT_EQ(shooter.client.statistics().corrections, 1);
  EXPECT_NEAR(shooter.drawn(shooter.pawn)->pose.position.y, 0.4, 1e-6);
  EXPECT_EQ(shooter.fired.size(), 1);
  ASSERT_EQ(shooter.hits.size(), 2);
  EXPECT_EQ(shooter.hits[0].verdict, Verdict::predicted);
  EXPECT_EQ(shooter.hits[1].verdict, Verdict::confirmed);
  EXPECT_TRUE(shooter.hits[1].was_predicted);
  EXPECT_EQ(shooter.hits[1].outcome, 1);
}

TEST(Inputs, PredictionGoesOnAtASecondsRoundTripAndSaysThatViewsDegrade) {
  RangeMatch match({.settings = {.tick_hz = 128, .snapshot_hz = 128}});
  std::string log;
  RangePlayer& player = match.join({}, 1.0, {.hooks = {.log = [&](std::string_view line) { log += line; }}});
  match.play(4);
  player.input.push = 10;
  match.play(0.1);
  EXPECT_NEAR(player.drawn(player.pawn)->as<Pawn>().velocity.y, 1, 0.25);
  match.play(3);
  EXPECT_EQ(player.client.statistics().corrections, 0);
  EXPECT_EQ(match.server.statistics(player.id).lost_inputs, 0);
  EXPECT_TRUE(player.client.statistics().degraded);
  EXPECT_NE(log.find("max_extrapolation_ms"), std::string::npos);
}

TEST(Clock, InputsCountAgainWithinASecondOfAPause) {
  RangeMatch match;
  RangePlayer& player = match.join({.velocity = {5, 0, 0}}, 0.2);
  match.play(2);
  player.next_frame_s = match.now_s + 5;
  match.play(6);
  const SeatStatistics before = match.server.statistics(player.id);
  match.play(1);
  const SeatStatistics after = match.server.statistics(player.id);
  EXPECT_EQ(after.lost_inputs, before.lost_inputs);
  EXPECT_NEAR(static_cast<double>(after.applied_inputs - before.applied_inputs), 60, 2);
  EXPECT_GT(player.client.statistics().skipped_ticks, 200);
  const double drawn_tick = static_cast<double>(player.client.tick() - 1) + player.client.fraction();
  EXPECT_NEAR(player.drawn(player.pawn)->pose.position.x, 5 * drawn_tick / 60, 1e-3);
}

TEST(Clock, PlayersHaveControlAgainAsSoonAsTheServersStallEnds) {
  for (const double stall_s : {1.5, 5.0, 9.0}) {
    RangeMatch match;
    match.step_s = 0.004;
    RangePlayer& player = match.join({}, 0.1);
    match.play(2);
    match.server_stalled_until_s = player.up.held_until_s = match.now_s + stall_s;
    match.play(stall_s + 0.25);
    EXPECT_NEAR(static_cast<double>(match.server.tick()), match.now_s * 60, 2);
    const SeatStatistics before = match.server.statistics(player.id);
    match.play(1);
    const SeatStatistics after = match.server.statistics(player.id);
    EXPECT_EQ(after.violations.flood_packets + after.violations.early_inputs + after.violations.expired_inputs, 0U);
    EXPECT_EQ(after.lost_inputs, before.lost_inputs) << stall_s;
    EXPECT_NEAR(static_cast<double>(after.applied_inputs - before.applied_inputs), 60, 2) << stall_s;
  }
}

TEST(Clock, AServerThatCannotCatchUpGivesTheTimeUp) {
  RangeMatch match;
  match.server.update(0);
  EXPECT_EQ(match.server.update(5), 61);
  // That second of ticks took it 0.9 s.
  EXPECT_EQ(match.server.update(5.9), 1);
  EXPECT_NEAR(match.server.next_tick_s(), 5.9 + 1.0 / 60, 1e-9);
  EXPECT_EQ(match.server.update(3600), 1);
}

TEST(Clock, FollowsDriftAndARouteChangeWithoutAJump) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.05);
  player.clock_rate = 1.002;
  match.play(2);
  double last_tick = 0;
  player.after_frame = [&] {
    const double tick = static_cast<double>(player.client.tick()) + player.client.fraction();
    EXPECT_NEAR(last_tick > 0 ? tick - last_tick : 1, 1, 0.33);
    last_tick = tick;
  };
  for (const double up_s : {0.025, 0.25, 0.01}) {
    player.up.delay_s = up_s;
    match.play(10);
    EXPECT_NEAR(player.client.statistics().input_margin_ms, 9, 12) << up_s;
  }
  EXPECT_EQ(match.server.statistics(player.id).lost_inputs, 0);
}

// Events carry 24 bits of a tick. Actions and teleports count in 8 bits, and the echoed clock in 32.
TEST(Clock, NoCounterMindsWrapping) {
  for (const Tick first_tick : {Tick{65536 - 200}, Tick{(1 << 24) - 200}, (Tick{1} << 32) - 200}) {
    RangeMatch match({.first_tick = first_tick});
    RangePlayer& shooter = match.join({}, 0.1);
    const EntityId target = match.place({.position = {30, 0, 0}});
    shooter.up.loss = shooter.down.loss = 0.2;
    match.play(2);
    int presses = 0;
    shooter.before_frame = [&] { shooter.input.fire = presses++ < 300 ? 1 : 0; };
    match.play(7);
    EXPECT_EQ(match.hits.size(), 300);
    EXPECT_EQ(shooter.count(Verdict::confirmed), 300);
    EXPECT_EQ(shooter.count(Verdict::cancelled), 0);
    EXPECT_EQ(shooter.hits.back().target, target);
  }
}

TEST(Clock, AnIdleEntityAndTheEchoOutlastTheirCounters) {
  RangeMatch match({.settings = {.tick_hz = 10, .snapshot_hz = 10}});
  RangePlayer& shooter = match.join({});
  match.place({.position = {30, 0, 0}});
  match.step_s = shooter.frame_s = 0.1;
  match.play(0x1p32 * 1e-6 + 5);
  shooter.input.fire = 1;
  match.play(2);
  EXPECT_EQ(shooter.count(Verdict::confirmed), 1);
  EXPECT_EQ(match.server.statistics(shooter.id).lost_inputs, 0);
  EXPECT_EQ(shooter.client.statistics().skipped_ticks, 0);
}

}  // namespace
}  // namespace fairshot::testing
