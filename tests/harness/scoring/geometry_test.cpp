#include "score/scoring/geometry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <vector>

#include "fairshot/random.hpp"

namespace fairshot::harness {
namespace {

HullMotion rigid(const std::vector<Part>& parts, Pose from = {}, Pose to = {}) { return {from, to, parts, parts, 10}; }

TEST(Geometry, EntersEachShapeWherePaperSays) {
  const auto entry_x = [](const Part& part, double y) {
    const std::vector parts{part};
    const Chord chord{{-20, y, 0}, {20, y, 0}};
    const auto touch = first_touch(chord, rigid(parts));
    return touch ? chord.point_at(touch->share).x : 99;
  };
  EXPECT_NEAR(entry_x(Part::box(0, {}, {2, 1, 1}), 0.5), -2, 1e-9);
  EXPECT_NEAR(entry_x(Part::sphere(0, {}, 5), 3), -4, 1e-9);
  EXPECT_NEAR(entry_x(Part::capsule(0, {}, 2, 5), 3), -6, 1e-9);
  const Quat across = Quat::about({0, 0, 1}, std::numbers::pi_v<float> / 2);
  EXPECT_NEAR(entry_x(Part::capsule(0, {}, 2, 5, across), 1), -5, 1e-5);
  EXPECT_NEAR(entry_x(Part::capsule(0, {}, 2, 5, across), 5), -4, 1e-5);
  EXPECT_EQ(entry_x(Part::capsule(0, {}, 2, 5, across), 7.001), 99);
  EXPECT_EQ(entry_x(Part::box(0, {}, {2, 1, 1}), 1.00001), 99);
}

TEST(Geometry, MeetsACrossingTargetThatNeitherEndPoseHolds) {
  const std::vector parts{Part::box(0, {}, {1, 1, 1})};
  // The round reaches x = -1 at 0.45, when the box has come to y = -0.4.
  const auto touch = first_touch({{-10, 0, 0}, {10, 0, 0}}, rigid(parts, {{0, -4, 0}}, {{0, 4, 0}}));
  ASSERT_TRUE(touch);
  EXPECT_NEAR(touch->share, 0.45, 1e-12);
  EXPECT_NEAR(touch->point_in_part.y, 0.4, 1e-12);
  EXPECT_NEAR(touch_depth_m(parts[0], *touch), 1, 1e-4);
}

TEST(Geometry, SkipsDisabledPartsAndOtherLayersAndTouchesAtOnceFromInside) {
  std::vector parts{Part::sphere(0, {-4, 0, 0}, 1), Part::sphere(1, {}, 1), Part::sphere(2, {4, 0, 0}, 1)};
  parts[0].enabled = false;
  parts[1].layers = 2;
  EXPECT_EQ(first_touch({{-9, 0, 0}, {9, 0, 0}}, rigid(parts), 1)->part_index, 2U);
  EXPECT_EQ(first_touch({{-9, 0, 0}, {9, 0, 0}}, rigid(parts))->part_index, 1U);
  EXPECT_EQ(first_touch({{0.5, 0, 0}, {9, 0, 0}}, rigid(parts))->share, 0);
}

// A thin wing that rolls fast, with a part that swings on it, against dense samples of the same motion.
TEST(Geometry, FollowsCurvedMotionToATwentiethOfAMillimetre) {
  Random random({7});
  const auto somewhere = [&](double size) { return Vec3d{random.normal(), random.normal(), random.normal()} * size; };
  const auto some_turn = [&](double angle) { return Quat::about(normalised(Vec3f(somewhere(1))), angle); };
  int touches = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const Quat attitude = some_turn(2);
    const std::vector from{Part::box(0, {0, 3, 0}, {1.5F, 2.5F, 0.1F})};
    const std::vector to{Part::box(0, {0.1F, 3, 0.1F}, from[0].size_m, some_turn(0.2))};
    const HullMotion hull{{{}, attitude}, {somewhere(1), attitude * some_turn(0.3)}, from, to, 7};
    const Vec3d aim = lerp(hull.from, hull.to, 0.5F).to_world({0, 3, 0}) + somewhere(1), way = somewhere(5);
    const Chord chord{aim - way, aim + way};
    const auto outside_m = [&](double share) {
      const auto at = static_cast<float>(share);
      const Pose part = lerp(Pose{Vec3d(from[0].centre), {}}, Pose{Vec3d(to[0].centre), to[0].orientation}, at);
      const Vec3f local = part.to_local(Vec3d(lerp(hull.from, hull.to, at).to_local(chord.point_at(share))));
      return std::max({std::abs(local.x) - 1.5F, std::abs(local.y) - 2.5F, std::abs(local.z) - 0.1F});
    };
    const auto touch = first_touch(chord, hull);
    for (double share = 0; share < (touch ? touch->share : 1); share += 1e-3) ASSERT_GT(outside_m(share), -5e-5);
    if (!touch || touch->share == 0) continue;
    ++touches;
    EXPECT_NEAR(outside_m(touch->share), 0, 5e-5);
    EXPECT_LT(length(point_on_hull(hull, 0, touch->point_in_part, touch->share) - chord.point_at(touch->share)), 5e-5);
  }
  EXPECT_GT(touches, 50);
}

}  // namespace
}  // namespace fairshot::harness
