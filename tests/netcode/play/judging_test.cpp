#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

/// Fires one beam at a point beside the target as it is drawn in the frame on screen.
void snap_shot(RangeMatch& match, RangePlayer& shooter, EntityId target, Vec3d offset) {
  shooter.aim_at(shooter.drawn(target)->pose.position + offset);
  shooter.input.weapon = beam;
  shooter.input.fire = 1;
  match.play(0.11);
}

class CompensatingPolicy : public ::testing::TestWithParam<std::tuple<Policy, int>> {
 protected:
  ServerConfig config() const {
    return {.settings = {.policy = std::get<0>(GetParam()), .tick_hz = std::get<1>(GetParam())}};
  }
};
INSTANTIATE_TEST_SUITE_P(AtEachTickRate, CompensatingPolicy,
                         ::testing::Combine(::testing::Values(Policy::rewind, Policy::extrapolate, Policy::reconstruct),
                                            ::testing::Values(20, 30, 60, 128)));

// At 150 m/s a tick is over a metre, so a bias of a twentieth of one would turn a hit into a miss.
TEST_P(CompensatingPolicy, JudgesBothEdgesOfAFastTargetAsDrawn) {
  RangeMatch match(config());
  RangePlayer& shooter = match.join({}, 0.2);
  shooter.frame_s = 1.0 / 144;
  const EntityId target = match.place({.position = {900, -375, 0}, .velocity = {0, 150, 0}});
  match.play(2.3);
  // A press is timed to a 128th of a tick.
  const double margin_m = 0.01 + 150.0 / config().settings.tick_hz / 64;
  for (const double side : {1 - margin_m, margin_m - 1, 1.07 + margin_m, -1.07 - margin_m}) {
    snap_shot(match, shooter, target, {0, side, 0});
  }
  match.play(0.5);
  ASSERT_EQ(match.fired.size(), 4);
  ASSERT_EQ(match.hits.size(), 2);
  EXPECT_EQ(match.hits[0].round, match.fired[0].key);
  EXPECT_EQ(match.hits[1].round, match.fired[1].key);
  EXPECT_EQ(shooter.count(Verdict::predicted), 2);
  EXPECT_EQ(shooter.count(Verdict::cancelled), 0);
}

TEST_P(CompensatingPolicy, FliesOnTheRoundsOfAClientThatLeavesOrRestarts) {
  for (const bool leaves : {true, false}) {
    RangeMatch match(config());
    RangePlayer& shooter = match.join({}, 0.1);
    const EntityId target = match.place({.position = {101, 0, 0}});
    match.play(1);
    shooter.input = {.weapon = shell, .fire = 1};
    match.play(0.3);
    // Its rounds wait for its inputs, so they are behind when it goes.
    shooter.up.loss = 1;
    match.play(0.3);
    leaves ? match.server.remove_client(shooter.id) : match.server.restart_client(shooter.id);
    match.play(1);
    ASSERT_EQ(match.fired.size(), 1);
    ASSERT_EQ(match.hits.size(), 1);
    EXPECT_EQ(match.hits[0].target, target);
    EXPECT_EQ(match.hits[0].client, no_client);
    // 100 m at 100 m/s.
    EXPECT_NEAR(static_cast<double>(match.hits[0].tick - match.fired[0].key.tick), config().settings.tick_hz, 1);
  }
}

TEST_P(CompensatingPolicy, HitsNothingBetweenTheEndsOfATeleport) {
  RangeMatch match(config());
  RangePlayer& shooter = match.join({}, 0.1);
  const EntityId target = match.place({.position = {50, -4, 0}});
  match.game.on_world_step = [&](World& world) {
    if (world.moment().tick % 7 != 0) return;
    world.edit_as<Pawn>(target)->position.y *= -1;
    world.teleport(target);
  };
  shooter.input = {.weapon = beam};
  shooter.before_frame = [&] { shooter.input.fire = 1; };
  shooter.after_frame = [&] {
    if (const Drawn* drawn = shooter.drawn(target)) {
      EXPECT_NEAR(std::abs(drawn->pose.position.y), 4, 1e-3);
      EXPECT_NEAR(drawn->pose.position.y, drawn->previous_pose.position.y, 1e-3);
    }
  };
  match.play(3);
  EXPECT_GT(match.fired.size(), 100);
  EXPECT_TRUE(match.hits.empty());
  EXPECT_TRUE(shooter.hits.empty());
}

TEST(Judging, WithoutCompensationAShotAtTheDrawnTargetMisses) {
  RangeMatch match({.settings = {.policy = Policy::none}});
  RangePlayer& shooter = match.join({}, 0.2);
  const EntityId target = match.place({.position = {300, -40, 0}, .velocity = {0, 20, 0}});
  match.play(2);
  snap_shot(match, shooter, target, {});
  match.play(1);
  EXPECT_TRUE(match.hits.empty());
  EXPECT_EQ(shooter.count(Verdict::predicted), 1);
  EXPECT_EQ(shooter.count(Verdict::cancelled), 1);
}

TEST(Judging, PartsAreJudgedAsTheyWereDrawn) {
  for (const Policy policy : {Policy::rewind, Policy::reconstruct}) {
    RangeMatch match({.settings = {.policy = policy}});
    RangePlayer& shooter = match.join({}, 0.3);
    RangePlayer& victim = match.join({.position = {100, 0, 0}});
    match.play(2);
    // The shooter cannot know of either change yet.
    victim.input = {.turret_radps = 2, .crouch = true};
    match.play(0.02);
    snap_shot(match, shooter, victim.pawn, {0, 0, 1.5});
    snap_shot(match, shooter, victim.pawn, {3, 0, 3});
    match.play(1);
    ASSERT_EQ(match.hits.size(), 2);
    EXPECT_EQ(match.hits[0].part_id, head_part);
    EXPECT_EQ(match.hits[1].part_id, gun_part);
    snap_shot(match, shooter, victim.pawn, {0, 0, 1.5});
    match.play(1);
    EXPECT_EQ(match.hits.size(), 2);
  }
}

// A 100 m/s shell reaches the near face, 19 m away, in 0.19 s: 11.4 ticks. At 15 ticks late it lands during catch-up.
TEST(Judging, ALateShellLandsAtTheSameTickAndPlace) {
  for (const Policy policy : {Policy::extrapolate, Policy::reconstruct}) {
    std::optional<Hit> on_time;
    for (int late_ticks = 0; late_ticks <= 15; ++late_ticks) {
      RangeMatch match({.settings = {.policy = policy}});
      RangePlayer& shooter = match.join({}, 0.1);
      match.place({.position = {20, -38, 0}, .velocity = {0, 30, 0}});
      match.play(1);
      shooter.input = {.weapon = shell, .fire = 1};
      shooter.up.drop_next = late_ticks;
      match.play(1);
      ASSERT_EQ(match.hits.size(), 1) << late_ticks;
      const Hit& hit = match.hits[0];
      const double flight_ticks =
          static_cast<double>(hit.tick - hit.round.tick) + hit.fraction - match.fired[0].fraction;
      EXPECT_NEAR(flight_ticks, 11.4, 1e-3);
      if (!on_time) on_time = hit;
      EXPECT_EQ(hit.tick, on_time->tick);
      EXPECT_NEAR(hit.point_in_part.y, on_time->point_in_part.y, 1e-4);
    }
  }
}

struct Duel {
  /// The victim pushes a new way three times a second, and the shooter holds the trigger on the edge of what it sees.
  Duel(Settings settings, double up_s, double down_s, double loss) : match({.settings = settings}) {
    shooter.up = {.delay_s = up_s, .jitter_s = 0.01, .loss = loss};
    shooter.down = {.delay_s = down_s, .jitter_s = 0.01, .loss = loss};
    victim.before_frame = [this] {
      const float back = -victim.drawn(victim.pawn)->as<Pawn>().velocity.y;
      if (dodges.chance(0.05)) victim.input.push = back + static_cast<float>(dodges.uniform(-8, 8));
    };
    shooter.before_frame = [this] {
      if (const Drawn* seen = shooter.drawn(victim.pawn)) shooter.aim_at(seen->pose.position + Vec3d{0, 1, 0});
      shooter.input.trigger = match.now_s > 2 && match.now_s < 12;
    };
    match.play(14);
  }
  int disagreements() const {
    return shooter.count(Verdict::cancelled) * 2 + shooter.count(Verdict::confirmed) -
           shooter.count(Verdict::predicted);
  }

  RangeMatch match;
  RangePlayer& shooter = match.join({});
  RangePlayer& victim = match.join({.position = {100, 0, 0}}, 0.1);
  Random dodges{7};
};

TEST(Judging, ReconstructAwardsExactlyWhatWasSeenOnAnyPath) {
  for (const auto& [up_s, down_s, loss] :
       {std::tuple{0.1, 0.1, 0.0}, {0.03, 0.17, 0.0}, {0.17, 0.03, 0.0}, {0.1, 0.1, 0.5}}) {
    const Duel duel({}, up_s, down_s, loss);
    EXPECT_GT(duel.match.hits.size(), 100);
    EXPECT_GT(duel.match.fired.size() - duel.match.hits.size(), 100);
    EXPECT_EQ(duel.shooter.count(Verdict::confirmed), duel.match.hits.size());
    EXPECT_EQ(duel.disagreements(), 0) << up_s << " up, " << down_s << " down";
  }
  EXPECT_GT(Duel({.policy = Policy::extrapolate}, 0.1, 0.1, 0).disagreements(), 0);
}

TEST(Judging, ADelayedViewIsReconstructedToo) {
  for (const double view_delay_ms : {70.0, 1000.0}) {
    const Duel duel({.view_bound_m = 20, .view_delay_ms = view_delay_ms}, 0.05, 0.05, 0.3);
    EXPECT_GT(duel.match.hits.size(), 150);
    EXPECT_EQ(duel.disagreements(), 0);
  }
}

TEST(Judging, ADampedViewWithALeadIsReconstructedToo) {
  const Duel duel({.view_bound_m = 20, .view_delay_ms = 110, .view_lead_ms = 60}, 0.1, 0.1, 0.3);
  EXPECT_GT(duel.match.hits.size(), 100);
  EXPECT_EQ(duel.disagreements(), 0);
}

// The victim leaves at 100 m/s without warning. 0.2 s later the shooter still draws it at home, 20 m from the truth.
TEST(Judging, AViewIsKeptWithinItsBoundOfTheTruth) {
  for (const double bound_m : {3.0, 100.0}) {
    RangeMatch match({.settings = {.view_bound_m = bound_m}});
    RangePlayer& shooter = match.join({}, 0.4);
    const EntityId target = match.place({.position = {100, 0, 0}});
    match.play(2);
    match.server.world().edit_as<Pawn>(target)->velocity.z = 100;
    snap_shot(match, shooter, target, {});
    match.play(1);
    EXPECT_EQ(shooter.count(Verdict::predicted), 1);
    EXPECT_EQ(match.hits.size(), bound_m > 50 ? 1 : 0);
  }
}

TEST(Judging, AClampedPoseLiesOnTheBoundAndIsCounted) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.4);
  const EntityId target = match.place({.position = {100, 0, 0}});
  match.play(2);
  match.server.world().edit_as<Pawn>(target)->position.y = 3.5;
  snap_shot(match, shooter, target, {});
  match.play(1);
  ASSERT_EQ(match.hits.size(), 1);
  EXPECT_NEAR(match.hits[0].target_pose.position.y, 0.5, 1e-5);
  ASSERT_FALSE(match.clamps.empty());
  EXPECT_EQ(match.clamps[0].cause, Clamp::Cause::distance);
  EXPECT_EQ(shooter.client.statistics().clamps, match.clamps.size());
}

// Half a turn puts the gun 6 m from where the shooter still draws it, though the centre has not moved.
TEST(Judging, APartThatSwungPastTheBoundIsMissedAndTheRestIsHit) {
  RangeMatch match;
  RangePlayer& shooter = match.join({}, 0.5);
  const EntityId target = match.place({.position = {100, 0, 0}});
  match.play(2);
  match.server.world().edit_as<Pawn>(target)->turret_rad = 3.14F;
  snap_shot(match, shooter, target, {3, 0, 3});
  snap_shot(match, shooter, target, {});
  match.play(1);
  EXPECT_EQ(shooter.count(Verdict::predicted), 2);
  ASSERT_EQ(match.hits.size(), 1);
  EXPECT_EQ(match.hits[0].part_id, body_part);
}

TEST(Judging, AVictimWhoReachedCoverIsSpared) {
  for (const bool protect : {true, false}) {
    RangeMatch match({.settings = {.protect_cover = protect}});
    RangePlayer& shooter = match.join({}, 0.3);
    match.game.wall = shooter.game.wall = Vec3d{38, 1, 0};
    const EntityId target = match.place({.position = {40, 0, 0}});
    match.play(2);
    match.server.world().edit_as<Pawn>(target)->position.y = 2.5;
    snap_shot(match, shooter, target, {});
    match.play(1);
    EXPECT_EQ(match.hits.size(), protect ? 0 : 1);
  }
}

// A round that climbs through the body and then the head is judged where it first touches, as its shooter saw it.
TEST(Judging, ARoundThatCoverStoppedDoesNotHitTheSameVictimFurtherOn) {
  for (const Weapon weapon : {beam, shell}) {
    RangeMatch match;
    RangePlayer& shooter = match.join({.position = {30, 0, -7.5}}, 0.5);
    const EntityId target = match.place({.position = {40, 0, 0}});
    // A post that hides the true place of the body's near face, but not the true place of anything beyond it.
    match.game.blocks = [](Vec3d to) { return to.y > 2 && to.x < 39.05; };
    match.play(2);
    match.server.world().edit_as<Pawn>(target)->position.y = 2.5;
    shooter.aim_at({40, 0, 1.5});
    shooter.input.weapon = weapon;
    shooter.input.fire = 1;
    match.play(1.5);
    EXPECT_EQ(shooter.count(Verdict::predicted), 1);
    EXPECT_TRUE(match.hits.empty());
  }
}

TEST(Judging, AWallStopsARoundBeforeItsTarget) {
  RangeMatch match;
  RangePlayer& shooter = match.join({});
  match.game.wall = shooter.game.wall = Vec3d{38, -5, 0};
  match.place({.position = {40, 0, 0}});
  match.play(1);
  for (const Weapon weapon : {bullet, shell, beam}) {
    shooter.input = {.weapon = weapon, .fire = 1};
    match.play(0.7);
  }
  EXPECT_EQ(match.fired.size(), 3);
  EXPECT_TRUE(match.hits.empty());
  EXPECT_TRUE(shooter.hits.empty());
}

TEST(Judging, KillTradesAreASetting) {
  for (const bool trades : {true, false}) {
    RangeMatch match({.settings = {.kill_trades = trades}});
    match.game.damage = 100;
    RangePlayer& first = match.join({}, 0.05);
    RangePlayer& second = match.join({.position = {50, 0, 0}}, 0.05);
    match.play(1);
    first.input = {.weapon = shell, .fire = 1};
    match.play(0.1);
    second.input = {.aim = {-1, 0, 0}, .weapon = shell, .fire = 1};
    match.play(1);
    EXPECT_FALSE(match.truth(second.pawn).alive);
    EXPECT_EQ(match.truth(first.pawn).alive, !trades);
  }
}

TEST(Judging, AQuerySeesTheWorldAsAClientDid) {
  RangeMatch match({.settings = {.policy = Policy::rewind}});
  RangePlayer& viewer = match.join({}, 0.2);
  const EntityId near = match.place({.position = {20, -40, 0}, .velocity = {0, 20, 0}});
  const EntityId far = match.place({.position = {30, -40, 0}, .velocity = {0, 20, 0}});
  match.play(2);
  const Vec3d seen = viewer.drawn(near)->pose.position;
  const Ray ray{{0, seen.y, 0}, {100, seen.y, 0}, 0.5F};
  const Tick tick = viewer.client.tick();
  const float fraction = viewer.client.fraction();
  EXPECT_EQ(viewer.client.query(ray, viewer.pawn).size(), 2);
  match.play(0.3);
  const auto as_seen = match.server.world().query(ray, viewer.id, tick, fraction, viewer.pawn);
  ASSERT_EQ(as_seen.size(), 2);
  EXPECT_EQ(as_seen[0].entity, near);
  EXPECT_NEAR(as_seen[0].fraction, 0.185, 1e-4);
  EXPECT_EQ(as_seen[1].entity, far);
  EXPECT_TRUE(match.server.world().query(ray, no_client, tick, fraction, viewer.pawn).empty());
}

}  // namespace
}  // namespace fairshot::testing
