// The six steps, on a plain cube, against values worked out on paper.
#include <gmock/gmock.h>

#include "rules/angles.hpp"
#include "sim/damage/range.hpp"

namespace fairshot::sim {
namespace {

using Event = TraceStep::Event;

Vec3f at_angle(float degrees) { return {std::cos(radians(degrees)), std::sin(radians(degrees)), 0}; }

double share_of_keys(const std::function<bool(std::uint64_t key)>& happens) {
  int count = 0;
  for (std::uint64_t key = 0; key < 1000; ++key) count += happens(key);
  return count / 1000.0;
}

TEST(Materials, FortyMillimetresResistAsPublished) {
  for (const auto& [name, rolled_mm] :
       {std::pair{"rolled", 40.0}, {"cast", 37.6}, {"armoured-glass", 8}, {"wood", 4}}) {
    FiringRange range = cube_range(name, 40);
    range.fire({}, at_angle(0));
    EXPECT_NEAR(range.trace.steps.at(0).resistance_mm, rolled_mm, 1e-4) << name;
  }
}

TEST(Chain, SixCalibresAlwaysPenetrate) {
  FiringRange thin = cube_range("rolled", 122.0 / 6), thicker = cube_range("rolled", 20.4);
  EXPECT_EQ(thin.fire({}, at_angle(88), 1, 0.1F).outcome, StrikeOutcome::penetrated);
  EXPECT_EQ(thin.trace.steps.at(0).event, Event::overmatched);
  EXPECT_EQ(thicker.fire({}, at_angle(88)).outcome, StrikeOutcome::ricochet);
  EXPECT_EQ(thicker.fire({}, at_angle(0), 1, 0.1F).outcome, StrikeOutcome::stopped);
}

TEST(Chain, RicochetsGrowWithAngleAndHardness) {
  const auto share = [](std::string_view material, float degrees) {
    FiringRange range = cube_range(material, 30);
    range.round.warhead.charge.reset();
    range.round.warhead.spall.count = 0;
    return share_of_keys(
        [&](auto key) { return range.fire({}, at_angle(degrees), key).outcome == StrikeOutcome::ricochet; });
  };
  EXPECT_EQ(share("rolled", 54), 0);
  EXPECT_NEAR(share("rolled", 63.5), 0.5, 0.05);
  EXPECT_EQ(share("rolled", 73), 1);
  EXPECT_NEAR(share("duralumin", 73), 0.3, 0.05);
}

TEST(Chain, ARicochetLeavesAtTheMirrorAngleWithoutBursting) {
  FiringRange range = cube_range("rolled", 100);
  range.fire({}, at_angle(80));
  const TraceLine& away = range.trace.lines.back();
  EXPECT_LT(length(normalised(away.to - away.from) - at_angle(100)), 1e-4);
  EXPECT_EQ(range.step(Event::burst), nullptr);
}

TEST(Chain, PenetrationIsComparedWithTheThicknessAlongThePath) {
  // 200 mm defeats 141.42 mm at 45 degrees, whether the round, the plate or the hull is what is turned.
  for (const auto& [thickness_mm, outcome] :
       {std::pair{141, StrikeOutcome::penetrated}, {142, StrikeOutcome::stopped}}) {
    FiringRange range = cube_range("rolled", thickness_mm);
    EXPECT_EQ(range.fire({}, at_angle(45)).outcome, outcome);

    const Pose pose{{1e5, 0, 0}, Quat::about(left_axis, radians(45))};
    const Hit hit{.target_pose = pose, .point = pose.position, .velocity_mps = {795, 30, 0}};
    EXPECT_EQ(strike(range.victim(), range.round, impact_of(hit, {0, 30, 0}), 1).outcome, outcome);

    range.parts[0].orientation = Quat::about(up_axis, radians(45));
    EXPECT_EQ(range.fire(range.parts[0].centre - at_angle(45) * 2.0F, at_angle(0)).outcome, outcome);
  }
}

TEST(Chain, AFailedShellBurstsOutsideAndHarmsOnlyWhatIsThere) {
  FiringRange range = cube_range("rolled", 250, slab("inside", 0.1, 0.1) + R"([[parts]]
name = "track"
shape = "box"
centre_m = [-0.1, 0, -0.65]
size_m = [0.4, 2, 0.2]
material = "rolled"
thickness_mm = 10
external = true
role = "left_track"
health = 1000)");
  range.round.warhead.charge->fragments.count = 0;
  const StrikeResult result = range.fire({}, at_angle(0));
  EXPECT_EQ(result.outcome, StrikeOutcome::stopped);
  EXPECT_LT(range.step(Event::burst)->point.x, 0);
  EXPECT_EQ(range.damage(result, "inside"), 0);
  EXPECT_NEAR(range.damage(result, "track"), 400 * (25 * (1 - 0.55 / 2.2) - 10) / 25, 1);
}

TEST(Chain, EnergyIsLostInProportionToArmourUntilTheRoundIsSpent) {
  FiringRange range = cube_range("rolled", 50, slab("first", 1, 1) + slab("second", 2.2, 0.6) + slab("third", 3, 0.1));
  range.round.warhead = {};
  const StrikeResult result = range.fire({}, at_angle(0));
  EXPECT_NEAR(range.damage(result, "first"), 5000.0 * 150 / 200, 1);
  EXPECT_NEAR(range.damage(result, "second"), 5000.0 * 50 / 200, 1);
  EXPECT_EQ(range.damage(result, "third"), 0);
  EXPECT_EQ(range.trace.steps.back().event, Event::stopped);
  EXPECT_EQ(range.trace.steps.back().name, "second");
}

TEST(Chain, SpallFillsAConeThatDependsOnTheMaterialAndTheRound) {
  const auto cone = [](std::string_view material, double thickness_mm, int count = 40) {
    FiringRange range = cube_range(material, thickness_mm, "front_mm = 2000");
    range.round.warhead.spall.count = count;
    range.fire({}, at_angle(0));
    std::pair<int, float> count_and_widest_deg;
    for (const TraceLine& line : range.trace.lines) {
      if (line.of != TraceLine::Of::spall) continue;
      ++count_and_widest_deg.first;
      count_and_widest_deg.second =
          std::max(count_and_widest_deg.second, std::acos(normalised(line.to - line.from).x) / radians(1));
    }
    return count_and_widest_deg;
  };
  using ::testing::FloatNear, ::testing::Pair;
  EXPECT_THAT(cone("rolled", 80), Pair(40, FloatNear(24, 1)));
  EXPECT_THAT(cone("cast", 80), Pair(50, FloatNear(27.75, 1)));
  EXPECT_EQ(cone("rolled", 80, 70).first, 70);
  EXPECT_EQ(cone("rolled", 3.9).first, 0);
  EXPECT_GT(cone("rolled", 4).first, 0);
  EXPECT_EQ(cone("duralumin", 2.9).first, 0);
  EXPECT_GT(cone("duralumin", 3).first, 0);
}

TEST(Chain, Br471IsArmedByFifteenMillimetresAndBurstsNineTenthsOfAMetreLater) {
  FiringRange thin = cube_range("rolled", 14.9), enough = cube_range("rolled", 15);
  thin.fire({}, at_angle(0));
  EXPECT_EQ(thin.step(Event::burst), nullptr);
  enough.fire({}, at_angle(0));
  ASSERT_NE(enough.step(Event::burst), nullptr);
  EXPECT_NEAR(enough.step(Event::burst)->point.x, 0.9, 1e-4);
}

TEST(Chain, FragmentsFillASphere) {
  // From the middle of the cube, a slab 1.95 m each way at 1 m subtends 4 asin(3.8025 / 4.8025) steradians.
  FiringRange range = cube_range("rolled", 50, slab("wall", 3, 0.5));
  Charge& charge = *range.round.warhead.charge;
  charge.fragments = {.count = 2000, .radius_m = 8, .penetration_mm = 5, .damage = 1};
  charge.blast.radius_m = 0.5;
  const auto burst = [&] {
    return range.damage(burst_near(range.victim(), {}, range.round, {2, 0, 0}, 1, {}), "wall");
  };
  EXPECT_NEAR(burst(), 2000 * 0.2909, 60);
  charge.fragments.radius_m = 0.99F;
  EXPECT_EQ(burst(), 0);
}

TEST(Chain, ARoundStartsFiresByItsOwnChanceApartFromAnyCharge) {
  FiringRange range = cube_range("rolled", 2, slab("tank", 1, 0.5, "flammability = 0.5"));
  range.round.warhead = {.fire_chance = 0.6F};
  EXPECT_NEAR(share_of_keys([&](auto key) { return range.fire({}, at_angle(0), key).harm.ignites == 0; }), 0.3, 0.04);
}

TEST(Chain, PartsThatTouchHaveNoWallBetweenThem) {
  FiringRange range = cube_range("rolled", 10, R"([[parts]]
name = "annex"
shape = "box"
centre_m = [5, 0, 0]
size_m = [2, 2, 2]
material = "rolled"
thickness_mm = 3)");
  range.round.warhead = {};
  range.fire({}, at_angle(0));
  ASSERT_EQ(range.trace.steps.size(), 2);
  EXPECT_EQ(range.trace.steps[1].name, "annex");
  EXPECT_FLOAT_EQ(range.trace.steps[1].point.x, 6);
  range.parts[1].enabled = false;
  range.fire({}, at_angle(0));
  EXPECT_FLOAT_EQ(range.trace.steps.at(1).point.x, 4);
}

TEST(Chain, AMuzzlePushedInsideMustStillDefeatTheArmour) {
  EXPECT_EQ(cube_range("rolled", 250).fire({1.5, 0, 0}, at_angle(0)).outcome, StrikeOutcome::stopped);
}

TEST(Chain, ATraceReadsPlateByPlate) {
  FiringRange range = cube_range("cast", 100, slab("engine", 1, 2));
  range.round.warhead = {};
  const StrikeResult result = range.fire({0, 1, 1}, at_angle(0));
  EXPECT_EQ(describe(range.trace, range.layout, range.condition.health, result.harm),
            "( 0.00,  1.00,  1.00)  cube: 100 mm cast at 0 deg resists as 94.0 mm, against 200.0 mm: penetrated\n"
            "( 1.00,  1.00,  1.00)  engine: 2000 mm machinery at 0 deg resists as 200.0 mm, against 106.0 mm: stopped\n"
            "engine: 2650 of 60000 hit points lost\n");
}

TEST(Layout, NamesTheFileLineAndCauseOfAFault) {
  const auto refuses = [](std::string_view material, double thickness_mm, const std::string& more,
                          const char* message) {
    EXPECT_THAT([&] { cube_range(material, thickness_mm, more); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(message)));
  };
  refuses("cheese", 10, "", "cube.toml:7: unknown material 'cheese'");
  refuses("rolled", -1, "", "cube.toml:8: thickness_mm must be a number");
  refuses("rolled", 10, "health = 5", "cube.toml:9: unknown key 'health' in [[parts]]");
  refuses("rolled", 10, "mount = \"turret\"", "turret_pivot_m is missing");
  std::string many = "role = \"structure\"\nhealth = 1\n";
  for (int i = 0; i < 32; ++i) many += slab("slab", 1, 1);
  refuses("rolled", 10, many, "more than 32 modules");
}

}  // namespace
}  // namespace fairshot::sim
