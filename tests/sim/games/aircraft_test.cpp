#include <gtest/gtest.h>

#include "ballistics/atmosphere.hpp"
#include "ballistics/firing_table.hpp"
#include "dogfight/dogfight.hpp"
#include "dogfight/playable/pilots.hpp"
#include "stepping.hpp"

namespace fairshot::sim {
namespace {

using testing::Stepper;

class Flying : public ::testing::Test {
 protected:
  static Aircraft level_at(float speed_mps) { return {{.position = {0, 0, 1200}, .velocity_mps = {speed_mps, 0, 0}}}; }

  Aircraft after(double seconds, Aircraft aircraft, const PilotInput& input, int hz = 60) const {
    Stepper(game, hz).run(aircraft, &input, static_cast<int>(seconds * hz));
    return aircraft;
  }

  static float load_between(const Aircraft& before, const Aircraft& later) {
    const Vec3f felt = (later.velocity_mps - before.velocity_mps) * 60.0F + up_axis * gravity_mps2;
    return dot(felt, rotate(before.orientation, up_axis)) / gravity_mps2;
  }
  float load_g(const Aircraft& aircraft) const {
    Aircraft later = aircraft;
    Stepper(game).run(later, nullptr);
    return load_between(aircraft, later);
  }

  /// Every tick of a bot's flight. With `chased`, an enemy stays on its tail.
  std::vector<Aircraft> flight_of(PilotKind kind, std::uint64_t seed, int seconds, bool chased) {
    const auto pilot = make_pilot(game.sky(), kind, options, Random({seed}));
    Stepper stepper(game);
    std::vector<Aircraft> path = {level_at(130)};
    PilotInput input;
    for (int tick = 0; tick < seconds * 60; ++tick) {
      Aircraft own = path.back(), enemy = own;
      enemy.position = own.pose().to_world({-200, 0, 0});
      const Drawn frame[] = {{{{0, 1}, 0, 0, 0, &own}, own.pose()}, {{{1, 1}, 0, 1, 0, &enemy}, enemy.pose()}};
      pilot->act({std::span(frame, chased ? 2 : 1), frame[0], stepper.now_s(), stepper.dt_s}, &input);
      stepper.run(own, &input);
      path.push_back(own);
    }
    return path;
  }

  static double p95(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() * 95 / 100];
  }

  DefaultOptions options;
  Dogfight game;
  const Airframe& hurricane = game.sky().airframes.front();
};

TEST_F(Flying, TheStickGivesItsLoadAndRollAfterALag) {
  const PilotInput pull{.stick = {0, stick_for_load(hurricane.flight, 6), 0}};
  EXPECT_LT(load_g(after(0.05, level_at(140), pull)), 1.5);
  EXPECT_NEAR(load_g(after(1, level_at(140), pull)), 6, 0.25);
  EXPECT_NEAR(load_g(after(1, level_at(140), {.stick = {0, -0.8F, 0}})), -1, 0.1);
  EXPECT_LT(after(0.05, level_at(130), {.stick = {1, 0, 0}}).rate_radps.x, radians(30));
  EXPECT_NEAR(after(1, level_at(130), {.stick = {1, 0, 0}}).rate_radps.x, radians(100), 0.02);
  EXPECT_GT(after(2, level_at(130), {.stick = {0, 0, 1}}).position.y, 1);
}

TEST_F(Flying, ItStallsAndFlapsAddLiftAndDrag) {
  // Lift is 1.5 q S: at 70 m/s and 1,200 m, 3.1 times the weight.
  EXPECT_NEAR(stall_load_g(hurricane.flight, 70, 1200), 3.1, 0.02);
  EXPECT_LT(load_g(after(1, level_at(70), {.stick = {0, 1, 0}})), 2.3);
  Aircraft slow = level_at(36);
  const double clean_m = after(3, slow, {.throttle = 0.2F}).position.z;
  slow.flaps = 1;
  EXPECT_GT(after(3, slow, {.throttle = 0.2F, .flaps = true}).position.z, clean_m + 3);
  EXPECT_LT(after(8, level_at(130), {.flaps = true}).velocity_mps.x, after(8, level_at(130), {}).velocity_mps.x - 15);
}

TEST_F(Flying, ItsTopSpeedIsWherePowerMeetsDrag) {
  // 930 kW x 0.945 = 1/2 x 1.09 x 23.9 x (0.022 + 0.0007) v^3 at 144 m/s.
  EXPECT_NEAR(length(after(20, level_at(144), {}).velocity_mps), 144, 3);
}

TEST_F(Flying, EveryTickRateFliesAlikeAndStaysFinite) {
  const PilotInput input{.stick = {0.3F, 0.6F, 0}};
  const Vec3d fine = after(3, level_at(130), input, 128).position;
  for (const int hz : {20, 30, 60}) EXPECT_LT(length(after(3, level_at(130), input, hz).position - fine), 5) << hz;

  Random random({3});
  const auto axis = [&] { return static_cast<float>(random.below(3)) - 1; };
  for (const int hz : {10, 20, 128}) {
    for (const float speed_mps : {0.0F, 60.0F, 250.0F}) {
      Aircraft aircraft = level_at(speed_mps);
      aircraft.position.z = 8000;
      for (int second = 0; second < 100; ++second) {
        aircraft = after(1, aircraft, {{axis(), axis(), axis()}, std::abs(axis()), false, axis() > 0}, hz);
        ASSERT_LT(length(aircraft.rate_radps), 5) << hz;
        ASSERT_LT(length(aircraft.velocity_mps), 300) << hz;
      }
    }
  }
}

TEST_F(Flying, TwelveGunsFireTwoHundredRoundsASecondThatConverge) {
  EXPECT_GE(hurricane.layout->hull.size(), 12U);
  ASSERT_EQ(hurricane.muzzles.size(), 12U);
  for (const Muzzle& muzzle : hurricane.muzzles) {
    const Projectile round{Vec3d(muzzle.position_m), rotate(muzzle.aim, forward_axis) * 844.0F};
    const Vec3d at = fly_to_range(hurricane.gun->round->drag, {}, 1.0F / 60, round, 230)->round.position;
    EXPECT_LT(std::hypot(at.y, at.z), 0.02);
  }
  for (const int hz : {20, 60, 128}) {
    Stepper stepper(game, hz);
    Aircraft aircraft = level_at(144);
    const PilotInput firing{.trigger = true};
    stepper.run(aircraft, &firing, hz);
    stepper.run(aircraft, nullptr, hz);
    ASSERT_EQ(stepper.shots.size(), 200U);
    for (std::size_t i = 0; i < 200; ++i) {
      const Vec3f muzzle = hurricane.muzzles[i % 12].position_m;
      EXPECT_NEAR(stepper.shots[i].origin.x, muzzle.x + 144 * (i / 200.0), 0.1);
      EXPECT_NEAR(stepper.shots[i].origin.y, muzzle.y, 1e-3);
      EXPECT_NEAR(length(stepper.shots[i].velocity_mps), 844 + 144, 1);
    }
  }
}

TEST_F(Flying, QuantisingMovesAnExtrapolationByUnderTwoCentimetres) {
  std::vector<double> drift_m, tip_m;
  const std::vector<Aircraft> path = flight_of(PilotKind::evader, 1, 60, false);
  for (std::size_t tick = 0; tick < path.size(); tick += 7) {
    Aircraft exact = path[tick];
    for (float* axis : {&exact.stick.x, &exact.stick.y, &exact.stick.z}) *axis = std::round(*axis * 127) / 127;
    // Only described fields arrive.
    Aircraft sent;
    for (const Field& field : game.description().types[0].fields) {
      const auto copy = [&]<typename T>(T /*type*/) {
        for (int i = 0; i < field.count; ++i) {
          const T value = reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(&exact) + field.offset)[i];
          reinterpret_cast<T*>(reinterpret_cast<std::byte*>(&sent) + field.offset)[i] =
              static_cast<T>(std::round(value / field.step) * field.step);
        }
      };
      if (field.scalar == Scalar::f32) copy(0.0F);
      if (field.scalar == Scalar::f64) copy(0.0);
    }
    sent.orientation = normalised(sent.orientation);
    tip_m.push_back(length(sent.pose().to_world({0, 6, 0}) - exact.pose().to_world({0, 6, 0})));
    Stepper(game).run(sent, nullptr, 24);
    Stepper(game).run(exact, nullptr, 24);
    drift_m.push_back(length(sent.position - exact.position));
  }
  EXPECT_LT(p95(tip_m), 0.003);
  EXPECT_LT(p95(drift_m), 0.016);
}

TEST_F(Flying, AChasedAceEvadesHardAndClearsTheGround) {
  std::vector<double> loads_g, rolls_radps, straight_error_m, physical_error_m;
  int jinks = 0;
  constexpr int seeds = 4, seconds = 60;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const std::vector<Aircraft> path = flight_of(PilotKind::ace, seed, seconds, true);
    for (std::size_t tick = 1; tick + 15 < path.size(); ++tick) {
      Aircraft aircraft = path[tick];
      ASSERT_GT(aircraft.position.z, 20);
      loads_g.push_back(load_between(aircraft, path[tick + 1]));
      rolls_radps.push_back(std::abs(aircraft.rate_radps.x));
      jinks += std::abs(aircraft.stick.y - path[tick - 1].stick.y) > 0.2F ? 1 : 0;
      if (tick % 3 != 0) continue;
      const Vec3d truth = path[tick + 15].position;
      straight_error_m.push_back(length(aircraft.position + Vec3d(aircraft.velocity_mps) * 0.25 - truth));
      Stepper(game).run(aircraft, nullptr, 15);
      physical_error_m.push_back(length(aircraft.position - truth));
    }
  }
  // A new position every 0.3 to 1.5 s is 1.11 a second. Even draws have a p95 of 5.65 g and 85 degrees a second.
  EXPECT_GT(jinks, 1.05 * seeds * seconds);
  EXPECT_GT(p95(loads_g), 5.5);
  EXPECT_LT(*std::min_element(loads_g.begin(), loads_g.end()), -0.95);
  EXPECT_GT(p95(rolls_radps), radians(80));
  // How wrong a view is after 250 ms, which is about its age at a round trip of 200 ms.
  EXPECT_GT(p95(straight_error_m), 1.6);
  EXPECT_GT(p95(physical_error_m), 0.1);
}

TEST_F(Flying, TheLevelPilotHoldsItsHeightAndHeading) {
  const Aircraft last = flight_of(PilotKind::level, 1, 60, false).back();
  EXPECT_NEAR(last.position.z, 1200, 5);
  EXPECT_NEAR(last.position.y, 0, 0.01);
}

}  // namespace
}  // namespace fairshot::sim
