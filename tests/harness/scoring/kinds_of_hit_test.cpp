// Rounds that pierce, bounce, home and burst, swings, cover and shields, each worked out on paper.
#include <sstream>

#include "alley.hpp"
#include "score/logs/log_results.hpp"

namespace fairshot::harness::alley {
namespace {

using KindsOfHit = AlleyMatch;
using Ids = std::vector<EntityId>;

::testing::AssertionResult is_at(Vec3d point, Vec3d expected) {
  if (length(point - expected) < 1e-4) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << point.x << ", " << point.y << ", " << point.z;
}

void refuse(std::vector<Hit>& hits, EntityId target) {
  std::erase_if(hits, [&](const Hit& hit) { return hit.target == target; });
}

const Bodies three_in_line{{cat, {{9, 0, 0}}}, {ann, {{3, 0, 0}}}, {bob, {{6, 0, 0}}}};

TEST_F(KindsOfHit, EachVictimOfAPiercingRoundIsAHitOfItsOwn) {
  kind().max_victims = 2;
  drawn = with_me(three_in_line);
  play();
  ASSERT_EQ(seen_targets(), (Ids{ann, bob}));
  EXPECT_TRUE(is_at(seen[1].point, {5.5, 0, 0}));
  EXPECT_EQ(metric("rounds"), 1);
  EXPECT_EQ(metric("contested"), 2);
  EXPECT_EQ(metric("score"), 100);
  EXPECT_EQ(metric("true_agreement"), 1);
  // Both strike at tick 19, and are confirmed at ticks 22 and 23.
  EXPECT_NEAR(tally.shots.confirm_ms.percentile(0.1).value(), 300, 4);
  EXPECT_NEAR(metric("confirm_p95_ms"), 400, 4);

  award = [](std::vector<Hit>& hits) { refuse(hits, bob); };
  play();
  EXPECT_EQ(rows, (std::vector<Row>{{ann, {}, true}, {bob, Cause::view_error, true}}));
  award = [](std::vector<Hit>& hits) { hits.push_back(hits[1]); };
  play();
  EXPECT_EQ(rows[1].cause, Cause::repeated);
}

TEST_F(KindsOfHit, AVictimReachedOnlyBecauseAnotherWasSparedTakesThatCause) {
  kind().max_victims = 2;
  drawn = with_me(three_in_line);
  clamps = {{0, 20, ann, Clamp::Cause::dead}};
  award = [](std::vector<Hit>& hits) {
    hits[0].target = cat;
    hits[0].point.x = 8.5;
    hits[0].target_pose.position.x = 9;
  };
  play();
  EXPECT_EQ(rows,
            (std::vector<Row>{{ann, Cause::target_dead, true}, {bob, {}, true}, {cat, Cause::target_dead, true}}));

  std::istringstream bytes(csv);
  ShotLog log;
  log.read(bytes, "shots.csv");
  log.finish();
  std::vector<std::string> notes;
  const CaseSummary read_back = score_log(log, {}, notes).cases.at(0);
  EXPECT_EQ(read_back.metrics.at("rounds"), 1);
  EXPECT_NEAR(read_back.metrics.at("score"), 100.0 / 3, 1e-9);
  EXPECT_EQ(read_back.causes, (CauseCounts{{"target_dead", 2}}));
}

TEST_F(KindsOfHit, ARoundPassesNoMoreWallThanItCan) {
  game.wall_from_y = -100;
  kind().penetration_m = 0.25;
  drawn = with_me({{ann, {{20, 0, 0}}}, {bob, {{20, 20, 0}}}});
  play();
  ASSERT_EQ(seen_targets(), Ids{ann});
  EXPECT_FLOAT_EQ(seen[0].wall_m, 0.2F);
  EXPECT_EQ(metric("score"), 100) << "a wall that the round can pass is no cover";
  rounds[0].velocity_mps = {1, 1, 0};  // 0.283 m of wall.
  play();
  EXPECT_EQ(seen_targets(), Ids{});
}

TEST_F(KindsOfHit, ARayBouncesWithWhatIsLeftOfItsRange) {
  // It meets the wall at (10, 10) after 14.14 m, and the sphere 13.63 m after it starts again.
  game.wall_from_y = -100;
  kind().bounces = 1;
  rounds[0].velocity_mps = {1, 1, 0};
  const double gap = 0.01 / std::sqrt(2);
  drawn = with_me({{ann, {{0, 20 - 2 * gap, 0}}}});
  kind().instant_range_m = 27.8F;
  play();
  ASSERT_EQ(seen_targets(), Ids{ann});
  EXPECT_TRUE(is_at(seen[0].from, {10 - gap, 10 - gap, 0}));
  EXPECT_EQ(metric("score"), 100);
  kind().instant_range_m = 27.7F;
  play();
  EXPECT_EQ(seen_targets(), Ids{});
}

TEST_F(KindsOfHit, AShellBouncesAndBurstsWhenItExpires) {
  // At 40 m/s it meets the wall after 0.25 s, and comes back from 9.99 at 10 m/s for 0.25 s.
  game.wall_from_y = -100;
  kind() = {.name = "shell", .lifetime_s = 0.5F, .blast_radius_m = 3, .bounces = 1, .restitution = 0.25F};
  rounds[0].velocity_mps = {40, 0, 0};
  drawn = with_me({{ann, {{7.49, 3.4, 0}}}, {bob, {{7.49, -3.6, 0}}}, {cat, {{10.8, 0, 0}}}});
  play();
  ASSERT_EQ(seen_targets(), Ids{ann}) << "bob is too far, and cat is behind the wall";
  EXPECT_TRUE(is_at(seen[0].from, {7.49, 0, 0}));
  EXPECT_TRUE(is_at(seen[0].point, {7.49, 2.9, 0}));
  EXPECT_EQ(std::pair(seen[0].tick, seen[0].fraction), std::pair(Tick{24}, 1.0F));
  EXPECT_EQ(metric("score"), 100);
  EXPECT_TRUE(is_at(path.back().point, {7.49, 0, 0}));

  kind().restitution = 0.02F;
  play();
  EXPECT_TRUE(is_at(path.back().point, {9.99, 0, 0})) << "below 1 m/s it rests";
}

TEST_F(KindsOfHit, ABurstHitsItsShooterButNotTheVictimOfItsImpact) {
  kind() = {.name = "rocket", .lifetime_s = 1, .blast_radius_m = 3};
  rounds[0].velocity_mps = {20, 0, 0};
  drawn = with_me({{ann, {{3, 0, 0}}}, {bob, {{2.49, 2, 0}}}});
  play();
  ASSERT_EQ(seen_targets(), (Ids{ann, bob, me}));
  EXPECT_EQ(seen[0].strike, StrikeKind::direct);
  EXPECT_NEAR(seen[1].distance_m(), 1.5, 1e-5);
  EXPECT_NEAR(seen[2].distance_m(), 1.99, 1e-5);
  EXPECT_EQ(std::pair(seen[2].tick, seen[2].fraction), std::pair(Tick{21}, 0.25F));
}

TEST_F(KindsOfHit, AMissileTurnsAtItsRateTowardWhatItsShooterDrew) {
  // A quarter turn in each step, and so 10 m along y in the first. The soldier's middle is 0.475 m along -x.
  kind() = {.name = "missile", .lifetime_s = 1, .homing_radps = 5 * std::numbers::pi_v<float>};
  rounds[0].velocity_mps = {100, 0, 0};
  rounds[0].target = ann;
  drawn = with_me({{ann, {{0.475, 25, 0}}}});
  truth = with_me({{ann, {{0.475, 25, 0.75}}}});
  play();
  ASSERT_EQ(seen_targets(), Ids{ann});
  EXPECT_TRUE(is_at(seen[0].point, {0, 25 - std::sqrt(0.25 - 0.475 * 0.475), 0}));
  EXPECT_TRUE(is_at(seen[0].from, {0, 20, 0}));
  EXPECT_NEAR(metric("ghost_p95_m"), 0.75, 0.01);

  kind().homing_radps /= 3;
  play();
  EXPECT_TRUE(is_at(path[1].point, {10 * std::sqrt(0.75), 5, 0}));
}

TEST_F(KindsOfHit, ASwingReachesTheNearestWithinItsCone) {
  kind() = {.name = "sword", .instant_range_m = 2, .swing_half_angle_rad = 0.8F, .max_victims = 2};
  drawn = with_me({{ann, {{2.4, 0, 0}}}, {bob, {{1, 1, 0}}}, {cat, {{1, -1.1, 0}}}, {thing, {{2, 0, 1.45}}}});
  play();
  ASSERT_EQ(seen_targets(), (Ids{bob, ann})) << "cat is 0.83 rad off, and the fourth is third nearest";
  EXPECT_NEAR(seen[0].distance_m(), std::sqrt(2) - 0.5, 1e-6);
  kind().max_victims = 8;
  play();
  EXPECT_EQ(seen_targets(), (Ids{bob, ann, thing}));
}

TEST_F(KindsOfHit, DoorsAndShieldsShelterFromABlast) {
  kind() = {.name = "blast", .lifetime_s = 0, .blast_radius_m = 6};
  drawn = with_me({{ann, {.position = {3, 0, 0}, .shield_up = true}},
                   {bob, {{5, 0, 0}}},
                   {cat, {{-5, 0, 0}}},
                   {thing, {{-3, 0, 0}}, door}});
  play();
  ASSERT_EQ(seen_targets(), (Ids{ann, thing}));
  EXPECT_EQ(seen[0].part_id, shield_part);
  EXPECT_TRUE(is_at(seen[1].point, {-2.9, 0, 0}));
}

TEST_F(KindsOfHit, AShotIntoADoorIsAMissUnlessTheSidesDisagree) {
  kind().max_victims = 3;
  drawn = with_me({{ann, {{6, 0, 0}}}, {thing, {{3, 0, 0}}, door}});
  play();
  EXPECT_EQ(rows, (std::vector<Row>{{thing, {}, false}}));
  EXPECT_EQ(metric("overkill"), 0);
  award = [](std::vector<Hit>& hits) { hits.clear(); };
  play();
  EXPECT_EQ(metric("score"), 0);
}

TEST_F(KindsOfHit, ADoorThatHadTrulyShutIsCover) {
  drawn = with_me({{ann, {{6, 0, 0}}}, {thing, {{3, 2.1, 0}}, door}});
  play();
  EXPECT_EQ(metric("score"), 100);
  truth = with_me({{ann, {{6, 0, 0}}}, {thing, {{3, 1.9, 0}}, door}});
  play();
  EXPECT_EQ(rows[0].cause, Cause::behind_cover);
  truth = with_me({{ann, {{6, 0, 0}}}, {thing, {{3, 0, 0}}, door}});
  play();
  EXPECT_EQ(tally.false_peeks, 1U);
}

TEST_F(KindsOfHit, AShieldThatWasTrulyUpIsCountedWhateverTheServerDoes) {
  drawn = with_me({{ann, {{6, 0, 0}}}});
  play();
  EXPECT_EQ(metric("through_defence"), 0);

  truth = with_me({{ann, {.position = {6, 0, 0}, .shield_up = true}}});
  play();
  EXPECT_EQ(rows[0].cause, Cause::through_defence);
  EXPECT_EQ(metric("through_defence"), 1);

  award = [](std::vector<Hit>& hits) { hits[0].part_id = shield_part; };
  play();
  EXPECT_EQ(rows[0].cause, Cause::shield_mismatch);
  EXPECT_EQ(metric("through_defence"), 0);

  award = [](std::vector<Hit>& hits) { hits.clear(); };
  clamps = {{0, 20, ann, Clamp::Cause::defence}};
  play();
  EXPECT_EQ(rows[0].cause, Cause::victim_defended);
  EXPECT_EQ(metric("agreement"), 0);
  truth = drawn;
  play();
  EXPECT_EQ(rows[0].cause, Cause::view_error) << "the server's word for a defence is not taken";
}

TEST_F(KindsOfHit, AKillThroughAShieldCountsThoughTheDeadDropTheirs) {
  drawn = with_me({{ann, {{6, 0, 0}}}});
  truth = [](Tick tick) { return with_me({{ann, {{6, 0, 0}, {}, tick < 20, tick < 20}}})(tick); };
  play();
  EXPECT_EQ(metric("through_defence"), 1);
}

}  // namespace
}  // namespace fairshot::harness::alley
