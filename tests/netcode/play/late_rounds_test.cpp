#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

int count_clamps(const RangeMatch& match, Clamp::Cause cause) {
  return static_cast<int>(std::ranges::count(match.clamps, cause, &Clamp::cause));
}

/// A player 0.1 m behind a wall's edge swings out and back in four equal pushes, with its trigger held.
struct Peek {
  Peek(Policy policy, int push_ticks, double hold_s, Weapon weapon = beam, double start_y = 0.1)
      : match({.settings = {.policy = policy}}) {
    RangePlayer& peeker = match.join({.position = {0, start_y, 0}}, 0.03);
    RangePlayer& holder = match.join({.position = {100, 0, 0}}, 0.03);
    match.game.wall = peeker.game.wall = holder.game.wall = Vec3d{5, 0, 0};
    match.play(2);
    holder.after_frame = [&] { frames_seen += holder.drawn(peeker.pawn)->pose.position.y < 0 ? 1 : 0; };
    peeker.up.held_until_s = match.now_s + hold_s;
    int frame = 0;
    peeker.before_frame = [&] {
      const int quarter = frame++ / push_ticks;
      const float push = quarter > 3 ? 0.0F : quarter == 1 || quarter == 2 ? 50 : -50;
      peeker.input = {.push = push, .weapon = weapon, .trigger = quarter <= 3};
    };
    match.play(3);
    peeker.before_frame = holder.after_frame = nullptr;
  }

  RangeMatch match;
  int frames_seen = 0;
};

TEST(LateRounds, ALagSwitchHitsNobodyWhoNeverSawItsShooter) {
  Random random({12});
  for (int trial = 0; trial < 60; ++trial) {
    const Policy policy = random.chance(0.25) ? Policy::rewind : Policy::reconstruct;
    const int push_ticks = 4 + static_cast<int>(random.below(5));
    const double hold_s = random.uniform(0.05, 0.8);
    const Peek peek(policy, push_ticks, hold_s, static_cast<Weapon>(random.below(3)));
    SCOPED_TRACE(::testing::Message() << push_ticks << " ticks a push, held for " << hold_s << " s");
    EXPECT_TRUE(peek.match.hits.empty() || peek.frames_seen > 0);
    if (hold_s > 4 * push_ticks / 60.0) {
      EXPECT_TRUE(peek.match.hits.empty());
      EXPECT_GT(count_clamps(peek.match, Clamp::Cause::unseen), 0);
    }
  }
}

TEST(LateRounds, AnHonestPeekHitsAndSoDoesAShooterInTheOpenThroughAnOutage) {
  const Peek honest(Policy::reconstruct, 8, 0);
  EXPECT_GT(honest.match.hits.size(), 15);
  EXPECT_EQ(count_clamps(honest.match, Clamp::Cause::unseen), 0);
  const Peek steady(Policy::reconstruct, 8, 0, beam, -0.05), cut_off(Policy::reconstruct, 8, 0.7, beam, -0.05);
  EXPECT_GT(steady.match.hits.size(), 20);
  EXPECT_EQ(cut_off.match.hits.size(), steady.match.hits.size());
}

// It is first shown after 0.2 s, and its inputs are on time from then on.
TEST(LateRounds, AShooterThatLeftCoverUnseenGetsNoHeadStart) {
  const Peek honest(Policy::reconstruct, 8, 0), held(Policy::reconstruct, 8, 0.2);
  ASSERT_FALSE(held.match.hits.empty());
  EXPECT_GE(held.match.hits.front().round.tick - honest.match.hits.front().round.tick, 12);
}

TEST(LateRounds, ARoundFromFarOffWhereItsShooterWasShownIsRefused) {
  // In 0.7 s it gets 12 m from its guess. The bound is 3 m, and a tenth of the range.
  for (const auto& [range_m, hits] : {std::pair(20.0, 0U), std::pair(500.0, 1U)}) {
    RangeMatch match;
    RangePlayer& shooter = match.join({}, 0.03);
    const RangePlayer& victim = match.join({.position = {range_m, 12, 0}}, 0.03);
    match.play(2);
    shooter.up.held_until_s = match.now_s + 0.75;
    shooter.input.push = 50;
    match.play(0.68);
    shooter.aim_at(match.truth(victim.pawn).position);
    shooter.input.weapon = beam;
    shooter.input.fire = 1;
    match.play(1);
    EXPECT_EQ(shooter.count(Verdict::predicted), 1);
    EXPECT_EQ(match.hits.size(), hits) << range_m;
  }
}

TEST(LateRounds, RoundsThatArriveLongAfterTheirShootersDeathAreRefused) {
  for (const bool dies : {false, true}) {
    RangeMatch match;
    RangePlayer& shooter = match.join({}, 0.03);
    match.place({.position = {100, 0, 0}});
    match.play(2);
    shooter.up.held_until_s = match.now_s + 0.5;
    shooter.input = {.weapon = beam, .fire = 1};
    match.play(0.2);
    match.server.world().edit_as<Pawn>(shooter.pawn)->alive = !dies;
    match.play(1);
    EXPECT_EQ(match.hits.size(), dies ? 0 : 1);
    EXPECT_EQ(count_clamps(match, Clamp::Cause::late), dies ? 1 : 0);
    EXPECT_EQ(shooter.count(Verdict::cancelled), dies ? 1 : 0);
  }
}

TEST(LateRounds, AClockThatStaysBehindIsCountedAndItsRoundsAreRefused) {
  for (const double behind_ms : {60.0, 185.0, 500.0}) {
    RangeMatch match;
    RangePlayer& cheat = match.join({}, 0.06);
    cheat.cheater = Cheater(cheat.game, Cheat::stay_late, behind_ms);
    cheat.input.trigger = true;
    match.play(7);
    const std::size_t fired = match.fired.size();
    match.play(8);
    EXPECT_EQ(match.fired.size(), fired) << behind_ms;
    EXPECT_GT(match.server.statistics(cheat.id).violations.expired_inputs, 0) << behind_ms;
  }
}

TEST(LateRounds, AHandoverToALongerRouteIsNoViolation) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.06);
  match.play(3);
  player.up.loss = 1;
  match.play(3);
  player.up = {.delay_s = 0.08};
  player.input.trigger = true;
  match.play(3);
  EXPECT_EQ(match.server.statistics(player.id).violations.expired_inputs, 0);
  EXPECT_EQ(count_clamps(match, Clamp::Cause::late), 0);
}

TEST(LateRounds, ANewRouteCostsNoRoundEvenWithLoss) {
  for (const double longer_s : {0.04, 0.1, 0.25}) {
    RangeMatch match;
    RangePlayer& player = match.join({}, 0.06);
    player.up.loss = player.down.loss = 0.5;
    player.up.jitter_s = 0.01;
    match.play(3);
    player.input.trigger = true;
    player.up.delay_s += longer_s;
    match.play(8);
    player.input.trigger = false;
    match.play(1);
    EXPECT_EQ(match.fired.size(), player.fired.size()) << longer_s;
  }
}

}  // namespace
}  // namespace fairshot::testing
