#include <gtest/gtest.h>

#include "support/armoury.hpp"

namespace fairshot::testing {
namespace {

using Entities = std::vector<EntityId>;

/// One shooter at the origin, at 200 ms with 20% loss. All that it predicts must be confirmed.
class KindsOfHit : public ::testing::Test {
 protected:
  KindsOfHit() { shooter_.up.loss = shooter_.down.loss = 0.2; }

  void fire(Arm arm, Vec3f aim = {1, 0, 0}) {
    match_.play(2);
    match_.fire(shooter_, arm, aim, 4);
  }
  void TearDown() override {
    EXPECT_EQ(shooter_.count(Verdict::predicted), std::ssize(hits_));
    EXPECT_EQ(std::ranges::count(shooter_.hits, true, &HitEvent::was_predicted), std::ssize(hits_));
    EXPECT_EQ(shooter_.count(Verdict::cancelled), 0);
    EXPECT_FALSE(match_.server.validate());
  }
  double flight_s(const Hit& hit) const { return (static_cast<double>(hit.tick - hit.round.tick) + hit.fraction) / 60; }

  ArmouryMatch match_;
  ArmouryPlayer& shooter_ = match_.join({}, 0.2);
  const std::vector<Hit>& hits_ = match_.hits;
};

class Piercing : public KindsOfHit, public ::testing::WithParamInterface<Arm> {};
INSTANTIATE_TEST_SUITE_P(AtOnceAndInFlight, Piercing, ::testing::Values(piercer, dart));

TEST_P(Piercing, PassesVictimsInOrderUpToItsLimit) {
  const Entities row = {match_.dummy({10, 0, 0}), match_.dummy({10.2, 0, 0}), match_.dummy({20, 0, 0})};
  match_.dummy({30, 0, 0});
  fire(GetParam());
  ASSERT_EQ(match_.victims(), row);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(hits_[i].order, i);
  EXPECT_NEAR(hits_[2].distance_m(), 19.5, 1e-3);
}

TEST_P(Piercing, PassesWallsUntilTheirThicknessAddsUp) {
  for (const float x : {5.0F, 15.0F, 25.0F}) match_.build_wall({x, 0, 0}, {0.1F, 5, 5});
  const Entities reached = {match_.dummy({10, 0, 0}), match_.dummy({20, 0, 0})};
  match_.dummy({30, 0, 0});
  fire(GetParam());
  ASSERT_EQ(match_.victims(), reached);
  EXPECT_NEAR(hits_[0].wall_m, 0.2, 1e-3);
  EXPECT_NEAR(hits_[1].wall_m, 0.4, 1e-3);
  ASSERT_EQ(match_.game.stops.size(), 1);
  EXPECT_NEAR(match_.game.stops[0].x, 24.9, 1e-3);
}

TEST_P(Piercing, EndsAtCover) {
  const EntityId door = match_.put(door_type, {.position = {5, 0, 0}});
  match_.dummy({10, 0, 0});
  fire(GetParam());
  EXPECT_EQ(match_.victims(), Entities{door});
}

TEST_F(KindsOfHit, ARayBouncesOnceAndKeepsItsRange) {
  match_.build_wall({0, 6, 0}, {50, 1, 5});
  const EntityId mirrored = match_.dummy({10, 0, 0});
  fire(ricochet, {1, 1, 0});
  ASSERT_EQ(match_.victims(), Entities{mirrored});
  EXPECT_NEAR(length(hits_[0].from - Vec3d{5, 5, 0}), 0.01, 1e-3);
  // This path is 31.6 m long.
  match_.dummy({30, 0, 0});
  fire(ricochet, {3, 1, 0});
  EXPECT_EQ(hits_.size(), 1);
}

TEST_F(KindsOfHit, ABallLosesSpeedInItsBounceAndOnlookersSeeIt) {
  ArmouryPlayer& onlooker = match_.join({.position = {0, -20, 0}}, 0.1);
  match_.build_wall({0, 11, 0}, {50, 1, 5});
  match_.dummy({20, 0, 0});
  int frames_after_bounce = 0;
  onlooker.after_frame = [&] {
    for (const DrawnRound& round : onlooker.client.rounds()) {
      EXPECT_NEAR(round.position.y, 10 - std::abs(round.position.x - 10), 0.02);
      frames_after_bounce += round.velocity_mps.y < 0 ? 1 : 0;
    }
  };
  fire(ball, {1, 1, 0});
  ASSERT_EQ(hits_.size(), 1);
  const double leg_m = 10 * std::numbers::sqrt2;
  EXPECT_NEAR(flight_s(hits_[0]), leg_m / 40 + (leg_m - 0.5) / 20, 1e-3);
  EXPECT_NEAR(frames_after_bounce, 60 * (leg_m - 0.5) / 20, 2);
}

TEST_F(KindsOfHit, AMissileTurnsAtItsRateAndHitsASwervingTarget) {
  ArmouryPlayer& victim = match_.join({.position = {10, 60, 0}}, 0.1);
  victim.before_frame = [&] { victim.input.push = std::sin(4 * match_.now_s) > 0 ? 4 : -4; };
  match_.lock_on(victim.pawn);
  int frames_in_turn = 0, frames_seen_turned = 0;
  shooter_.after_frame = [&] {
    for (const DrawnRound& round : shooter_.client.rounds()) {
      if (round.position.y > 15) continue;
      // 40 m/s at 2 rad/s is a circle of 20 m. Turning at the start of each step moves it back by half a step.
      EXPECT_NEAR(length(round.position - Vec3d{-1.0 / 3, 20, 0}), 20, 0.02);
      ++frames_in_turn;
    }
  };
  victim.after_frame = [&] {
    for (const DrawnRound& round : victim.client.rounds()) frames_seen_turned += round.velocity_mps.y > 30 ? 1 : 0;
  };
  fire(missile);
  EXPECT_EQ(match_.victims(), Entities{victim.pawn});
  EXPECT_GT(frames_in_turn, 30);
  EXPECT_GT(frames_seen_turned, 30);
}

TEST_F(KindsOfHit, ABlastHitsTheExposedNearestFirst) {
  const EntityId far = match_.dummy({0, 4.4, 0}), near = match_.dummy({0, 2, 0});
  const EntityId door = match_.put(door_type, {.position = {2, 0, 0}});
  match_.dummy({3, 0, 0});
  match_.dummy({0, 0, 4.6});
  match_.dummy({0, -3, 0});
  match_.build_wall({0, -2, 0}, {1, 0.1F, 1});
  // The blast breaks the door, which shelters from it all the same.
  match_.game.damage = 100;
  fire(blast);
  ASSERT_EQ(match_.victims(), (Entities{near, door, far}));
  const std::array<double, 3> distances_m = {1.5, 1.9, 3.9};
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(hits_[i].strike, StrikeKind::blast);
    EXPECT_EQ(hits_[i].order, i);
    EXPECT_NEAR(hits_[i].distance_m(), distances_m[i], 1e-3);
  }
}

TEST_F(KindsOfHit, ARocketBurstsOnItsVictimAndHitsItOnlyOnce) {
  const Entities both = {match_.dummy({20, 0, 0}), match_.dummy({19.49, 3, 0})};
  fire(rocket);
  ASSERT_EQ(match_.victims(), both);
  EXPECT_EQ(hits_[0].strike, StrikeKind::direct);
  EXPECT_EQ(hits_[1].strike, StrikeKind::blast);
  EXPECT_NEAR(hits_[1].distance_m(), 2.5, 1e-3);
}

TEST_F(KindsOfHit, ARocketBurstsOnAWallAndHitsItsShooter) {
  match_.build_wall({3, 0, 0}, {0.1F, 5, 5});
  match_.dummy({4, 0, 0});
  fire(rocket);
  ASSERT_EQ(match_.victims(), Entities{shooter_.pawn});
  EXPECT_NEAR(hits_[0].distance_m(), 2.39, 1e-3);
  EXPECT_EQ(match_.game.stops.size(), 1);
}

TEST_F(KindsOfHit, FlakBurstsWhenItExpires) {
  match_.dummy({20, 2, 0});
  fire(flak);
  ASSERT_EQ(hits_.size(), 1);
  EXPECT_NEAR(flight_s(hits_[0]), 0.5, 1e-6);
  EXPECT_NEAR(hits_[0].distance_m(), 1.5, 1e-3);
}

TEST_F(KindsOfHit, ABombRestsUntilItsFuseEnds) {
  match_.build_wall({11, 0, 0}, {1, 5, 5});
  match_.dummy({9, 2, 0});
  fire(bomb);
  ASSERT_EQ(hits_.size(), 1);
  EXPECT_NEAR(flight_s(hits_[0]), 1, 1e-6);
  EXPECT_NEAR(hits_[0].from.x, 9.99, 1e-3);
}

TEST_F(KindsOfHit, ASwingHitsTheNearestInItsCone) {
  const Entities nearest = {match_.dummy({1.2, 1.1, 0}), match_.dummy({2, -0.5, 0})};
  match_.dummy({2.4, 0, 0});
  match_.dummy({0.9, -1, 0});
  match_.dummy({-1, 0, 0});
  fire(sword);
  ASSERT_EQ(match_.victims(), nearest);
  EXPECT_EQ(hits_[0].strike, StrikeKind::swing);
}

// Trailing by the 100 ms of half a round trip would be 3 m.
TEST(Blasts, AreJudgedAsTheShooterDrewAMovingTarget) {
  for (const Policy policy : {Policy::rewind, Policy::reconstruct}) {
    ArmouryMatch match({.settings = {.policy = policy}});
    ArmouryPlayer& shooter = match.join({}, 0.2);
    match.put(dummy_type, {.position = {1, -90, 0}, .velocity = {0, 30, 0}});
    match.play(2);
    shooter.input = {.weapon = blast, .trigger = true};
    match.play(2);
    // The chord of 8.8 m takes 17.5 ticks.
    EXPECT_NEAR(static_cast<double>(match.hits.size()), 17.5, 1.5);
    EXPECT_EQ(std::ranges::count(shooter.hits, true, &HitEvent::was_predicted), std::ssize(match.hits));
    EXPECT_EQ(shooter.count(Verdict::cancelled), 0);
  }
}

TEST(Blasts, CancelOnlyTheVictimThatWasRefused) {
  ArmouryMatch match;
  ArmouryPlayer& shooter = match.join({}, 0.3);
  const EntityId gone = match.dummy({1, 0, 0}), kept = match.dummy({0, 2, 0});
  match.play(2);
  match.server.world().remove(gone);
  match.fire(shooter, blast);
  EXPECT_EQ(match.victims(), Entities{kept});
  ASSERT_EQ(shooter.hits.size(), 4);
  for (const HitEvent& event : std::span(shooter.hits).last(2))
    EXPECT_EQ(event.verdict, event.target == kept ? Verdict::confirmed : Verdict::cancelled);
}

TEST(Blasts, HitOthersAfterKillingTheirShooterWithoutKillTrades) {
  ArmouryMatch match({.settings = {.kill_trades = false}});
  ArmouryPlayer& shooter = match.join({}, 0.1);
  match.build_wall({2, 0, 0}, {0.1F, 5, 5});
  const EntityId bystander = match.dummy({0, 3, 0});
  match.game.damage = 100;
  match.play(2);
  match.fire(shooter, rocket);
  EXPECT_EQ(match.victims(), (Entities{shooter.pawn, bystander}));
}

// The shooter swings out from behind a wall and bursts rockets or grenades beside a victim who stays hidden from it.
TEST(Blasts, OfAShooterThatALagSwitchHidHitNobody) {
  for (const auto& [arm, hold_s] : {std::pair{rocket, 0.0}, {rocket, 0.7}, {grenade, 0.0}, {grenade, 0.7}}) {
    ArmouryMatch match;
    ArmouryPlayer& peeker = match.join({.position = {0, 0.1, 0}}, 0.03);
    match.join({.position = {20, 2, 0}}, 0.03);
    match.build_wall({5, 5, 0}, {0.1F, 5, 5});
    match.build_wall({22, 0, 0}, {1, 9, 9});
    match.play(2);
    peeker.up.held_until_s = match.now_s + hold_s;
    int frame = 0;
    peeker.before_frame = [&, weapon = arm] {
      const int quarter = frame++ / 8;
      const float push = quarter > 3 ? 0.0F : quarter == 1 || quarter == 2 ? 50 : -50;
      peeker.input = {.push = push, .weapon = weapon, .trigger = frame == 16};
    };
    match.play(3);
    EXPECT_EQ(match.hits.empty(), hold_s > 0);
    EXPECT_EQ(match.count(Clamp::Cause::unseen) > 0, hold_s > 0);
  }
}

TEST(Grenades, CountEvenWhenTheirLastStepComesLate) {
  for (const bool kill_trades : {true, false}) {
    for (const double hold_s : {0.0, 0.4}) {
      ArmouryMatch match({.settings = {.kill_trades = kill_trades}});
      ArmouryPlayer& thrower = match.join({}, 0.1);
      const EntityId victim = match.dummy({20, 2, 0});
      match.play(2);
      match.fire(thrower, grenade, {1, 0, 0}, 0.5);
      thrower.up.held_until_s = match.now_s + hold_s;
      match.play(2);
      ASSERT_EQ(match.victims(), Entities{victim});
      EXPECT_NEAR(match.hits[0].distance_m(), 1.5, 1e-3);
      EXPECT_EQ(match.hits[0].client, thrower.id);
      EXPECT_EQ(std::ranges::count(thrower.hits, true, &HitEvent::was_predicted), 1);
    }
  }
}

TEST(Grenades, HitTheirThrower) {
  ArmouryMatch match;
  ArmouryPlayer& thrower = match.join({.velocity = {38, 0, 0}}, 0.2);
  match.play(2);
  match.fire(thrower, grenade);
  EXPECT_EQ(match.victims(), Entities{thrower.pawn});
  EXPECT_EQ(std::ranges::count(thrower.hits, true, &HitEvent::was_predicted), 1);
}

TEST(Grenades, OfADeadThrowerCountOnlyAsAKillTradeThatCameInTime) {
  for (const bool kill_trades : {true, false}) {
    for (const double hold_s : {0.0, 0.4}) {
      ArmouryMatch match({.settings = {.kill_trades = kill_trades}});
      ArmouryPlayer& thrower = match.join({}, 0.05);
      match.dummy({20, 2, 0});
      match.play(2);
      thrower.up.held_until_s = match.now_s + hold_s;
      match.fire(thrower, grenade, {1, 0, 0}, 0.15);
      match.server.world().edit_as<Pawn>(thrower.pawn)->alive = false;
      match.play(2);
      EXPECT_EQ(match.hits.size(), kill_trades && hold_s == 0 ? 1 : 0);
    }
  }
}

TEST(Grenades, WithAVeryLongFuseOutliveTheirThrower) {
  ArmouryMatch match({.settings = {.kill_trades = false}});
  ArmouryPlayer& thrower = match.join({}, 0.05);
  const EntityId victim = match.dummy({0, 2, 0});
  match.play(2);
  match.fire(thrower, grenade, {1, 0, 0}, 0.2);
  World& world = match.server.world();
  const EntityId mine = std::ranges::find(world.entities(), grenade_type, &EntityView::type)->id;
  world.respawn(mine, Pawn{.health = 11 * 60});
  world.edit_as<Pawn>(thrower.pawn)->alive = false;
  match.play(12);
  EXPECT_EQ(match.victims(), Entities{victim});
}

TEST(KindsOfRound, AreRefusedWhenTheyMakeNoSense) {
  const std::vector<std::pair<RoundKind, std::string>> cases = {
      {{.lifetime_s = 0}, "lifetime_s"},
      {{.blast_radius_m = -1}, "blast_radius_m"},
      {{.swing_half_angle_rad = 1}, "a swing needs"},
      {{.instant_range_m = 1, .swing_half_angle_rad = 4}, "from 0 to pi"},
      {{.instant_range_m = 1, .blast_radius_m = 1, .swing_half_angle_rad = 1}, "a swing cannot"},
      {{.max_victims = 0}, "max_victims"},
      {{.max_victims = 9}, "max_victims"},
      {{.lifetime_s = 0, .blast_radius_m = 1, .max_victims = 2}, "takes no max_victims"},
      {{.lifetime_s = 0, .blast_radius_m = 1, .bounces = 1}, "has no path"},
      {{.penetration_m = NAN}, "penetration_m"},
      {{.restitution = 2}, "restitution"},
      {{.instant_range_m = 1, .homing_radps = 1}, "homing_radps"}};
  for (const auto& [kind, cause] : cases) {
    Description description = Armoury().described;
    description.rounds.push_back(kind);
    EXPECT_NE(check(description).value_or(Error{}).message.find(cause), std::string::npos) << cause;
  }
}

TEST(KindsOfRound, JoinTheFingerprint) {
  const std::vector<void (*)(Description&)> changes = {
      [](Description& game) { game.rounds[rifle].blast_radius_m = 1; },
      [](Description& game) { game.rounds[sword].swing_half_angle_rad = 1; },
      [](Description& game) { game.rounds[dart].max_victims = 2; },
      [](Description& game) { game.rounds[dart].penetration_m = 1; },
      [](Description& game) { game.rounds[ball].bounces = 2; },
      [](Description& game) { game.rounds[ball].restitution = 1; },
      [](Description& game) { game.rounds[missile].homing_radps = 1; },
      [](Description& game) { game.types[door_type].is_cover = false; },
      [](Description& game) { game.types[guard_type].shield_layers = 0; }};
  for (const auto change : changes) {
    Description changed = Armoury().described;
    change(changed);
    EXPECT_NE(fingerprint(changed), fingerprint(Armoury().described));
  }
}

}  // namespace
}  // namespace fairshot::testing
