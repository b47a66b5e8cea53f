// What a client is told of the world, in what order, and how it shows a change of controller.
#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

class EachPolicy : public ::testing::TestWithParam<Policy> {};
INSTANTIATE_TEST_SUITE_P(Of, EachPolicy,
                         ::testing::Values(Policy::none, Policy::rewind, Policy::extrapolate, Policy::reconstruct));

TEST_P(EachPolicy, DrawsAnEntityThroughAHandoverWithoutAJump) {
  RangeMatch match({.settings = {.policy = GetParam()}});
  for (int i = 0; i < 3; ++i) match.join({.position = {0, 0, 20.0 * (i + 1)}}, 0.2).frame_s = 0.01;
  const Pawn moving{.velocity = {10, 0, 0}};
  const EntityId car = match.server.world().spawn(0, &moving, 0);
  match.play(3);
  int frames = 0;
  for (RangePlayer& player : match.players) {
    player.after_frame = [&] {
      const Drawn* drawn = player.drawn(car);
      ASSERT_NE(drawn, nullptr);
      EXPECT_FALSE(drawn->teleported);
      // It moves 0.1 m in a frame.
      EXPECT_NEAR(drawn->pose.position.x - drawn->previous_pose.position.x, 0.1, 0.06) << player.id;
      ++frames;
    };
  }
  for (const ClientId owner : {ClientId{1}, no_client, ClientId{0}}) {
    match.server.world().set_owner(car, owner);
    match.play(1.5);
    for (const RangePlayer& player : match.players) EXPECT_EQ(player.drawn(car)->owner, owner);
  }
  EXPECT_GT(frames, 1200);
  // There and back before the delayed views have caught up.
  for (RangePlayer& player : match.players) player.after_frame = [&] { ASSERT_NE(player.drawn(car), nullptr); };
  for (int i = 0; i < 10; ++i) {
    match.server.world().set_owner(car, static_cast<ClientId>((i + 1) % 2));
    match.play(i % 2 == 0 ? 0.02 * (i + 2) : 1);
  }
}

TEST_P(EachPolicy, DrawsAnEntityBeforeAnEventOrAMessageNamesIt) {
  for (const double loss : {0.0, 0.5}) {
    RangeMatch match({.settings = {.policy = GetParam(), .snapshot_bytes = 200}});
    RangePlayer& player = match.join({}, 0.1);
    player.frame_s = 1.0 / 144;
    match.play(2);
    player.down.loss = loss;
    player.after_frame = [&] {
      for (const EffectEvent& event : player.client.effects())
        EXPECT_NE(player.drawn(event.key.entity ? event.key.entity : event.effect.other), nullptr);
      for (const Bytes message : player.client.messages()) {
        EntityId id;
        std::memcpy(&id, message.data(), sizeof id);
        EXPECT_NE(player.drawn(id), nullptr);
      }
    };
    // More at once than a snapshot holds.
    constexpr int bursts = 5, burst_size = 20;
    for (int i = 0; i < bursts * burst_size; ++i) {
      const EntityId id = match.place({.position = {10.0 * i, 20, 0}});
      match.server.world().emit(i % 2 == 0 ? id : EntityId{}, {.other = id, .value = i});
      match.server.send_message(player.id, std::as_bytes(std::span(&id, 1)));
      if (i % burst_size == burst_size - 1) match.play(0.307);
    }
    match.play(3);
    EXPECT_EQ(player.messages.size(), bursts * burst_size);
    ASSERT_EQ(player.effects.size(), bursts * burst_size);
    EXPECT_TRUE(std::ranges::is_sorted(player.effects, {}, [](const EffectEvent& each) { return each.effect.value; }));
  }
}

TEST(Hiding, KeepsBackTheEffectsOfARemovedEntityOnlyIfItWasHidden) {
  for (const bool hide : {false, true}) {
    for (const double age_s : {0.0, 1.0}) {
      RangeMatch match;
      RangePlayer& player = match.join({});
      match.play(1);
      World& world = match.server.world();
      const EntityId spy = match.place({});
      match.game.hidden = hide ? spy : EntityId{};
      match.play(age_s);
      world.emit(spy, {.code = 1});
      world.remove(spy);
      world.emit(spy, {.code = 2});
      match.play(0.5);
      world.emit(spy, {.code = 3});
      world.emit(player.pawn, {.code = 4, .other = spy});
      match.play(0.5);
      ASSERT_EQ(player.effects.size(), hide ? 1 : 4);
      EXPECT_EQ(player.effects.back().effect.other, hide ? EntityId{} : spy);
    }
  }
}

TEST(Effects, AreNotPlayedLateToAClientThatWasLoadingOrPaused) {
  for (const double played_s : {0.0, 1.0}) {
    RangeMatch match;
    match.step_s = 0.004;
    RangePlayer& player = match.join({}, 0.1);
    match.play(played_s);
    player.next_frame_s = match.now_s + 45;
    player.down.loss = 1;
    match.game.on_world_step = [](World& world) {
      for (int i = 0; i < 5; ++i) world.emit({}, {});
    };
    match.play(45);
    EXPECT_TRUE(match.server.send_message(player.id, Packet(100)));
    const Tick back = match.server.tick();
    player.down.loss = 0;
    match.play(5);
    EXPECT_EQ(player.messages.size(), 1);
    ASSERT_GT(player.effects.size(), 1000);
    EXPECT_GE(player.effects.front().key.tick, back);
  }
}

/// Has the server write its tick into the entities, and gives the mean and greatest age of what a client draws of each.
struct NewsAges {
  NewsAges(RangeMatch& match, RangePlayer& player, std::vector<EntityId> watched,
           const std::function<void(World&)>& more = {})
      : mean_ticks(watched.size()), worst_ticks(watched.size()) {
    match.game.on_world_step = [&](World& world) {
      for (const EntityId id : watched)
        world.edit_as<Pawn>(id)->health = static_cast<std::int32_t>(world.moment().tick);
      if (more) more(world);
    };
    match.play(3);
    constexpr int samples = 200;
    for (int sample = 0; sample < samples; ++sample, match.play(0.02)) {
      for (std::size_t i = 0; i < watched.size(); ++i) {
        const Tick age = match.server.tick() - player.drawn(watched[i])->as<Pawn>().health;
        mean_ticks[i] += static_cast<double>(age) / samples;
        worst_ticks[i] = std::max(worst_ticks[i], age);
      }
    }
    match.game.on_world_step = nullptr;
  }
  std::vector<double> mean_ticks;
  std::vector<Tick> worst_ticks;
};

TEST(Priority, NeitherCorrectionsNorSpawnsStarveUpdates) {
  for (const bool spawns : {false, true}) {
    RangeMatch match;
    match.step_s = 0.004;
    RangePlayer& player = match.join({}, 0.1);
    const Pawn unit;
    for (int i = 0; i < 30 && !spawns; ++i) match.server.world().spawn(0, &unit, player.id);
    std::deque<EntityId> debris;
    const NewsAges ages(match, player, {match.place({.position = {20, 0, 0}})}, [&](World& world) {
      if (world.moment().tick % 6 == 0) ++world.edit_as<Pawn>(player.pawn)->health;
      for (int i = 0; i < 20 && spawns; ++i) debris.push_back(match.place({.position = {-900, 1.0 * i, 0}}));
      for (; debris.size() > 100; debris.pop_front()) world.remove(debris.front());
    });
    EXPECT_LE(ages.worst_ticks[0], 12) << spawns;
    EXPECT_GE(player.drawn(player.pawn)->as<Pawn>().health, match.truth(player.pawn).health - 2) << spawns;
  }
}

TEST(Priority, ACrowdDelaysNeitherAHandoverNorTheRepeatOfALostSpawn) {
  RangeMatch match;
  match.step_s = 0.004;
  RangePlayer& player = match.join({}, 0.05);
  const Pawn far_off{.position = {5000, 0, 0}};
  const EntityId car = match.server.world().spawn(0, &far_off, player.id);
  for (int i = 0; i < 600; ++i) match.place({.position = {0, 10.0 + i, 0}, .push = 9, .turret_radps = 1});
  match.play(4);
  match.server.world().set_owner(car, no_client);
  const EntityId spawned = match.place(far_off);
  player.down.drop_next = 1;
  match.play(0.25);
  EXPECT_EQ(player.drawn(car)->owner, no_client);
  EXPECT_NE(player.drawn(spawned), nullptr);
}

TEST(Priority, FollowsTheViewpointForEntitiesWithoutAHullToo) {
  for (const int way : {0, 1, 2}) {
    RangeMatch match;
    match.game.described.types[0].hull.clear();
    match.game.described.types[0].articulated_radius_m = 0;
    match.server = *Server::create(match.game, {.settings = {.snapshot_bytes = 200}});
    match.step_s = 0.004;
    RangePlayer& player = match.join({});
    player.game.described = match.game.described;
    for (int i = 0; i < 200; ++i) match.place({.position = {0, 5000.0 + i, 0}, .push = 9, .turret_radps = 1});
    const EntityId by_pawn = match.place({.position = {10, 0, 0}}), by_camera = match.place({.position = {3010, 0, 0}});
    const Pose camera{.position = {3000, 0, 0}};
    if (way == 1) match.server.world().set_viewpoint(player.id, {.pose = camera});
    if (way == 2) match.server.world().set_viewpoint(player.id, {match.place({.position = camera.position})});
    const NewsAges ages(match, player, {by_pawn, by_camera});
    EXPECT_LT(2 * ages.mean_ticks[way == 0 ? 0 : 1], ages.mean_ticks[way == 0 ? 1 : 0]) << way;
  }
}

TEST(Clamps, CountAHitThatIsRefusedWhereTheVictimJumpedFrom) {
  for (const bool teleports : {false, true}) {
    for (const double jump_m : {8.0, 12.0, 500.0}) {
      RangeMatch match;
      RangePlayer& shooter = match.join({}, 0.2);
      const EntityId victim = match.place({.position = {30, 0, 0}});
      match.play(2);
      match.server.world().edit_as<Pawn>(victim)->position.y += jump_m;
      if (teleports) match.server.world().teleport(victim);
      shooter.input = {.weapon = beam, .fire = 1};
      match.play(1);
      EXPECT_EQ(shooter.count(Verdict::cancelled), 1);
      ASSERT_EQ(match.clamps.size(), 1) << jump_m;
      EXPECT_EQ(match.clamps[0].target, victim);
      EXPECT_EQ(match.clamps[0].cause, teleports ? Clamp::Cause::dead : Clamp::Cause::distance);
    }
  }
}

}  // namespace
}  // namespace fairshot::testing
