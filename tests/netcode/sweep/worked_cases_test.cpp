// Each expected value here was worked out on paper.
#include <gtest/gtest.h>

#include <limits>
#include <numbers>

#include "netcode/sweep/scene.hpp"

namespace fairshot::testing {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
const Part unit_box = Part::box(7, {}, {1, 1, 1});

void expect_one(const std::vector<Contact>& contacts, double fraction, Vec3f point) {
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_NEAR(contacts[0].fraction, fraction, 3e-6);
  EXPECT_LT(length(contacts[0].point_in_part - point), 5e-5);
}

TEST(Sweep, EntersEachShapeAtItsSurface) {
  const auto shoot = [](const Part& part, Vec3d offset) {
    SweepScene scene;
    scene.add_target({}, {part});
    scene.add_segment(Vec3d{-5, 0, 0} + offset, Vec3d{5, 0, 0} + offset);
    return scene.sweep();
  };
  expect_one(shoot(unit_box, {0, 0.5, 0}), 0.4, {-1, 0.5, 0});
  expect_one(shoot(Part::box(0, {}, {0, 1, 1}), {}), 0.5, {});
  expect_one(shoot(Part::sphere(0, {1, 0, 0}, 1), {0, 0.6, 0}), 0.52, {-0.8, 0.6, 0});
  expect_one(shoot(Part::capsule(0, {}, 2, 1), {0, 0, 0.6}), 0.22, {-2.8, 0, 0.6});
  expect_one(shoot(Part::capsule(0, {}, 2, 1, Quat::about({0, 0, 1}, quarter_turn)), {0, 1.5, 0.6}), 0.42,
             {1.5, 0.8, 0.6});
  expect_one(shoot(unit_box, {5.5, 0, 0}), 0, {0.5, 0, 0});
  EXPECT_TRUE(shoot(unit_box, {0, 1.0001, 0}).empty());
  EXPECT_TRUE(shoot(unit_box, {-6.0001, 0, 0}).empty());
}

TEST(Sweep, MeetsATargetThatCrossesThePathWithinTheStep) {
  for (const Vec3d origin : {Vec3d{}, Vec3d{1e5, -1e5, 1e5}}) {
    SweepScene scene;
    scene.add_target({origin + Vec3d{0, -4, 0}, {}}, {origin + Vec3d{0, 6, 0}, {}}, {unit_box});
    scene.add_segment(origin + Vec3d{-5, 0, 0}, origin + Vec3d{5, 0, 0});
    expect_one(scene.sweep(), 0.4, {-1, 0, 0});
  }
}

TEST(Sweep, StartsANewRoundAtItsOwnFraction) {
  SweepScene scene;
  scene.add_target({{0, -6, 0}, {}}, {{0, 2, 0}, {}}, {unit_box}, 2);
  scene.add_segment({-3, 0, 0}, {1, 0, 0}, 0.5F);
  scene.add_segment({0, -6, 0}, {1, -6, 0}, 0.5F);  // The target had left before this one was fired.
  expect_one(scene.sweep(), 0.75, {-1, 0, 0});
}

TEST(Sweep, ATurningBladeStrikesAPointThatItsChordWouldMiss) {
  // Half way through a quarter turn, the blade's leading face lies on the diagonal.
  const Quat turned = Quat::about({0, 0, 1}, quarter_turn);
  const double leg = 4 / std::numbers::sqrt2;
  SweepScene hull_turns, part_turns;
  hull_turns.add_target({}, {{}, turned}, {Part::box(0, {4, -0.1F, 0}, {0.2F, 0.1F, 1})});
  hull_turns.add_segment({leg, leg, 0}, {leg, leg, 0});
  expect_one(hull_turns.sweep(), 0.5, {0, 0.1F, 0});
  part_turns.add_target({}, {Part::box(0, {}, {4.1F, 0, 1})}).parts_to[0].orientation = turned;
  part_turns.add_segment({leg, leg, 0}, {leg, leg, 0});
  expect_one(part_turns.sweep(), 0.5, {4, 0, 0});
}

TEST(Sweep, GivesTheNearestContactAndBreaksTiesByTargetThenPart) {
  SweepScene scene;
  scene.add_target({3, 0, 0}, {unit_box});
  scene.add_target({}, {Part::box(1, {2, 0, 0}, {1, 1, 1}), unit_box, unit_box});
  scene.add_target({}, {unit_box});
  scene.add_segment({-5, 0, 0}, {5, 0, 0});
  scene.add_segment({5, 0, 0}, {-5, 0, 0});
  const auto contacts = scene.sweep();
  ASSERT_EQ(contacts.size(), 2);
  EXPECT_EQ(contacts[0].target, 1);
  EXPECT_EQ(contacts[0].part_index, 1);
  EXPECT_EQ(contacts[0].part_id, 7);
  EXPECT_EQ(contacts[1].segment, 1);
  EXPECT_EQ(contacts[1].target, 0);
}

TEST(Sweep, PassesThroughWhatIsDisabledOnAnotherLayerOrUnhittable) {
  SweepScene scene;
  scene.add_target({-2, 0, 0}, {unit_box}).hittable = false;
  scene.add_target({0, 0, 0}, {unit_box}).parts_to[0].enabled = false;
  scene.add_target({2, 0, 0}, {unit_box}).parts_to[0].layers = 2;
  scene.add_target({4, 0, 0}, {unit_box});
  scene.add_target({}, {});
  scene.add_segment({-5, 0, 0}, {5, 0, 0});
  expect_one(scene.sweep(), 0.6, {-1, 0, 0});
  expect_one(scene.sweep(1), 0.8, {-1, 0, 0});
  EXPECT_TRUE(scene.sweep(4).empty());
}

TEST(Sweep, AsksForAHullOnceAndOnlyIfItsBoundIsEntered) {
  SweepScene scene;
  scene.add_target({500, 0, 0}, {unit_box});
  scene.add_target({500, 7.2, 7.2}, {unit_box});  // 10.18 m from the stream.
  scene.add_target({1010.1, 0, 0}, {unit_box});
  for (int i = 0; i < 200; ++i) scene.add_segment({5.0 * i, 0, 0}, {5.0 * i + 5, 0, 0});
  EXPECT_EQ(scene.sweep().size(), 2);
  EXPECT_EQ(scene.targets[0].times_asked, 1);
  EXPECT_EQ(scene.targets[1].times_asked, 0);
  EXPECT_EQ(scene.targets[2].times_asked, 0);
}

TEST(Sweep, ReachesEveryTargetAndPartOfALargeScene) {
  constexpr std::uint16_t target_count = 301, part_count = 131;
  std::vector<Part> parts;
  parts.reserve(part_count);
  for (std::uint16_t i = 0; i < part_count; ++i) parts.push_back(Part::sphere(i, {0, 0.05F * i, 0}, 0.02F));
  SweepScene scene;
  for (int t = 0; t < target_count; ++t) scene.add_target({30.0 * t, 0, 0}, parts);
  for (int i = 0; i < 1003; ++i) {
    const Vec3d aim{30.0 * (i % target_count), 0.05 * (i % part_count), 0};
    scene.add_segment(aim - Vec3d{0, 0, 5}, aim + Vec3d{0, 0, 5});
  }
  const auto contacts = scene.sweep();
  ASSERT_EQ(contacts.size(), 1003);
  for (const Contact& contact : contacts) {
    EXPECT_EQ(contact.target, contact.segment % target_count);
    EXPECT_EQ(contact.part_id, contact.segment % part_count);
  }
}

TEST(Sweep, FindsEachSegmentOnceWhateverTheCountAndTheSideOfTheOrigin) {
  for (const int count : {1, 7, 8, 9, 31, 63, 64, 65, 127, 512, 513, 600}) {
    for (const double side : {1.0, -1.0}) {
      // Each stops 1 mm inside a bound that fits its sphere exactly.
      SweepScene scene;
      for (int i = 0; i < count; ++i) {
        const Pose pose{Vec3d{1e5 + 0.013 * i, 3.0 * i, -2e4} * side, {}};
        scene.add_target(pose, pose, {Part::sphere(0, {}, 1)}, 1);
        const double x = i % 2 == 0 ? 1 : -1;
        scene.add_segment(pose.position + Vec3d{1.999 * x, 0, 0}, pose.position + Vec3d{0.999 * x, 0, 0});
      }
      const auto contacts = scene.sweep();
      ASSERT_EQ(contacts.size(), count);
      for (const Contact& contact : contacts) EXPECT_EQ(contact.target, contact.segment);
      scene.bounds.resize(1);
      EXPECT_EQ(scene.sweep().size(), 1);
    }
  }
}

TEST(Sweep, GivesOneContactForEachOfAStreamOnOneTarget) {
  for (std::size_t count = 1; count < 75; ++count) {
    SweepScene scene;
    scene.add_target({}, {}, {unit_box}, std::numeric_limits<float>::infinity());
    for (std::size_t i = 0; i < count; ++i) scene.add_segment({-5, 0, 0}, {5, 0, 0});
    const auto contacts = scene.sweep();
    ASSERT_EQ(contacts.size(), count);
    for (std::size_t i = 0; i < count; ++i) EXPECT_EQ(contacts[i].segment, i);
  }
}

TEST(Sweep, SeesEachChangeToARigidHullBetweenCalls) {
  SweepScene scene;
  scene.add_segment({-8, 0, 0}, {8, 0, 0});
  SweepScene::Target& target = scene.add_target({}, {});
  target.rigid = true;
  for (int turn = 0; turn < 60; ++turn) {
    // Twelve hulls come round again, then grow. Only the last part is in the way.
    const float x = 0.5F * static_cast<float>(turn % 12);
    target.parts_to.assign(turn < 36 ? 2 : 11, Part::sphere(0, {0, 4, 0}, 1));
    target.parts_to.back() = Part::box(1, {x, 0, 0}, {0.1F, 1, 1});
    expect_one(scene.sweep(), (7.9 + x) / 16, {-0.1F, 0, 0});
    expect_one(scene.sweep(), (7.9 + x) / 16, {-0.1F, 0, 0});
    target.parts_to.back().enabled = false;
    EXPECT_TRUE(scene.sweep().empty());
  }
}

TEST(Sweep, ValuesThatAreNotFiniteHitNothingAndHideNothing) {
  for (const double bad : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    SweepScene scene;
    scene.add_target({bad, 0, 0}, {unit_box});
    scene.add_target({}, {{}, {float(bad), 0, 0, 1}}, {unit_box});
    scene.add_target({}, {Part::box(0, {0, float(bad), 0}, {1, 1, 1}), unit_box});
    for (int i = 0; i < 40; ++i) scene.add_segment({-5, 0, i == 9 ? 0 : bad}, {5, 0, i == 9 ? 0 : bad});
    expect_one(scene.sweep(), 0.4, {-1, 0, 0});
    expect_one(scene.cast({{-5, 0, 0}, {5, 0, 0}}), 0.4, {-1, 0, 0});
    EXPECT_TRUE(scene.cast({{-5, 0, bad}, {5, 0, 0}}).empty());
  }
}

TEST(Cast, ListsEveryPartNearestFirstAtTheGivenInstant) {
  SweepScene scene;
  scene.add_target({{0, -8, 0}, {}}, {{0, 24, 0}, {}}, {Part::sphere(1, {3, 0, 0}, 1), unit_box});
  const auto contacts = scene.cast({{-1000, 0, 0}, {1000, 0, 0}}, 0.25F);
  ASSERT_EQ(contacts.size(), 2);
  EXPECT_EQ(contacts[0].part_id, 7);
  EXPECT_FLOAT_EQ(contacts[0].fraction, 0.4995F);
  EXPECT_FLOAT_EQ(contacts[1].fraction, 0.501F);
  EXPECT_TRUE(scene.cast({{-1000, 0, 0}, {1000, 0, 0}}, 0.5F).empty());
  EXPECT_TRUE(scene.cast({{-1000, 0, 0}, {1000, 0, 0}, 0, 2}, 0.25F).empty());
}

TEST(Cast, ASphereRoundsTheEdgesAndCornersOfABox) {
  SweepScene scene;
  scene.add_target({}, {Part::box(0, {}, {1, 2, 3})});
  const auto along_x = [&](double y, double z) { return scene.cast({{-5, y, z}, {5, y, z}, 0.7F}); };
  expect_one(along_x(0, 0), 0.33, {-1.7F, 0, 0});
  expect_one(along_x(2.42, 0), 0.344, {-1.56F, 2.42F, 0});
  expect_one(along_x(0, -3.42), 0.344, {-1.56F, 0, -3.42F});
  expect_one(along_x(2.2, 3.3), 0.34, {-1.6F, 2.2F, 3.3F});  // 2, 3, 6, 7.
  EXPECT_TRUE(along_x(2.5, 3.5).empty());
}

TEST(Cast, AnOverlapFindsWhatIsWithinItsRadius) {
  SweepScene scene;
  scene.add_target({}, {unit_box});
  const Vec3d centre{1.3, 1.4, 0};
  expect_one(scene.cast({centre, centre, 0.501F}), 0, Vec3f(centre));
  EXPECT_TRUE(scene.cast({centre, centre, 0.499F}).empty());
  expect_one(scene.cast({{30, 0, 0}, {30, 0, 0}, 29.1F}), 0, {30, 0, 0});
}

}  // namespace
}  // namespace fairshot::testing
