#include <gtest/gtest.h>

#include "judging/hull_geometry.hpp"
#include "support/armoury.hpp"
#include "support/counting_memory.hpp"

namespace fairshot::testing {
namespace {

Vec3d any_vector(Random& random) { return {random.normal(), random.normal(), random.normal()}; }

TEST(NearestPoint, LiesInThePartAndNoPointOfThePartIsNearer) {
  Random random({3});
  for (const Part& part :
       {Part::box(0, {}, {1, 0.2F, 0.6F}), Part::sphere(0, {}, 0.7F), Part::capsule(0, {}, 1, 0.4F)}) {
    for (int trial = 0; trial < 100; ++trial) {
      const Vec3d centre = any_vector(random), nearest(detail::nearest_in_part(part, Vec3f(centre)));
      EXPECT_TRUE(through_part(part, 1e-5, nearest, nearest));
      for (int ray = 0; ray < 100; ++ray) {
        const Vec3d end = nearest + any_vector(random) * 0.2;
        if (const Stretch inside = through_part(part, 0, centre, end)) {
          EXPECT_GE(inside.enter * length(end - centre), length(nearest - centre) - 1e-5);
        }
      }
    }
  }
}

TEST(DefaultSurface, FindsTheNormalOfAnyPlaneFarFromTheOrigin) {
  struct Slope : ShootingRange {
    float cast_world(Vec3d from, Vec3d to) const override {
      const double above = dot(from - point, normal), below = dot(point - to, normal);
      return below > 0 ? static_cast<float>(above / (above + below)) : 1;
    }
    Vec3d point, normal;
  } slope;
  Random random({4});
  for (int trial = 0; trial < 500; ++trial) {
    slope.point = any_vector(random) * 1e5;
    slope.normal = normalised(any_vector(random));
    const Vec3d direction = normalised(any_vector(random));
    if (dot(direction, slope.normal) > -0.02) continue;
    EXPECT_LT(length(Vec3d(slope.surface_at(slope.point, direction).normal) - slope.normal), 1e-3);
  }
}

/// One player fires every arm in every direction among walls, doors and moving dummies.
struct Rampage {
  explicit Rampage(std::uint64_t seed, const Hooks& hooks = {})
      : random({seed}), match({.hooks = hooks}), shooter(match.join({}, 0.2, {.hooks = hooks})) {
    shooter.up.loss = shooter.down.loss = 0.2;
    for (int i = 0; i < 12; ++i) {
      const Vec3d place = normalised(any_vector(random)) * random.uniform(2.5, 8);
      const Pawn pawn{.position = place, .velocity = Vec3f(any_vector(random) * 0.05)};
      match.lock_on(i % 4 == 0 ? match.put(door_type, {.position = place * 1.5}) : match.put(dummy_type, pawn));
    }
    match.build_wall({0, 0, -10}, {50, 50, 1});
    match.build_wall({-2, 0, 0}, {0.1F, 1, 1});
    match.play(2);
    shooter.before_frame = [this] {
      shooter.input.aim = Vec3f(normalised(any_vector(random)));
      shooter.input.weapon = static_cast<std::uint8_t>(random.below(arm_count));
      shooter.input.fire = ++frame % 3 == 0 ? 1 : 0;
    };
  }

  Random random;
  ArmouryMatch match;
  ArmouryPlayer& shooter;
  int frame = 0;
};

TEST(EveryKindOfHit, IsPredictedOnceAndSettledOnce) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Rampage rampage(seed);
    rampage.match.play(15);
    rampage.shooter.before_frame = nullptr;
    rampage.match.play(5);
    std::map<std::pair<Key, EntityId>, int> awarded, open;
    for (const Hit& hit : rampage.match.hits) EXPECT_EQ((++awarded[{hit.round, hit.target}]), 1);
    std::size_t foreseen = 0;
    for (const HitEvent& event : rampage.shooter.hits) {
      const bool settles = event.was_predicted || event.verdict == Verdict::cancelled;
      open[{event.round, event.target}] += event.verdict == Verdict::predicted ? 1 : settles ? -1 : 0;
      foreseen += event.was_predicted ? 1 : 0;
    }
    for (const auto& [pair, count] : open) EXPECT_EQ(count, 0);
    EXPECT_GT(awarded.size(), 30);
    EXPECT_EQ(foreseen, awarded.size());
    EXPECT_FALSE(rampage.match.server.validate());
  }
}

TEST(EveryKindOfHit, AllocatesNothingInSteadyPlay) {
  CountingMemory memory;
  Rampage rampage(1, {.memory = &memory});
  // A grenade is a new entity, which may allocate.
  rampage.shooter.before_frame = [&, choose = rampage.shooter.before_frame] {
    choose();
    rampage.shooter.input.weapon %= grenade;
  };
  rampage.match.play(15);
  const std::size_t warmed_up = memory.allocations;
  rampage.match.play(15);
  EXPECT_EQ(memory.allocations, warmed_up);
}

}  // namespace
}  // namespace fairshot::testing
