#include "warehouse.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fairshot/harness.hpp>
#include <fairshot/server.hpp>

#include "entities.hpp"
#include "skeleton.hpp"

namespace warehouse {
namespace {

using namespace fairshot;

TEST(Warehouse, HasNoIntegrationMistake) {
  const harness::Verification result = harness::verify(maker(), {.sets = {"duration_s=10"}});
  EXPECT_TRUE(result.passed()) << result;
  EXPECT_GT(result.hits, 100U);
}

TEST(Warehouse, KeepsItsScenariosLimits) {
  const harness::ScenarioResult result = harness::run_file(maker(), "scenarios/lossy.toml", {.seed = 3});
  EXPECT_TRUE(result.passed()) << result;
}

TEST(Warehouse, AFarPlayerHitsWhatItSeesOnlyWithCompensation) {
  const harness::ScenarioResult result = harness::run_text(maker(), R"(
    name = "far"
    duration_s = 10
    seeds = 1
    lethal = false
    clients = [{ name = "near", count = 2 }, { name = "far", count = 2, link = { rtt_ms = 200 } }]
    sweep = { "netcode.policy" = ["none", "reconstruct"] })");
  EXPECT_LT(result.at("far/netcode.policy=none").group("far")["agreement"], 0.5);
  EXPECT_GT(result.at("far/netcode.policy=reconstruct").group("far")["agreement"], 0.9);
}

TEST(Warehouse, ARobotTopplesATowerOfCratesThatStoodStill) {
  DefaultOptions options;
  const auto game = maker().make({}, options);
  auto server = Server::create(*game);
  ASSERT_TRUE(server) << server.error();
  World& world = server->world();
  const auto crates_on_floor_at = [&](double time_s) {
    while (server->next_tick_s() < time_s) server->update(std::max(0.0, server->next_tick_s()));
    return std::ranges::count_if(world.entities(), [](const EntityView& entity) {
      return entity.type == crate_type && std::abs(entity.as<Crate>().position.z - crate_half_m) < 0.05;
    });
  };
  EXPECT_EQ(crates_on_floor_at(3), 6);
  const Robot runner{.position = {10, 0, 0}, .wish = -forward};
  world.spawn(robot_type, &runner);
  EXPECT_GE(crates_on_floor_at(10), 8);
}

TEST(Warehouse, ItsHitShapesRunAndCrouch) {
  const auto centre_of = [](Bone bone, const Robot& robot) {
    std::vector<Part> parts = hull_at_rest();
    pose_skeleton(robot, parts);
    return parts[bone].centre;
  };
  EXPECT_NEAR(centre_of(head, {}).z, 1.65, 0.05);
  EXPECT_LT(centre_of(head, {.crouch = 1}).z, 1.35);
  const Robot striding{.velocity_mps = forward * run_mps, .stride_rad = pi / 2};
  EXPECT_GT(centre_of(left_shin, striding).x, 0.3);
  EXPECT_LT(centre_of(right_shin, striding).x, -0.3);
}

}  // namespace
}  // namespace warehouse
