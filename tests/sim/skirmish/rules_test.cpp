// What the server decides in skirmish. tests/harness/skirmish measures what the clients see.
#include <gmock/gmock.h>

#include "sim/games/hosted.hpp"
#include "skirmish/features/ball.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/jeep.hpp"
#include "skirmish/features/shield.hpp"
#include "skirmish/features/standings.hpp"
#include "skirmish/skirmish.hpp"

namespace fairshot::sim {
namespace {

class SkirmishRoom : public ::testing::Test, protected testing::Hosted<Skirmish, SkirmishConfig> {
 protected:
  SkirmishRoom() { run(0.1); }

  std::uint8_t strike(Hit hit) {
    hit.tick = server->tick();
    return game.apply_hit(world(), hit, world().find(hit.target)->state);
  }

  const EntityId first = seat(0, 2), second = seat(1, 2);
};

TEST_F(SkirmishRoom, OfTwoWhoTakeTheWheelTheFirstToSitDownDrives) {
  const EntityId jeep = of_type(skirmish_type::jeep)[0];
  for (const auto& [id, to_go_m] : {std::pair(first, 1.5), {second, 0.5}}) {
    auto& trooper = *world().edit_as<Trooper>(id);
    trooper.parent = jeep;
    trooper.seat = Seat::driver;
    trooper.local_position = {0.5, 0.4 + to_go_m, 0.4};
  }
  run(0.1);
  EXPECT_FALSE(state<Trooper>(first).parent);
  EXPECT_EQ(state<Trooper>(second).parent, jeep);
  EXPECT_EQ(world().find(jeep)->owner, world().find(second)->owner);

  strike({.round = {first}, .kind = game.rules().kind_of(Ordnance::grenade), .target = second});
  strike({.round = {first}, .kind = game.rules().kind_of(Ordnance::grenade), .target = second});
  run(0.1);
  EXPECT_EQ(world().find(jeep)->owner, no_client);
}

TEST_F(SkirmishRoom, ABlastWeakensWithDistanceAndItsKillGoesToWhoeverLaunchedIt) {
  const EntityId rocket{100, 1};
  const Hit half_way{.round = {rocket},
                     .kind = game.rules().kind_of(Ordnance::rocket_blast),
                     .client = world().find(first)->owner,
                     .target = second,
                     .point = {1.5, 0, 0},
                     .strike = StrikeKind::blast};
  strike(half_way);
  EXPECT_EQ(state<Trooper>(second).hit_points, 80);
  for (int more = 0; more < 4; ++more) strike(half_way);
  run(0.1);
  using Row = Standings::Row;
  EXPECT_EQ(state<Standings>(of_type(skirmish_type::standings)[0]).rows,
            (List<Row, 16>{{"Player 1", 1, 0}, {"Player 2", 0, 1}}));
}

TEST_F(SkirmishRoom, ATrooperWhoBlowsItselfUpEarnsNoKill) {
  const ClientId client = world().find(first)->owner;
  for (int blast = 0; blast < 3; ++blast) {
    strike({.round = {first}, .kind = game.rules().kind_of(Ordnance::rocket_blast), .client = client, .target = first});
  }
  EXPECT_EQ(game.scoreboard().score(client).deaths, 1);
  EXPECT_EQ(game.scoreboard().score(client).kills, 0);
}

TEST_F(SkirmishRoom, AShieldTakesAllOfABulletAndAWallSomeOfIt) {
  strike({.round = {first}, .target = second, .part_id = trooper_shield});
  EXPECT_EQ(state<Trooper>(second).hit_points, 100);
  strike({.round = {first}, .target = second, .part_id = soldier_head, .wall_m = 0.1F});
  EXPECT_EQ(state<Trooper>(second).hit_points, 70);
}

TEST_F(SkirmishRoom, ABarricadeBreaksAtTheSixteenthCarbineRoundAndIsRebuilt) {
  const EntityId barricade = of_type(skirmish_type::barricade)[0];
  for (int round = 0; round < 16; ++round) {
    EXPECT_TRUE(state<Barricade>(barricade).standing);
    strike({.round = {first}, .target = barricade});
  }
  run(2.9);
  EXPECT_FALSE(state<Barricade>(barricade).standing);
  run(0.2);
  EXPECT_TRUE(state<Barricade>(barricade).standing);
}

TEST_F(SkirmishRoom, ABallThatReachesTheEdgeGoesBackToItsSpot) {
  const EntityId ball = of_type(skirmish_type::ball)[0];
  *world().edit_as<Ball>(ball) = {{0, 15, 0}, {0, 8, 0}};
  run(1);
  EXPECT_EQ(state<Ball>(ball).position, (Vec3d{0, 11, 0}));
}

TEST(SkirmishLevel, GivesTheFaceAndThicknessOfWhatARoundMeets) {
  const Skirmish game;
  const Surface wall = game.surface_at({2, -4.05, 1}, {0.8, 0.6, 0});
  EXPECT_EQ(wall.normal, (Vec3f{0, -1, 0}));
  EXPECT_NEAR(wall.thickness_m, 0.1 / 0.6, 1e-5);
  EXPECT_EQ(game.surface_at({0, 0, 0}, {0.6, 0, -0.8}).normal, up_axis);
  EXPECT_TRUE(game.has_line_of_fire({2, -6, 1}, {2, 6, 1}));
  EXPECT_FALSE(game.has_line_of_fire({8, 6, 1}, {8, 10, 1}));
}

TEST(SkirmishLevel, RefusesADoorAtAnAngleAndALiftThatLeavesTheMap) {
  for (const auto& [line, cause] : {std::pair("doors = [{ x_m = 0, y_m = 0, yaw_deg = 45 }]", "a multiple of 90"),
                                    {"lifts = [{ x_m = 0, y_m = 0, travel_m = [9, 0, 3] }]", "inside the map"}}) {
    const DataSource file{
        "odd.toml",
        std::string("format = 1\nkind = 'skirmish-map'\nlength_m = 10\nwidth_m = 10\nstart_radius_m = 2\n") + line};
    const SkirmishConfig config{{.catalogue = Catalogue::with({&file, 1}), .map = "odd"}};
    EXPECT_THAT([&] { Skirmish{config}; }, ::testing::ThrowsMessage<InputError>(::testing::AllOf(
                                               ::testing::HasSubstr("odd.toml:6"), ::testing::HasSubstr(cause))));
  }
}

}  // namespace
}  // namespace fairshot::sim
