// The built-in rounds against the built-in vehicles.
#include <gtest/gtest.h>

#include "ballistics/firing_table.hpp"
#include "fairshot/shapes.hpp"
#include "rules/angles.hpp"
#include "sim/damage/range.hpp"

namespace fairshot::sim {
namespace {

constexpr const char* tank_crew[] = {"driver", "gunner", "commander", "loader"};

TEST(Br471, PenetratesAsTheSecondaryFiguresSay) {
  const Round& round = *Catalogue::with()->find<Round>("br471");
  for (const auto& [range_m, expected_mm] : {std::pair{500, 150}, {1000, 130}, {1500, 115}, {2000, 100}}) {
    const auto speed_mps = static_cast<float>(level_fire(round.drag, round.muzzle_speed_mps, range_m)->speed_mps);
    EXPECT_NEAR(round.penetration_mm(speed_mps), expected_mm, 0.02 * expected_mm) << range_m;
  }
}

TEST(Warheads, EveryFuseFiresWithinHalfAMetreToOneAndAHalf) {
  int fuses = 0;
  for (const Round& round : Catalogue::with()->all<Round>()) {
    if (!round.warhead.charge) continue;
    EXPECT_NEAR(round.warhead.charge->delay_m, 1, 0.5) << round.name;
    ++fuses;
  }
  EXPECT_GE(fuses, 2);
}

TEST(Is2, ItsGlacisHoldsAndItsSideDoesNot) {
  for (const char* name : {"br471", "ap122"}) {
    FiringRange range(name, "is2");
    const StrikeResult front = range.fire({2.433F, 0, 1.35F}, {-1, 0, 0});
    EXPECT_LT(front.outcome, StrikeOutcome::external);
    EXPECT_NEAR(range.trace.steps.at(0).resistance_mm, 120 * 0.94 * 2, 0.1);
    EXPECT_GE(range.fire({0.7F, 1, 1.9F}, {0, -1, 0}).outcome, StrikeOutcome::penetrated);
  }
}

TEST(Is2, ABurstBehindTheEngineDestroysItAndSparesTheCrew) {
  FiringRange range("br471", "is2");
  for (std::uint64_t key = 0; key < 50; ++key) {
    const StrikeResult result = range.fire({-3.1F, 0, 1.15F}, {1, 0, 0}, key);
    EXPECT_EQ(result.outcome, StrikeOutcome::penetrated);
    EXPECT_NEAR(range.step(TraceStep::Event::burst)->point.x, -2.2, 1e-4);
    EXPECT_EQ(range.damage(result, "engine"), 300);
    for (const char* name : tank_crew) EXPECT_LT(range.damage(result, name), 20) << name;
  }
}

TEST(Is2, TheTurretCarriesItsArmourAndCrewAsJudged) {
  FiringRange range("ap122", "is2");
  range.round.warhead.spall.count = 0;
  range.layout.pose_hull(radians(90), radians(10), range.parts);
  // The barrel's middle is 2.5 m from the gun's pivot, which is 1.05 m from the turret's.
  EXPECT_LT(length(range.parts[5].centre - Vec3f{0.7F, 1.05F + 2.462F, 1.98F + 0.434F}), 1e-3);
  const StrikeResult result = range.fire({1.7F, -0.45F, 2.2F}, {-1, 0, 0});
  EXPECT_FLOAT_EQ(range.trace.steps.at(0).thickness_mm, 90);
  EXPECT_EQ(range.damage(result, "commander"), 20);
  EXPECT_EQ(range.damage(result, "gunner"), 0);
}

TEST(Is2, AShellOnTheGroundBreaksATrackUnlessAWallIsInTheWay) {
  FiringRange range("of471", "is2");
  const Pose pose{{5000, 200, 0}, Quat::about(up_axis, pi)};
  const auto burst = [&](const CastWorld& world) {
    return burst_near(range.victim(), pose, range.round, {5000, 197.5, 0.05}, 1, world);
  };
  const StrikeResult open = burst({});
  EXPECT_EQ(open.outcome, StrikeOutcome::external);
  EXPECT_EQ(range.damage(open, "left track"), 400);
  for (const char* name : tank_crew) EXPECT_EQ(range.damage(open, name), 0);
  const auto wall = [](Vec3d from, Vec3d to) {
    return to.y > 198 ? static_cast<float>((198 - from.y) / (to.y - from.y)) : 1;
  };
  EXPECT_EQ(burst(wall).outcome, StrikeOutcome::none);
}

TEST(Is2, NeedsTwoOfItsCrew) {
  FiringRange range("br471", "is2");
  for (int dead = 0; dead < 4; ++dead) {
    EXPECT_EQ(is_lost(range.layout, range.condition.health), dead == 3);
    range.condition.health[range.module(tank_crew[dead])] = 0;
  }
}

TEST(Hurricane, OneHitOnAWingSparDoesMoreThanFiveOnTheFuselage) {
  FiringRange wing("303", "hurricane"), fuselage = wing;
  suffer(wing.condition, wing.fire({-1.275F, 3.15F, -0.42F}, {1, 0, 0}).harm);
  for (int i = 0; i < 5; ++i) suffer(fuselage.condition, fuselage.fire({-3, 0.52F, 0.1F}, {0, -1, 0}, i).harm);
  EXPECT_FLOAT_EQ(efficiency(wing.layout, wing.condition.health, ModuleRole::left_wing), 0.75F);
  EXPECT_EQ(efficiency(wing.layout, wing.condition.health, ModuleRole::right_wing), 1);
  EXPECT_NEAR(efficiency(fuselage.layout, fuselage.condition.health, ModuleRole::structure), 1 - 100.0 / 1200, 1e-3);
}

TEST(Hurricane, BackArmourSavesThePilotFromASlowRoundOnly) {
  FiringRange range("303", "hurricane");
  EXPECT_EQ(range.damage(range.fire({-1.5F, 0, 0.7F}, {1, 0, 0}, 1, 0.6F), "pilot"), 0);
  EXPECT_GT(range.damage(range.fire({-1.5F, 0, 0.7F}, {1, 0, 0}), "pilot"), 0);
}

TEST(Fire, BurnsAtItsRateThenSpreadsUntilTheVehicleIsLost) {
  for (const int rate : {20, 60, 128}) {
    FiringRange range("303", "hurricane");
    const auto tank = static_cast<std::uint8_t>(range.module("reserve tank"));
    suffer(range.condition, {.ignites = tank});
    Tick tick = 1;
    for (; tick <= 5 * rate; ++tick) burn(range.layout, range.condition, tick, 1.0F / rate);
    EXPECT_NEAR(range.condition.health[tank], 80 - 5 * 12, 1);
    for (; tick <= 300 * rate; ++tick) burn(range.layout, range.condition, tick, 1.0F / rate);
    EXPECT_TRUE(is_lost(range.layout, range.condition.health));
  }
}

TEST(Fire, AnExtinguisherIsUsedOnlyOnAFireAndOnlyOnce) {
  Condition condition = FiringRange("303", "hurricane").condition;
  EXPECT_FALSE(extinguish(condition));
  suffer(condition, {.ignites = 3});
  EXPECT_TRUE(extinguish(condition));
  EXPECT_FALSE(condition.on_fire());
  suffer(condition, {.ignites = 3});
  EXPECT_FALSE(extinguish(condition));
  EXPECT_TRUE(condition.on_fire());
}

/// Where a random line first meets the hull, if it does.
std::optional<Impact> random_impact(const FiringRange& range, Random& random) {
  const Vec3d direction = normalised(Vec3d{random.normal(), random.normal(), random.normal()});
  const Vec3d aim{random.uniform(-3, 3), random.uniform(-1.5, 1.5), random.uniform(-0.5, 2.4)};
  const Vec3d from = aim - direction * 20.0, to = aim + direction * 20.0;
  double first = 2;
  for (const Part& part : range.parts) {
    const auto local = [&](Vec3d point) { return rotate(inverse(part.orientation), point - Vec3d(part.centre)); };
    if (const Stretch inside = through_part(part, 0, local(from), local(to))) first = std::min(first, inside.enter);
  }
  if (first > 1) return {};
  return Impact{Vec3f(lerp(from, to, first)), Vec3f(direction * double{range.round.muzzle_speed_mps})};
}

TEST(AnyHit, MeetsAPlateAndGivesOneResultWithOrWithoutATrace) {
  Random random({1});
  int hits = 0;
  for (const char* layout : {"is2", "hurricane"}) {
    for (const Round& round : Catalogue::with()->all<Round>()) {
      FiringRange range(round.name, layout);
      for (std::uint64_t key = 0; key < 300; ++key) {
        range.layout.pose_hull(static_cast<float>(random.uniform(-3, 3)), 0.1F, range.parts);
        const std::optional<Impact> impact = random_impact(range, random);
        if (!impact) continue;
        const StrikeResult traced = strike(range.victim(), round, *impact, key, &range.trace);
        const StrikeResult plain = strike(range.victim(), round, *impact, key);
        ASSERT_NE(plain.outcome, StrikeOutcome::none);
        ASSERT_EQ(plain.outcome, traced.outcome);
        ASSERT_EQ(plain.harm.damage, traced.harm.damage);
        ASSERT_EQ(plain.harm.ignites, traced.harm.ignites);
        ++hits;
      }
    }
  }
  EXPECT_GT(hits, 1200);
}

TEST(AnyHit, NoRifleRoundFindsAGapInTheTank) {
  Random random({2});
  FiringRange range("303", "is2");
  for (std::uint64_t key = 0; key < 20000; ++key) {
    range.layout.pose_hull(static_cast<float>(random.uniform(-3, 3)), static_cast<float>(random.uniform(0, 0.3)),
                           range.parts);
    const std::optional<Impact> impact = random_impact(range, random);
    if (!impact) continue;
    const StrikeResult result = strike(range.victim(), range.round, *impact, key);
    ASSERT_LT(result.outcome, StrikeOutcome::external) << key;
    ASSERT_EQ(result.harm.damage, ModulePoints{}) << key;
  }
}

}  // namespace
}  // namespace fairshot::sim
