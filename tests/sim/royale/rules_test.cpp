#include <gtest/gtest.h>

#include <set>

#include "royale/royale.hpp"
#include "sim/games/hosted.hpp"
#include "sim/games/stepping.hpp"

namespace fairshot::sim {
namespace {

using HostedRoyale = testing::Hosted<Royale, RoyaleConfig>;

RoyaleConfig on_the_islet(int items = 0) { return {.soldiers = {.map = "islet"}, .items = items}; }

TEST(RoyaleWalls, AnswerAsEveryWallInTurnDoes) {
  const Royale game(on_the_islet());
  const Walls& walls = game.map().walls;
  Random random({7});
  int blocked = 0, pushed = 0;
  for (int trial = 0; trial < 450; ++trial) {
    const Wall& near = walls.all()[random.below(walls.all().size())];
    const double reach_m = std::array{3.0, 40.0, 3000.0}[trial % 3];
    const auto any_way = [&] { return Vec3d{random.uniform(-reach_m, reach_m), random.uniform(-reach_m, reach_m), 0}; };
    const Vec3d from = near.centre() + any_way(), place = near.low + any_way() / reach_m;
    Vec3d to = near.centre() + any_way() + Vec3d{0, 0, random.uniform(-1, 2)};
    if (trial % 5 == 0) to.x = from.x;
    double share = 1;
    Vec3d clear = place;
    for (const Wall& wall : walls.all()) {
      share = std::min(share, wall.cast(from, to));
      clear = wall.pushed_out(clear, 0.7);
    }
    ASSERT_EQ(walls.cast(from, to), static_cast<float>(share)) << trial;
    ASSERT_EQ(walls.pushed_out(place, 0.7), clear) << trial;
    blocked += share < 1 ? 1 : 0;
    pushed += clear != place ? 1 : 0;
  }
  EXPECT_GT(std::min(blocked, pushed), 100);
}

TEST(RoyaleZone, ClosesOnATownWithEachCircleInsideTheOneBefore) {
  const auto& map = Catalogue::with()->named<RoyaleMap>("island");
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const ZonePlan plan(map, seed, 1);
    for (std::size_t phase = 0; phase < map.zone_phases.size(); ++phase) {
      const Zone zone = plan.begin(phase, {0, 0.1F});
      EXPECT_LE(length(zone.to_centre - zone.from_centre) + zone.to_radius_m, zone.from_radius_m);
      EXPECT_NEAR(zone.at((zone.closes_at + zone.closed_at) / 2).radius_m, (zone.from_radius_m + zone.to_radius_m) / 2,
                  1);
    }
    EXPECT_EQ(std::ranges::count(map.towns, plan.last_circle().centre, &Circle::centre), 1);
  }
}

TEST(RoyaleZone, HurtsThoseOutsideItAndBringsThemBackInside) {
  RoyaleConfig config = on_the_islet();
  config.start = RoyaleStart::crowd;
  HostedRoyale hosted(config);
  const EntityId inside = hosted.seat(0, 2), outside = hosted.seat(1, 2);
  hosted.world().edit_as<Survivor>(outside)->position = {590, 590, 0};
  hosted.run(5);
  EXPECT_EQ(hosted.state<Survivor>(inside).hit_points, 100);
  EXPECT_EQ(hosted.state<Survivor>(outside).hit_points, 100 - 5 * 8);
  hosted.run(11);
  EXPECT_EQ(hosted.game.scoreboard().score(1).deaths, 1);
  const auto zone = hosted.state<Zone>(hosted.of_type(royale_type::zone).at(0));
  EXPECT_LT(length(hosted.state<Survivor>(outside).position - zone.to_centre), 61);
}

TEST(RoyaleDrop, SharesPlayersOutEvenlyAmongAsFewTownsAsHoldThem) {
  HostedRoyale hosted(on_the_islet());
  std::vector<Vec3d> places;
  places.reserve(18);
  for (int index = 0; index < 18; ++index) places.push_back(hosted.state<Survivor>(hosted.seat(index, 18)).position);
  std::multiset<std::ptrdiff_t> counts;
  for (const Circle& town : hosted.game.item_rules().map.towns) {
    counts.insert(std::ranges::count_if(places, [&](Vec3d place) { return town.contains(place); }));
  }
  EXPECT_EQ(counts, (std::multiset<std::ptrdiff_t>{0, 6, 6, 6}));
}

TEST(RoyaleItems, GoToOneSurvivorAndComeBack) {
  HostedRoyale hosted(on_the_islet());
  Loot loot(hosted.game.item_rules());
  loot.scatter(hosted.world(), 1);
  const EntityId box = hosted.of_type(royale_type::item).at(0);
  hosted.world().edit_as<Item>(box)->kind = ItemKind::ammunition;
  const Vec3d place = hosted.state<Item>(box).position;
  const std::array ids = {hosted.seat(0, 3, 0, 0, place + Vec3d{2, 0, 0}), hosted.seat(1, 3, 0, 0, place),
                          hosted.seat(2, 3, 0, 0, place)};
  for (const EntityId id : ids) loot.pick_up(hosted.world(), *hosted.world().find(id));
  for (const EntityId id : ids) EXPECT_EQ(hosted.state<Survivor>(id).magazines, id == ids[1] ? 2 + 4 : 2);
  for (const bool is_back : {false, true}) {
    hosted.run(15.1);
    loot.restock(hosted.world());
    EXPECT_EQ(hosted.state<Item>(box).in_stock, is_back);
  }
}

TEST(RoyaleItems, ArmourTakesHalfOfEachHitWhileItLasts) {
  HostedRoyale hosted(on_the_islet());
  const EntityId shooter = hosted.seat(0, 2), victim = hosted.seat(1, 2);
  hosted.world().edit_as<Survivor>(victim)->armour_points = 30;
  hosted.run(0.1);
  // The carbine takes 50 at the head.
  for (const int left : {100 - 25, 75 - 45}) {
    hosted.hit(shooter, victim, {}, soldier_head);
    EXPECT_EQ(hosted.state<Survivor>(victim).hit_points, left);
  }
}

TEST(RoyaleSurvivor, FiresOnlyWhatItCarriesAndNotWhileItPicksUp) {
  const Royale game(on_the_islet());
  testing::Stepper stepper(game);
  Survivor survivor{{}, 1};
  SurvivorInput input{{.trigger = true}, 1};
  stepper.run(survivor, &input);
  input.pick_up = 0;
  stepper.run(survivor, &input, 22);
  EXPECT_TRUE(stepper.shots.empty());
  stepper.run(survivor, &input, 1200);
  EXPECT_EQ(stepper.shots.size(), 2 * 30U);
}

}  // namespace
}  // namespace fairshot::sim
