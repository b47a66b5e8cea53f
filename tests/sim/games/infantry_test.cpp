#include "infantry/infantry.hpp"

#include <gtest/gtest.h>

#include "hosted.hpp"
#include "rules/angles.hpp"
#include "stepping.hpp"
#include "support/range_match.hpp"

namespace fairshot::sim {
namespace {

enum BuiltInWeapon : std::uint8_t { carbine, crossbow, marksman, smg };

TEST(Walls, StopALineAtItsFirstFaceAndKeepACircleOut) {
  const Walls walls({{{6, -1, 0}, {7, 1, 2}}, {{2, -1, 0}, {3, 1, 1}}});
  EXPECT_FLOAT_EQ(walls.cast({0, 0, 0.5}, {10, 0, 0.5}), 0.2F);
  EXPECT_FLOAT_EQ(walls.cast({0, 0, 1.5}, {10, 0, 1.5}), 0.6F);
  EXPECT_FLOAT_EQ(walls.cast({10, 0, 0.5}, {0, 0, 0.5}), 0.3F);
  EXPECT_EQ(walls.cast({0, 0, 0.5}, {1.9, 0, 0.5}), 1);
  EXPECT_EQ(walls.cast({0, 0, 0.5}, {4, 2.1, 0.5}), 1);
  EXPECT_EQ(walls.cast({2.5, 0, 0.5}, {0, 0, 0.5}), 0);
  EXPECT_EQ(walls.pushed_out({1.75, 0.5, 0}, 0.5), (Vec3d{1.5, 0.5, 0}));
  EXPECT_EQ(walls.pushed_out({2.75, 0, 0}, 0.5), (Vec3d{3.5, 0, 0}));
  EXPECT_LT(length(walls.pushed_out({3.15, 1.2, 0}, 0.5) - Vec3d{3.3, 1.4, 0}), 1e-12);
}

class InfantryDrill : public ::testing::Test {
 protected:
  Infantry game;
  testing::Stepper stepper{game};
  /// In the clear lane along the compound's edge.
  Soldier soldier{.position = {-13.5, -13.5, 0}};
};

TEST_F(InfantryDrill, ReachesARunInATenthOfASecondAndReversesInTwo) {
  SoldierInput input{.run_y = 1};
  stepper.run(soldier, &input, 3);
  EXPECT_NEAR(soldier.velocity_mps.y, 2.75, 1e-4);
  stepper.run(soldier, &input, 30);
  EXPECT_NEAR(soldier.velocity_mps.y, 5.5, 1e-4);
  input.run_y = -1;
  stepper.run(soldier, &input, 12);
  EXPECT_NEAR(soldier.velocity_mps.y, -5.5, 1e-4);
}

TEST_F(InfantryDrill, ACrouchLowersTheHeadAndHalvesTheSpeed) {
  const SoldierInput input{.run_y = 1, .crouch = true};
  std::vector<Part> parts = game.description().types[0].hull;
  EXPECT_FLOAT_EQ(parts[soldier_head].centre.z, 1.68F);
  stepper.run(soldier, &input, 30);
  game.pose_hull(0, stepper, &soldier, parts);
  EXPECT_FLOAT_EQ(parts[soldier_head].centre.z, 1.03F);
  EXPECT_NEAR(soldier.velocity_mps.y, 2.75, 1e-4);
}

TEST_F(InfantryDrill, NeverEntersAWallAtAnyTickRate) {
  for (const int hz : {10, 60}) {
    testing::Stepper slow(game, hz);
    Random random({3});
    for (int dash = 0; dash < 3000; ++dash) {
      const SoldierInput input{static_cast<float>(random.uniform(-2, 2)), static_cast<float>(random.uniform(-2, 2))};
      for (int tick = 0; tick < hz / 5; ++tick) {
        const Vec3d from = soldier.position, knee{0, 0, 0.5};
        slow.run(soldier, &input);
        // A long step may go round a corner, so the line is checked only for a short one.
        ASSERT_EQ(game.cast_world((hz == 60 ? from : soldier.position) + knee, soldier.position + knee), 1);
        ASSERT_LE(length(soldier.position - from), 1.1 * 5.5 / hz);  // Sliding round a corner adds a little.
      }
    }
  }
}

TEST_F(InfantryDrill, HitscanFiresFromTheFrameThatThePlayerSaw) {
  SoldierInput input{.run_y = 1, .crouch = true, .sights = true};
  const auto eye = [&] { return soldier.position + Vec3d{0, 0, game.figures().eye_height_m(soldier.crouch)}; };
  stepper.run(soldier, &input, 4);
  const Vec3d earlier = eye();
  stepper.run(soldier, &input);
  const Vec3d seen_from = lerp(earlier, eye(), 0.25);
  input.fire = 1;
  const StepItem press{{0, 1}, &soldier, &input, false, 0.25F};
  game.step(0, stepper, {&press, 1});
  ASSERT_EQ(stepper.shots.size(), 1U);
  EXPECT_EQ(stepper.shots[0].fraction, -0.75F);
  EXPECT_LT(length(stepper.shots[0].origin - seen_from), 1e-6);
  EXPECT_EQ(stepper.shots[0].velocity_mps, forward_axis);
}

TEST_F(InfantryDrill, AWeaponKeepsItsRateAndMagazineAtAnyTickRate) {
  const SoldierInput held{.trigger = true};
  for (const int hz : {10, 60, 128}) {
    for (const auto& [weapon, in_half_a_second, magazine] : {std::tuple(carbine, 6U, 30U), {smg, 8U, 32U}}) {
      testing::Stepper range(game, hz);
      Soldier gunner{.weapon = weapon};
      range.run(gunner, &held, hz / 2);
      EXPECT_EQ(range.shots.size(), in_half_a_second);
      range.run(gunner, &held, 3 * hz);
      EXPECT_EQ(range.shots.size(), magazine);
      range.run(gunner, &held, hz);
      EXPECT_GT(range.shots.size(), magazine);
    }
  }
}

TEST_F(InfantryDrill, ASingleShotWeaponNeedsAPressAndIgnoresOneThatComesTooSoon) {
  soldier.weapon = marksman;
  const SoldierInput held{.trigger = true}, pressed{.fire = 1};
  stepper.run(soldier, &held, 30);
  EXPECT_TRUE(stepper.shots.empty());
  stepper.run(soldier, &pressed, 60);
  EXPECT_EQ(stepper.shots.size(), 4U);
}

TEST_F(InfantryDrill, PullingAgainstTheKickThatIsShownHoldsTheLine) {
  SoldierInput input{.sights = true, .trigger = true};
  stepper.run(soldier, &input, 57);
  EXPECT_GT(aim_along(stepper.shots.back().velocity_mps).pitch_rad, radians(1));
  input.trigger = false;
  stepper.run(soldier, &input, 6);
  const ShownRecoil shown = shown_recoil(soldier, game.weapons()[carbine], stepper.dt_s);
  ASSERT_GT(length(shown.view), 0);
  const Turn pull = (shown.view + shown.gun) * -1;
  input = {.pitch_rad = pull.pitch_rad, .yaw_rad = pull.yaw_rad, .sights = true, .fire = 1};
  stepper.run(soldier, &input);
  EXPECT_LT(length(stepper.shots.back().velocity_mps - forward_axis), 1e-6);
}

TEST(InfantryRules, WoundsGoByPartAndTheDeadComeBack) {
  testing::Hosted<Infantry, InfantryConfig> yard;
  const EntityId first = yard.seat(0, 3, 1), second = yard.seat(1, 3, 2), friend_of_first = yard.seat(2, 3, 1);
  yard.run(0.1);
  const auto shoot = [&](EntityId target, SoldierPart part, Tick ago = 0) {
    return static_cast<Wound>(yard.hit(first, target, {}, part, ago));
  };
  EXPECT_EQ(shoot(friend_of_first, soldier_head), Wound::none);
  EXPECT_EQ(shoot(second, soldier_head), Wound::head);
  EXPECT_EQ(shoot(second, soldier_torso), Wound::body);
  EXPECT_EQ(shoot(second, soldier_legs), Wound::body);
  EXPECT_EQ(yard.state<Soldier>(second).hit_points, 100 - 50 - 25 - 18);
  EXPECT_EQ(shoot(second, soldier_legs), Wound::fatal);
  EXPECT_EQ(yard.game.scoreboard().score(0).kills, 1);
  yard.run(1.9);
  EXPECT_FALSE(yard.state<Soldier>(second).alive);
  yard.run(0.2);
  EXPECT_EQ(shoot(second, soldier_head, 20), Wound::none);
  EXPECT_EQ(yard.state<Soldier>(second).hit_points, 100);
}

TEST(InfantryRules, AHitMarkerWaitsForTheServerAndIsForOwnHitsOnly) {
  constexpr EntityId own{1, 1}, other{2, 1};
  HitMarker marker;
  const auto after = [&](HitEvent hit, double now_s) { return marker.watch({&hit, 1}, own, now_s), marker.shown(); };
  EXPECT_FALSE(after({.verdict = Verdict::predicted, .round = {own}}, 0));
  EXPECT_FALSE(after({.verdict = Verdict::confirmed, .round = {other}}, 0));
  EXPECT_EQ(after({.verdict = Verdict::confirmed, .round = {own}, .outcome = 2}, 1), Wound::head);
  EXPECT_FALSE(after({.verdict = Verdict::cancelled, .round = {own}}, 1.31));
}

TEST(InfantryRules, ABadWeaponIsRefusedWithItsFileAndLine) {
  const auto error_in = [](const std::string& keys) -> std::string {
    const DataSource file{"my/gun.toml", "format = 1\nkind = \"infantry-weapon\"\n" + keys};
    try {
      Catalogue::with({&file, 1})->all<InfantryWeapon>();
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_NE(error_in("").find("or projectile"), std::string::npos);
  const std::string slow = error_in("hitscan = { range_m = 9 }\nrounds_per_minute = 0\n");
  EXPECT_TRUE(slow.starts_with("my/gun.toml:4:")) << slow;
}

TEST(InfantryOnline, BothSidesFireEveryRoundAlongTheSameLineUnderLoss) {
  for (std::size_t weapon = 0; weapon < 4; ++weapon) {
    testing::Hosted<Infantry, InfantryConfig> yard({.lethal = false});
    Server& server = *yard.server;
    const ClientId seat = server.add_client();
    yard.game.add_player(yard.world(), {.client = seat, .loadout = weapon});
    Result<Client> client = Client::create(yard.game);
    testing::Path up{.delay_s = 0.1, .jitter_s = 0.01, .loss = 0.3}, down = up;
    Random random({weapon + 1});
    SoldierInput input;
    std::map<Key, Shot> predicted, fired;
    for (double now_s = 0; now_s < 14; now_s += 1.0 / 144) {
      up.deliver(now_s, [&](Bytes packet) { server.receive(seat, packet, now_s); });
      server.update(now_s);
      for (const FiredRound& round : server.fired()) fired[round.key] = round;
      for (const OutgoingPacket& packet : server.outgoing()) down.send(packet.bytes, now_s, random);
      down.deliver(now_s, [&](Bytes packet) { client->receive(packet, now_s); });
      input.fire = 0;
      if (now_s > 3 && random.chance(0.05)) {
        const auto axis = [&] { return static_cast<float>(random.uniform(-1, 1)); };
        input = {axis(), axis(), axis(), axis(), axis() > 0, axis() > 0, axis() > 0, 1};
      }
      if (now_s > 13) input = {};
      client->update(now_s, &input);
      for (const FiredRound& round : client->fired()) predicted[round.key] = round;
      if (!client->outgoing().empty()) up.send(client->outgoing(), now_s, random);
    }
    ASSERT_GE(fired.size(), 5U);
    ASSERT_EQ(fired.size(), predicted.size());
    for (const auto& [key, shot] : fired) {
      EXPECT_EQ(predicted[key].origin, shot.origin);
      EXPECT_EQ(predicted[key].velocity_mps, shot.velocity_mps);
      EXPECT_EQ(predicted[key].fraction, shot.fraction);
    }
  }
}

}  // namespace
}  // namespace fairshot::sim
