#include <gtest/gtest.h>

#include "stepping.hpp"
#include "tanks/playable/commander.hpp"
#include "weapons/icons.hpp"

namespace fairshot::sim {
namespace {

class Driving : public ::testing::Test {
 protected:
  Tank after(double seconds, Tank tank, const TankInput& controls, int hz = 60) const {
    const TanksInput input{.tank = controls};
    testing::Stepper(game, hz).run(tank, &input, static_cast<int>(std::lround(seconds * hz)));
    return tank;
  }

  Tank without(ModuleRole role) const {
    Condition condition = intact(*is2.layout);
    for (std::size_t i = 0; i < is2.layout->modules.size(); ++i) {
      if (is2.layout->modules[i].role == role) condition.health[i] = 0;
    }
    return {{.damage = ShownDamage::of(*is2.layout, condition, game.model(0).fitness(condition.health))}};
  }

  Tanks game{{.hills_m = 0, .walls = 0}};
  const TankType& is2 = game.tank_types().front();
};

TEST_F(Driving, ItHasInertiaAtAnyTickRate) {
  for (const int hz : {20, 60, 128}) {
    // 3 m/s2 of traction less 0.4 of rolling, and 5 of brakes: 10.3^2 / 10 m to stop.
    EXPECT_NEAR(after(1, {}, {.drive = 1}, hz).velocity_mps.x, 2.6, 0.01);
    const Tank fast = after(20, {}, {.drive = 1}, hz);
    EXPECT_NEAR(fast.velocity_mps.x, 10.3, 1e-3);
    EXPECT_NEAR(after(3, fast, {}, hz).position.x - fast.position.x, 10.61, 0.02);
    EXPECT_NEAR(after(9, fast, {.drive = -1}, hz).velocity_mps.x, -4, 1e-3);
    EXPECT_NEAR(after(0.25, {}, {.steer = 1}, hz).turn_radps, radians(15), 1e-3);
    EXPECT_NEAR(rotate(after(3.25, {}, {.steer = 1}, hz).orientation, forward_axis).y, 1, 1e-3);
  }
}

TEST_F(Driving, TheTurretTakesTheShortWayAndItsHullFollowsIt) {
  EXPECT_NEAR(after(1, {}, {.aim = {-1, -0.1F, 0}}).turret_rad, radians(-16), 1e-4);
  const Tank laid = after(7, {}, {.aim = {0, 1, 1}});
  EXPECT_NEAR(laid.turret_rad, pi / 2, 1e-4);
  EXPECT_NEAR(laid.gun_rad, radians(20), 1e-4);
  std::vector<Part> parts = is2.layout->hull;
  game.pose_hull(0, {}, &laid, parts);
  // The barrel's middle is 2.5 m from the gun's pivot, which is 1.05 m from the turret's.
  EXPECT_LT(length(parts[5].centre - Vec3f{0.7F, 1.05F + 2.349F, 1.98F + 0.855F}), 0.002);
  for (const Part& part : parts) {
    EXPECT_LE(length(part.centre) + part.radius_m(), game.description().types[0].articulated_radius_m);
  }
}

TEST_F(Driving, TheD25TFiresOnAPressOnceIn20Point8Seconds) {
  testing::Stepper stepper(game);
  Tank tank;
  const TanksInput waiting, pressing{.tank = {.load = 2, .fire = 1}};
  stepper.run(tank, &waiting, 10);
  EXPECT_TRUE(stepper.shots.empty());
  const StepItem item{{0, 1}, &tank, &pressing, false, 0.25F};
  game.step(0, stepper, {&item, 1});
  stepper.run(tank, &pressing, 1248);
  ASSERT_EQ(stepper.shots.size(), 1U);
  stepper.run(tank, &pressing, 4);
  ASSERT_EQ(stepper.shots.size(), 2U);
  EXPECT_EQ(stepper.shots[0].fraction, 0.25F);
  EXPECT_LT(length(stepper.shots[0].origin - Vec3d{6.5, 0, 1.98}), 1e-4);
  EXPECT_NEAR(stepper.shots[0].velocity_mps.x, 795, 0.01);
  EXPECT_EQ(game.round(stepper.shots[0].kind).warhead.type, RoundType::aphe);
  EXPECT_EQ(game.round(stepper.shots[1].kind).warhead.type, RoundType::he);
  EXPECT_EQ(is2.loads.at(1)->warhead.type, RoundType::ap);
  EXPECT_TRUE(game.description().rounds[stepper.shots[0].kind].announced);

  const TanksInput coaxial{.tank = {.coaxial = true}};
  stepper.run(tank, &coaxial, 60);
  EXPECT_EQ(stepper.shots.size(), 2U + 10);
}

TEST_F(Driving, EachLossHasItsEffect) {
  using enum ModuleRole;
  for (const ModuleRole role : {engine, transmission, left_track}) {
    EXPECT_EQ(after(3, without(role), {.drive = 1}).position.x, 0);
  }
  EXPECT_NEAR(after(3, without(left_track), {.steer = 1}).turn_radps, radians(15), 1e-3);
  EXPECT_LT(after(5, without(driver), {.drive = 1}).velocity_mps.x, 0.75 * after(5, {}, {.drive = 1}).velocity_mps.x);
  EXPECT_NEAR(after(1, without(turret_drive), {.aim = left_axis}).turret_rad, radians(3.2F), 1e-4);
  EXPECT_EQ(after(1, without(gun), {.fire = 1}).reload_s, 0);
  EXPECT_NEAR(after(1, without(loader), {.fire = 1}).reload_s, 1.5 * 20.8, 1);
}

TEST_F(Driving, AWallStopsTheTankAndItsShell) {
  const Tanks walled({.hills_m = 0, .walls = 1});
  const Wall wall = walled.terrain().walls().all()[0];
  const Vec3f across = wall.high.x - wall.low.x > 2 ? left_axis : forward_axis;
  Tank tank{{.position = wall.centre() - Vec3d(across) * 40.0, .orientation = facing(across)}};
  testing::Stepper stepper(walled);
  const TanksInput ahead{.tank = {.drive = 1}}, fire{.tank = {.fire = 1}};
  stepper.run(tank, &ahead, 900);
  EXPECT_NEAR(length(tank.position - wall.centre()), 3.15 + 0.5, 0.01);
  EXPECT_LT(length(tank.velocity_mps), 0.1);
  stepper.run(tank, &fire);
  const Shot shell = stepper.shots.at(0);
  EXPECT_LT(walled.cast_world(shell.origin, shell.origin + Vec3d(across) * 10.0), 0.1);
}

TEST(Terrain, ALineStopsWhereSmallStepsFindTheGround) {
  const Terrain terrain(7, 15, 0, 200);
  Random random({1});
  int blocked = 0;
  for (int line = 0; line < 300; ++line) {
    const auto point = [&] {
      return Vec3d{random.uniform(-300, 300), random.uniform(-300, 300), random.uniform(5, 25)};
    };
    const Vec3d from = point(), to = point();
    const double share = terrain.cast(from, to);
    const auto gap_m = [&](double at) { return lerp(from, to, at).z - terrain.height_m(lerp(from, to, at)); };
    // A stride of 2 m can cut a crest by a few centimetres.
    for (int step = 0; step < 500 && share > 0; ++step) ASSERT_GT(gap_m(share * step / 500), -0.25);
    if (share == 0 || share == 1) continue;
    ASSERT_NEAR(gap_m(share), 0, 0.25);
    ++blocked;
  }
  EXPECT_GT(blocked, 20);
}

TEST(TankAce, DrivesHardOverHillsAndStaysOutOfWalls) {
  DefaultOptions options;
  const Tanks game;
  const auto ace = make_commander(game, CommanderKind::ace, options, Random({1}));
  testing::Stepper stepper(game);
  Tank tank;
  game.model(0).launch(tank, {}, forward_axis);
  TanksInput input;
  constexpr int seconds = 300;
  double driven_m = 0, turned_rad = 0;
  int changes = 0;
  for (int tick = 0; tick < seconds * 60; ++tick) {
    const Tank before = tank;
    const Drawn self{{{0, 1}, 0, 0, 0, &before}, before.pose()};
    ace->act({{&self, 1}, self, stepper.now_s(), stepper.dt_s}, &input.tank);
    stepper.run(tank, &input);
    driven_m += length(tank.position - before.position);
    turned_rad += std::abs(tank.turn_radps) / 60;
    changes += tank.steer != before.steer ? 1 : 0;
    const Vec3d nose = tank.pose().to_world({3, 0, 0});
    ASSERT_NEAR(nose.z, game.terrain().height_m(nose), 0.25);
    ASSERT_LT(length(game.terrain().walls().pushed_out(tank.position, 1.4) - tank.position), 1e-9);
    ASSERT_LT(length(tank.position), 400);
  }
  EXPECT_GT(driven_m / seconds, 3);
  EXPECT_GT(turned_rad / seconds, radians(11));
  EXPECT_GT(changes, 0.9 * seconds);
}

TEST(EffectIcons, FollowFromARoundsFigures) {
  const auto icons_of = [](const Round& round) {
    std::string text;
    for (const EffectIcon& icon : effect_icons(round))
      text += std::string(icon.name) + std::to_string(icon.grade) + " ";
    return text;
  };
  EXPECT_EQ(icons_of(*Catalogue::with()->find<Round>("303")), "kinetic1 ricochet2 spall1 fire1 ");
  Round shell = *Catalogue::with()->find<Round>("of471");
  EXPECT_EQ(icons_of(shell), "kinetic2 ricochet1 spall1 fire1 blast3 fragments3 ");
  shell.warhead = {.fire_chance = 0.9F};
  EXPECT_EQ(icons_of(shell), "kinetic2 fire3 ");
}

}  // namespace
}  // namespace fairshot::sim
