#include <gtest/gtest.h>

#include "arcade/playable/playable_arcade.hpp"
#include "dogfight/dogfight.hpp"
#include "hosted.hpp"
#include "stepping.hpp"

namespace fairshot::sim {
namespace {

using testing::Hosted;
using HostedArcade = Hosted<Arcade, ArcadeConfig>;

TEST(DogfightRules, DuellistsStartAlikeAndACrowdStartsApart) {
  Hosted<Dogfight, DogfightConfig> duel;
  const Pose first = duel.state<Aircraft>(duel.seat(0, 2)).pose(),
             second = duel.state<Aircraft>(duel.seat(1, 2)).pose();
  EXPECT_LT(length(first.to_local(second.position) - second.to_local(first.position)), 1e-3);

  Hosted<Dogfight, DogfightConfig> crowd;
  std::vector<Vec3d> places;
  for (int index = 0; index < 256; ++index) {
    const Vec3d place = crowd.state<Aircraft>(crowd.seat(index, 256)).position;
    for (const Vec3d other : places) ASSERT_GT(length(place - other), 39);
    places.push_back(place);
  }
}

/// How many shots a craft fires when the button is pressed in every tick.
int shots_in(const Arcade& game, int ticks, float expected_speed_per_tick) {
  testing::Stepper stepper(game);
  Craft craft;
  const CraftInput firing{.fire = 1};
  stepper.run(craft, &firing, ticks);
  EXPECT_FLOAT_EQ(length(stepper.shots.at(0).velocity_mps), 60 * expected_speed_per_tick);
  return static_cast<int>(stepper.shots.size());
}

TEST(Arena, HasItsFigures) {
  DefaultOptions options;
  const PlayableArcade playable({}, options, "arena");
  const Arcade& game = playable.game();
  testing::Stepper stepper(game);
  Craft tank;
  const CraftInput drive{.thrust = 1, .name = player_name("Zoë")}, turn{.course = {-1, 0.1F, 0}};
  stepper.run(tank, &drive);
  EXPECT_NEAR(tank.position.x, 2, 1e-5);
  EXPECT_EQ(tank.name, player_name("Zoë"));
  stepper.run(tank, nullptr, 1000);
  EXPECT_EQ(tank.position.x, 800 - 20);
  stepper.run(tank, &turn, 9);
  stepper.run(tank, &drive, 1000);
  EXPECT_NEAR(tank.position.x, 800 - 20, 0.01);
  EXPECT_EQ(tank.position.y, 600 - 20);
  EXPECT_TRUE(stepper.shots.empty());
  EXPECT_EQ(shots_in(game, 48, 12), 1);
  EXPECT_EQ(shots_in(game, 49, 12), 2);
  EXPECT_FLOAT_EQ(game.cast_world({0, 590, 0}, {0, 630, 0}), 0.25F);
  EXPECT_EQ(playable.vehicles().size(), 7U);
  EXPECT_EQ(playable.fair_distance_m(), 20);
  EXPECT_EQ(player_name("123456789012345ë")[15], 0);
}

TEST(Space, HasItsFigures) {
  DefaultOptions options;
  const PlayableArcade playable({}, options, "space");
  const Arcade& game = playable.game();
  testing::Stepper stepper(game);
  Craft ship;
  float speed = 0;
  for (int tick = 0; tick < 140; ++tick) {
    const CraftInput input{.thrust = tick < 40 ? 0.25F : tick < 80 ? 1.0F : 0};
    speed = std::min((speed + 1.8F * input.thrust) * 0.96F, 14.0F);
    stepper.run(ship, &input);
    ASSERT_NEAR(length(ship.velocity_mps) / 60, speed, 1e-3);
  }
  EXPECT_NEAR(speed / 14, 0.09, 0.005);
  EXPECT_EQ(ship.position.z, 0);
  const CraftInput climb{.thrust = 1, .pitch = 1}, ahead{.thrust = 1};
  stepper.run(ship, &climb, 60);
  stepper.run(ship, &ahead, 1000);
  EXPECT_EQ(ship.position.z, 9000 - 40);
  EXPECT_EQ(shots_in(game, 36, 22), 1);
  EXPECT_EQ(shots_in(game, 37, 22), 2);
  EXPECT_EQ(playable.vehicles().size(), 4U);
  EXPECT_EQ(playable.fair_distance_m(), 40);
}

TEST(Space, AnAsteroidTakes38HitsIn12PiecesAndReturnsAfter15Seconds) {
  HostedArcade space({.name = "space", .room = {.bots = 0}, .asteroids = 1, .lethal = false});
  int hits = 0;
  TypeId type = first_asteroid_type;
  for (const auto& [count, radius_m] : {std::pair{1U, 400}, {3U, 180}, {9U, 80}}) {
    EXPECT_EQ(space.game.description().types[type].hull.at(0).radius_m(), radius_m);
    const std::vector<EntityId> pieces = space.of_type(type++);
    EXPECT_EQ(pieces.size(), count);
    for (const EntityId piece : pieces) {
      for (++hits; space.hit({}, piece) == Arcade::chipped;) ++hits;
    }
    space.run(1);
  }
  EXPECT_EQ(hits, 38);
  space.run(13.9);
  EXPECT_TRUE(space.of_type(first_asteroid_type).empty());
  space.run(0.2);
  EXPECT_EQ(space.of_type(first_asteroid_type).size(), 1U);
}

TEST(ArcadeRoom, AnExtraLifeAppearsEvery15To60Seconds) {
  HostedArcade arena({.name = "arena", .room = {.bots = 0}});
  const EntityId tank = arena.seat(0, 1);
  for (int taken = 1; taken <= 6; ++taken) {
    int waited_s = 0;
    for (; arena.of_type(extra_life_type).empty() && waited_s < 99; ++waited_s) arena.run(1);
    EXPECT_NEAR(waited_s, 37.5, 23.5);
    arena.world().edit_as<Craft>(tank)->position = arena.state<Prop>(arena.of_type(extra_life_type).at(0)).position;
    arena.run(0.05);
    EXPECT_EQ(arena.state<Craft>(tank).lives, 5 + taken);
    arena.world().edit_as<Craft>(tank)->position = {780, 580, 0};
  }
}

TEST(ArcadeRoom, ThreeSlowBotsWithFiveLivesFightToAResult) {
  HostedArcade arena({.name = "arena"});
  const std::vector<EntityId> bots = arena.of_type(craft_type);
  ASSERT_EQ(bots.size(), 3U);
  EXPECT_EQ(arena.state<Craft>(bots[0]).lives, 5);
  arena.run(0.5);
  EXPECT_NEAR(length(arena.state<Craft>(bots[0]).velocity_mps), 0.45 * 120, 0.01);
  const EntityId room = arena.of_type(room_type).at(0);
  for (int second = 0; second < 200 && arena.state<Room>(room).phase == Room::Phase::playing; ++second) arena.run(1);
  EXPECT_NE(arena.state<Room>(room).phase, Room::Phase::playing);
}

TEST(ArcadeRoom, AMatchEndsWithAWinnerOrADrawAndOnlyThenTakesNewSettings) {
  for (const bool trade : {false, true}) {
    HostedArcade arena({.name = "arena", .room = {.bots = 0}, .lives = 2});
    const EntityId room = arena.of_type(room_type).at(0), first = arena.seat(0, 2);
    arena.run(1);
    const EntityId newcomer = arena.seat(1, 2);
    arena.game.request_settings({.bots = 5, .bot_speed_percent = 100});
    for (int life = 0; life < 2; ++life) {
      arena.run(2.1);
      EXPECT_EQ(arena.state<Room>(room).phase, Room::Phase::playing);
      EXPECT_EQ(arena.hit(first, newcomer), Arcade::destroyed);
      EXPECT_EQ(arena.hit(first, newcomer), Arcade::harmless);
      arena.run(0.2);
      if (trade) arena.hit(newcomer, first);
    }
    arena.run(1);
    const auto result = arena.state<Room>(room);
    EXPECT_EQ(result.phase, trade ? Room::Phase::drawn : Room::Phase::won);
    EXPECT_EQ(result.winner, trade ? EntityId{} : first);
    EXPECT_EQ(result.players, 2);
    EXPECT_EQ(arena.game.scoreboard().score(0).kills, 2);
    EXPECT_EQ(arena.of_type(craft_type).size(), 2U);
    arena.run(4.7);
    EXPECT_EQ(arena.of_type(craft_type).size(), 7U);
    EXPECT_EQ(arena.state<Craft>(newcomer).lives, 2);
  }
}

}  // namespace
}  // namespace fairshot::sim
