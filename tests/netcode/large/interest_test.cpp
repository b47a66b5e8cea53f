// What each client is sent of a large world, and in which order.
#include "netcode/large/estate.hpp"

namespace fairshot::testing {
namespace {

/// The client draws all that is within its relevance as it truly is, and nothing a fifth beyond. The world must be
/// still.
template <typename Match, typename Player>
void expect_surroundings(Match& match, const Player& player) {
  const Vec3d eye = match.truth(player.pawn).position;
  std::map<EntityId, const Drawn*> drawn;
  for (const Drawn& each : player.client.frame()) drawn[each.id] = &each;
  EXPECT_TRUE(std::ranges::is_sorted(player.client.frame(), {}, [](const Drawn& each) { return each.id.slot; }));
  EXPECT_TRUE(
      std::ranges::equal(player.client.frame(), player.client.tick_entities(), {}, &Drawn::id, &EntityView::id));
  for (const EntityView& entity : match.world().entities()) {
    const double share = length(position_of(entity) - eye) / match.game.described.types[entity.type].relevance_m;
    const auto found = drawn.extract(entity.id);
    if (found.empty()) {
      EXPECT_GT(share, 1) << "slot " << entity.id.slot;
      continue;
    }
    EXPECT_LT(share, 1.2);
    EXPECT_LT(length(found.mapped()->pose.position - position_of(entity)), 0.002);
    EXPECT_FALSE(found.mapped()->teleported);
    if (entity.type != pawn_type) {
      EXPECT_EQ(found.mapped()->as<Crate>().dents, entity.as<Crate>().dents);
    }
  }
  EXPECT_EQ(drawn.size(), 0U) << "removed entities are still drawn";
}

class AnyChanges : public ::testing::TestWithParam<int> {};

TEST_P(AnyChanges, LeaveEachClientWithItsSurroundings) {
  const int seed = GetParam();
  EstateMatch match({.settings = {.policy = seed % 2 == 0 ? Policy::reconstruct : Policy::rewind,
                                  .snapshot_hz = seed % 3 == 0 ? 20 : 30}});
  Random& random = match.random = Random({static_cast<std::uint64_t>(seed)});
  std::vector<EntityId> crates = match.scatter(400, 400);
  for (int i = 0; i < 3; ++i) {
    auto& player = match.join({.position = match.somewhere(300)}, 0.15);
    player.up.loss = player.down.loss = 0.15 * i;
    player.down.jitter_s = 0.02;
  }
  match.game.on_world_step = [&](World& world) {
    EntityId& id = crates[random.below(crates.size())];
    auto& player = match.players[random.below(3)];
    const std::uint32_t choice = random.below(100);
    if (choice < 20) ++world.edit_as<Crate>(id)->dents;
    if (choice / 10 == 2) world.edit_as<Crate>(id)->velocity = Vec3f(match.somewhere(200));
    if (choice / 10 == 3) world.respawn(id, Crate{.position = match.somewhere(400)});
    if (choice / 10 == 4) world.remove(std::exchange(id, match.put({.position = match.somewhere(400)})));
    if (choice / 5 == 10) world.edit_as<Pawn>(player.pawn)->velocity = Vec3f(match.somewhere(60));
    if (choice == 60) match.move(player.pawn, match.somewhere(400));
    // Longer than any window of acknowledgements.
    if (choice == 61 && random.chance(0.3)) player.down.drop_next = 100;
  };
  for (int spell = 0; spell < 2; ++spell) {
    match.play(5);
    const auto changes = std::exchange(match.game.on_world_step, {});
    for (auto& player : match.players) {
      match.world().edit_as<Pawn>(player.pawn)->velocity = {};
      player.down.drop_next = 0;
    }
    match.play(4);
    for (const auto& player : match.players) expect_surroundings(match, player);
    match.game.on_world_step = changes;
  }
}
INSTANTIATE_TEST_SUITE_P(Interest, AnyChanges, ::testing::Range(0, 4));

TEST(Interest, AClientThatMissesMoreChangesThanAreLoggedStillCatchesUp) {
  EstateMatch match;
  const std::vector<EntityId> crates = match.scatter(1500, 600);
  const auto& player = match.join({}, 0.05);
  match.play(1);
  for (const EntityId id : crates) match.world().respawn(id, Crate{.position = match.somewhere(600)});
  match.play(1.5);
  expect_surroundings(match, player);
}

TEST(Interest, AnEntityOnTheBorderDoesNotComeAndGo) {
  EstateMatch match;
  auto& player = match.join({}, 0.05);
  const EntityId crate = match.put({.position = {0, crate_relevance_m, 0}});
  match.play(0.5);
  int missing = 0;
  player.after_frame = [&] { missing += player.drawn(crate) == nullptr ? 1 : 0; };
  for (int turn = 0; turn < 8; ++turn) {
    match.world().edit_as<Pawn>(player.pawn)->velocity.y = turn % 2 == 0 ? -16 : 16;
    match.play(0.5);
  }
  EXPECT_EQ(missing, 0);
}

TEST(Interest, TwoPlayersMeetAtOnceAmongThousandsOfIdleEntitiesWithDefaultSettings) {
  EstateMatch<ShootingRange> match;
  for (int i = 0; i < 3000; ++i) match.place({.position = {-2000.0 - i % 64 * 5, 2000 + i * 0.08, 0}});
  auto &me = match.join({}, 0.1), &foe = match.join({.position = {40, 0, 0}}, 0.1);
  match.play(0.4);
  ASSERT_NE(me.drawn(me.pawn), nullptr);
  ASSERT_NE(me.drawn(foe.pawn), nullptr);
  int frame = 0;
  me.before_frame = [&] {
    foe.input.push = ++frame % 40 < 20 ? 10 : -10;
    me.aim_at(me.drawn(foe.pawn)->pose.position);
    me.input.fire = frame % 5 == 0 && frame <= 60 ? 1 : 0;
  };
  match.play(1.5);
  EXPECT_LT(me.client.frame().size(), 3000U) << "the rest of the world is still on its way";
  EXPECT_EQ(me.count(Verdict::predicted), 12);
  EXPECT_EQ(me.count(Verdict::confirmed), 12);
}

TEST(Interest, EffectsDoNotWaitForABacklogOfDistantEntities) {
  struct Unbounded : Estate {
    Unbounded() { described.types[crate_type].relevance_m = 0; }
  };
  EstateMatch<Unbounded> match;
  for (int i = 0; i < 2000; ++i) match.put({.position = {5000.0 + i, 0, 0}});
  const auto& player = match.join({}, 0.1);
  match.play(0.5);
  // The client never draws the source of the first, and the second stays behind it.
  const EntityId spent = match.place({.position = {9, 0, 0}});
  match.world().emit(spent, {.code = 1});
  match.world().remove(spent);
  match.world().emit(player.pawn, {.code = 2});
  match.play(0.3);
  EXPECT_LT(player.client.frame().size(), 1000U) << "the rest of the world is still on its way";
  EXPECT_EQ(player.effects.size(), 2U);
}

TEST(Interest, AJoinerHasItselfInItsFirstSnapshotAndThenTheNearestFirst) {
  EstateMatch match;
  match.scatter(1200, 100);
  match.play(0.1);
  auto& player = match.join({}, 0.06);
  while (player.client.status() != Client::Status::playing) match.play(0.001);
  EXPECT_NE(player.drawn(player.pawn), nullptr);
  match.play(0.5 - (match.now_s - 0.1));
  int near = 0;
  for (const EntityView& entity : match.world().entities_near(crate_type, {}, 40))
    near += player.drawn(entity.id) != nullptr ? 1 : 1000;
  EXPECT_GT(near, 120);
  EXPECT_LT(near, 1000) << "some are missing";
  EXPECT_LT(player.client.frame().size(), 900U);
  match.play(4);
  expect_surroundings(match, player);
}

TEST(Interest, WhatIsAtRestFarAwayArrivesEvenWhenTheLinkIsFull) {
  EstateMatch<ShootingRange> match({.settings = {.snapshot_bytes = 200}});
  const auto& player = match.join({}, 0.05);
  std::vector<EntityId> movers;
  movers.reserve(60);
  for (int i = 0; i < 60; ++i) movers.push_back(match.place({.position = {10.0 + i, 0, 0}}));
  match.game.on_world_step = [&](World& world) {
    for (const EntityId id : movers) world.edit_as<Pawn>(id)->push = static_cast<float>(match.random.uniform(-9, 9));
  };
  for (int i = 0; i < 30; ++i) match.place({.position = {5000.0 + i, 0, 0}});
  match.play(3);
  EXPECT_EQ(player.client.frame().size(), 91U);
}

TEST(Interest, EntitiesThatDoNotChangeTakeNoBytes) {
  const auto bytes_in_two_seconds = [](int count) {
    EstateMatch match;
    const auto& player = match.join({}, 0.1);
    match.scatter(count, 50);
    for (int i = 0; i < count; ++i) match.place({.position = match.somewhere(200)});
    match.play(1.5);
    EXPECT_EQ(player.client.frame().size(), 1 + 2 * count);
    const std::uint64_t before = match.server.statistics(player.id).bytes_sent;
    match.play(2);
    EXPECT_EQ(player.client.frame().size(), 1 + 2 * count);
    return match.server.statistics(player.id).bytes_sent - before;
  };
  EXPECT_EQ(bytes_in_two_seconds(100), bytes_in_two_seconds(0));
}

TEST(Interest, ASpectatorIsSentWhatIsNearItsViewpointAndNothingWithoutOne) {
  EstateMatch match;
  const EntityId here = match.put({}), there = match.put({.position = {3000, 0, 0}});
  auto& spectator = match.join({}, 0.05);
  match.world().remove(spectator.pawn);
  match.play(0.5);
  EXPECT_EQ(spectator.client.frame().size(), 0U);
  for (const EntityId watched : {there, here}) {
    match.world().set_viewpoint(spectator.id, {.entity = watched});
    match.play(0.5);
    ASSERT_EQ(spectator.client.frame().size(), 1U);
    EXPECT_EQ(spectator.client.frame()[0].id, watched);
    EXPECT_EQ(match.server.viewpoint(spectator.id).entity, watched);
  }
}

TEST(Interest, APlayersOwnEntitiesAreRelevantAtAnyDistance) {
  EstateMatch match;
  const auto& player = match.join({}, 0.05);
  const EntityId crate = match.put({.position = {3000, 0, 0}});
  for (const bool is_own : {false, true, false}) {
    match.world().set_owner(crate, is_own ? player.id : no_client);
    match.play(0.6);
    EXPECT_EQ(player.drawn(crate) != nullptr, is_own);
  }
}

TEST(Interest, WhatAPlayerHasLeftBehindDoesNotSpoilTheIdsOfItsNextSpawns) {
  struct Minefield : Estate {
    Minefield() { described.types[crate_type].spawned_by_steps = true; }
    void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
      if (type != pawn_type) return;
      for (const StepItem& item : items) {
        const Crate mine{.position = item.as<Pawn>().position};
        const auto* input = item.input_as<PawnInput>();
        if (input != nullptr && input->fire > 0) step.spawn(item, crate_type, &mine);
      }
    }
  };
  EstateMatch<Minefield> match;
  auto& player = match.join({}, 0.05);
  std::set<EntityId> drawn, laid;
  player.after_frame = [&] {
    for (const Drawn& each : player.client.frame()) {
      if (each.type == crate_type) drawn.insert(each.id);
    }
  };
  for (const double x : {0, 1000}) {
    match.move(player.pawn, {x, 0, 0});
    match.play(3);
    for (int i = 0; i < 12; ++i) {
      player.input.fire = 1;
      match.play(0.21);
    }
    for (const EntityView& mine : match.world().entities_of(crate_type)) laid.insert(mine.id);
    for (const EntityId mine : laid) match.world().set_owner(mine, no_client);
  }
  EXPECT_EQ(laid.size(), 24U);
  EXPECT_EQ(drawn, laid);
}

TEST(Interest, ARiderBringsItsParentIntoRange) {
  struct FarSighted : Estate {
    FarSighted() { described.types[gate_type].relevance_m = 1000; }
  };
  EstateMatch<FarSighted> match;
  const auto& player = match.join({}, 0.05);
  const EntityId parent = match.put({.position = {500, 0, 0}});
  const EntityId rider = match.put({.local_position = {0, 0, 2}, .parent = parent}, gate_type);
  match.play(3);
  ASSERT_NE(player.drawn(rider), nullptr);
  EXPECT_LT(length(player.drawn(rider)->pose.position - Vec3d{500, 0, 2}), 0.01);
  match.world().remove(rider);
  match.play(0.5);
  EXPECT_EQ(player.drawn(parent), nullptr);
}

TEST(Interest, EffectsAndAnnouncedRoundsReachOnlyThoseNearThem) {
  EstateMatch match;
  auto& shooter = match.join({}, 0.05);
  // A shell flies 400 m.
  const auto &beside = match.join({.position = {0, 300, 0}}, 0.05),
             &ahead = match.join({.position = {700, 5, 0}}, 0.05),
             &behind = match.join({.position = {-700, 0, 0}}, 0.05);
  match.play(0.5);
  shooter.input.weapon = shell, shooter.input.fire = 1;
  match.world().emit({}, {.code = 99});
  match.play(0.5);
  EXPECT_EQ(beside.rounds_seen, 1U);
  EXPECT_EQ(beside.effects.size(), 2U);
  EXPECT_EQ(ahead.rounds_seen, 1U);
  EXPECT_EQ(ahead.effects.size(), 1U);
  EXPECT_EQ(behind.rounds_seen, 0U);
  EXPECT_EQ(behind.effects.size(), 1U) << "one with no source goes to everyone";
}

TEST(Interest, TheGameIsAskedInBatchesAndOnlyAboutWhatIsInRange) {
  struct Secretive : Estate {
    bool hides_entities() const override { return true; }
    void select_visible(const World& /*world*/, ClientId /*viewer*/, std::span<const EntityView> entities,
                        std::span<bool> shown) override {
      longest = std::max(longest, entities.size());
      for (std::size_t i = 0; i < entities.size(); ++i) {
        furthest_m = std::max(furthest_m, length(position_of(entities[i])));
        shown[i] = position_of(entities[i]).x * side > 0;
      }
    }
    double side = 1, furthest_m = 0;
    std::size_t longest = 0;
  };
  EstateMatch<Secretive> match;
  const auto& player = match.join({}, 0.05);
  match.scatter(1000, 500);
  for (const double side : {1, -1}) {
    match.game.side = side;
    match.play(3);
    for (const EntityView& crate : match.world().entities_near(crate_type, {}, crate_relevance_m))
      EXPECT_EQ(player.drawn(crate.id) != nullptr, position_of(crate).x * side > 0);
  }
  EXPECT_GT(match.game.longest, 20U);
  EXPECT_LT(match.game.furthest_m, 1.2 * crate_relevance_m);
}

}  // namespace
}  // namespace fairshot::testing
