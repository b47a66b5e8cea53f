#include "infantry/recoil.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "rules/angles.hpp"

namespace fairshot::sim {
namespace {

/// The same law, in steps of two microseconds.
Swing integrated(const GunKick& kick, Swing swing, double time_s, double stop_s) {
  constexpr double dt_s = 2e-6;
  double x = swing.angle_rad, v = swing.speed_radps;
  for (double t = 0; t < time_s; t += dt_s) {
    const double side = std::copysign(1.0, x != 0 ? x : v);
    v += (-side * kick.centring_radps2 - (v * side > 0 ? kick.speed_decay_per_s : kick.static_decay_per_s) * v) * dt_s;
    x += v * dt_s;
    if (x * side < 0 && t >= stop_s) return {};
  }
  return {static_cast<float>(x), static_cast<float>(v)};
}

constexpr GunKick plain_kick{.centring_radps2 = 4, .speed_decay_per_s = 10, .static_decay_per_s = 20};

TEST(GunKick, FollowsItsClosedFormWhileMovingAway) {
  // x = -4 * 0.05 / 10 + (1 / 10 + 4 / 100) (1 - exp(-0.5))
  EXPECT_NEAR(plain_kick.after({0, 1}, 0.05F, 1).angle_rad, 0.0350857, 1e-6);
  EXPECT_NEAR(plain_kick.after({0, -1}, 0.05F, 1).angle_rad, -0.0350857, 1e-6);
}

TEST(GunKick, ReturnsUnderTheStaticDecay) {
  // x = 0.1 - 4 * 0.1 / 20 + (4 / 400) (1 - exp(-2))
  EXPECT_NEAR(plain_kick.after({0.1F, 0}, 0.1F, 1).angle_rad, 0.0886466, 1e-6);
}

TEST(GunKick, CrossesTheCentreUnderFireAndRestsThereAfterIt) {
  EXPECT_LT(plain_kick.after({0.001F, -0.5F}, 0.05F, 0.1F).angle_rad, -0.01F);
  EXPECT_EQ(plain_kick.after({0.001F, -0.5F}, 0.05F, 0).angle_rad, 0);
  const Swing later = plain_kick.after({0.001F, -0.5F}, 1, 0.1F);
  EXPECT_EQ(later.angle_rad, 0);
  EXPECT_EQ(later.speed_radps, 0);
}

TEST(GunKick, AgreesWithSmallStepsOfItsEquation) {
  Random random({5});
  const auto draw = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
  for (int trial = 0; trial < 100; ++trial) {
    const GunKick kick{{}, draw(1, 20), draw(0.01, 40), draw(0.01, 40)};
    const Swing swing{draw(-0.02, 0.02), draw(-1, 1)};
    const float time_s = draw(0, 0.4), stop_s = draw(0, 0.3);
    EXPECT_NEAR(kick.after(swing, time_s, stop_s).angle_rad, integrated(kick, swing, time_s, stop_s).angle_rad, 2e-5);
  }
}

TEST(GunKick, EachShotAddsASpeedFromEachAxissOwnRange) {
  RecoilFigures figures{.gun_kick = plain_kick};
  figures.gun_kick.speed_per_s = {{0.2F, -0.3F}, {0.4F, 0.1F}};
  std::vector<float> pitches, yaws;
  double together = 0;
  for (std::uint64_t shot = 0; shot < 2000; ++shot) {
    Recoil recoil;
    EXPECT_EQ(length(figures.fire(recoil, 9, true, Random({shot}))), 0);
    pitches.push_back(recoil.gun_radps[0]);
    yaws.push_back(recoil.gun_radps[1]);
    together += (pitches.back() > 0.3F) == (yaws.back() > -0.1F) ? 1 : 0;
  }
  EXPECT_NEAR(std::ranges::min(pitches), 0.2, 0.002);
  EXPECT_NEAR(std::ranges::max(pitches), 0.4, 0.002);
  EXPECT_NEAR(std::ranges::min(yaws), -0.3, 0.002);
  EXPECT_NEAR(std::ranges::max(yaws), 0.1, 0.002);
  EXPECT_NEAR(together / 2000, 0.5, 0.04);
}

TEST(GunKick, TheFirstShotsOfEachBurstKickLess) {
  const RecoilFigures figures{.gun_kick = {{{1, 0}, {1, 0}}, 4, 10, 20, 2, 0.4F}, .fire_stops_s = 0.15F};
  Recoil recoil;
  for (int burst = 0; burst < 2; ++burst) {
    float since_s = 5;
    // With no time between them, their speeds only add.
    for (const double total_radps : {0.6, 1.2, 2.2, 3.2}) {
      figures.fire(recoil, std::exchange(since_s, 0), true, Random({1}));
      EXPECT_NEAR(recoil.gun_radps[0], total_radps, 1e-6);
    }
  }
}

TEST(ViewKick, MovesTheAimAndReturnsAtTheCentreSpeed) {
  const RecoilFigures figures{.view_kick = {{{0.03F, -0.04F}, {0.03F, -0.04F}}, 0.1F}};
  Recoil recoil;
  figures.fire(recoil, 9, true, Random({1}));
  EXPECT_NEAR(length(figures.view_kick_at(recoil, 0)), 0.05, 1e-7);
  EXPECT_EQ(length(figures.view_kick_at(recoil, 0.51F)), 0);
  const Turn next = figures.fire(recoil, 0.25F, true, Random({2}));
  EXPECT_NEAR(next.pitch_rad, 0.015, 1e-7);
  EXPECT_NEAR(next.yaw_rad, -0.02, 1e-7);
}

TEST(Spread, FillsItsConeFromTheHipAndIsNothingDownTheSights) {
  const RecoilFigures figures{.hip_spread_rad = 0.04F};
  int inner = 0;
  for (std::uint64_t shot = 0; shot < 2000; ++shot) {
    Recoil hip, sights;
    const float off_rad = length(figures.fire(hip, 9, false, Random({shot})));
    ASSERT_LE(off_rad, 0.04F);
    inner += off_rad < 0.02F ? 1 : 0;
    ASSERT_EQ(length(figures.fire(sights, 9, true, Random({shot}))), 0);
  }
  EXPECT_NEAR(inner, 500, 60);
}

TEST(VisualRecoil, IsShownAndMovesNoRound) {
  const RecoilFigures calm{.hip_spread_rad = 0.04F}, wild{.hip_spread_rad = 0.04F, .visual_back_m = 0.5F};
  EXPECT_FLOAT_EQ(wild.visual_recoil_m(0.5F), 0.25F);
  EXPECT_EQ(wild.visual_recoil_m(1), 0);
  Recoil first, second;
  for (std::uint64_t shot = 0; shot < 5; ++shot) {
    EXPECT_EQ(length(calm.fire(first, 0.1F, false, Random({shot})) - wild.fire(second, 0.1F, false, Random({shot}))),
              0);
  }
}

}  // namespace
}  // namespace fairshot::sim
