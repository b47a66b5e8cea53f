// Entities that sleep: what they cost, what wakes them, and that nothing else can tell.
#include "fairshot/playback.hpp"
#include "netcode/large/estate.hpp"
#include "support/counting_memory.hpp"

namespace fairshot::testing {
namespace {

TEST(Sleep, NeitherSideStepsASleeperUntilItIsChanged) {
  EstateMatch match;
  auto& player = match.join({}, 0.1);
  const std::vector<EntityId> crates = match.scatter(200, 60);
  match.play(2);
  EXPECT_EQ(player.client.frame().size(), 201U);
  EXPECT_EQ(match.game.crate_steps, 200U) << "each has one step, to show that it is still";
  EXPECT_EQ(player.game.crate_steps, 0U);

  // It slows by a twentieth a tick from 10 m/s, so it has 60 steps above 0.5 m/s, and one that changes nothing.
  const Vec3d start = match.crate(crates[7]).position;
  match.world().edit_as<Crate>(crates[7])->velocity = {10, 0, 0};
  match.play(3);
  EXPECT_EQ(match.game.crate_steps, 200U + 61);
  EXPECT_NEAR(player.drawn(crates[7])->pose.position.x - start.x, 10.0 / 60 * (1 - std::pow(0.95, 60)) / 0.05, 0.002);
  player.game.crate_steps = 0;
  match.play(1);
  EXPECT_EQ(player.game.crate_steps, 0U);
}

TEST(Sleep, ItsPastIsKeptAndAnEditShowsInAViewTakenBefore) {
  EstateMatch match;
  const EntityId id = match.put({.dents = 1});
  match.play(5);
  const Tick edited = match.server.tick();
  const EntityView before = *match.world().find(id);
  match.world().edit_as<Crate>(id)->dents = 2;
  EXPECT_EQ(before.as<Crate>().dents, 2);
  match.play(0.5);
  const Tick removed = match.server.tick();
  match.world().remove(id);
  match.play(0.5);
  for (Tick tick = edited - 30; tick <= match.server.tick(); ++tick) {
    const std::span<const EntityView> then = match.server.entities_at(tick, crate_type);
    ASSERT_EQ(then.size(), tick <= removed ? 1U : 0U);
    if (then.empty()) continue;
    EXPECT_EQ(then[0].as<Crate>().dents, tick < edited ? 1 : 2);
  }
}

TEST(Sleep, TheChangesOfEachTickRebuildTheWorld) {
  EstateMatch match;
  std::vector<EntityId> crates = match.scatter(100, 400);
  match.game.on_world_step = [&](World& world) {
    EntityId& id = crates[match.random.below(crates.size())];
    if (match.random.chance(0.1)) world.edit_as<Crate>(id)->velocity.x = 1;
    if (match.random.chance(0.1)) world.remove(std::exchange(id, match.put({.position = match.somewhere(400)})));
  };
  std::map<EntityId, double> copy;
  std::size_t listed = 0;
  match.play(0.5);
  for (Tick tick = 0; tick < 300; ++tick) {
    const auto [changed, removed] = match.server.changes_at(tick);
    listed += changed.size();
    for (const EntityView& each : changed) copy[each.id] = position_of(each).x;
    std::map<EntityId, double> truth;
    const std::vector gone(removed.begin(), removed.end());
    for (const EntityView& each : match.server.entities_at(tick)) truth[each.id] = position_of(each).x;
    for (const EntityId id : gone) copy.erase(id), truth.erase(id);
    ASSERT_EQ(copy, truth) << tick;
    match.play(0.016);
  }
  EXPECT_LT(listed, 300 * 100 / 5);
}

TEST(Sleep, AGateWakesForANeighbourAndSleepsAgainBehindIt) {
  EstateMatch match;
  const EntityId gate = match.put({.position = {0, 50, 0}}, gate_type);
  const auto& player = match.join({.velocity = {0, 10, 0}}, 0.1);
  match.play(3.5);
  EXPECT_EQ(match.game.crate_steps, 1U);
  int open_ticks = 0;
  match.game.on_world_step = [&](World& /*world*/) { open_ticks += match.crate(gate).is_open ? 1 : 0; };
  match.play(1.5);
  EXPECT_TRUE(player.drawn(gate)->as<Crate>().is_open);
  match.play(1.5);
  EXPECT_NEAR(open_ticks, 16.0 / 10 * 60, 1);
  match.game.crate_steps = 0;
  match.play(1);
  EXPECT_EQ(match.game.crate_steps, 0U);
  EXPECT_FALSE(player.drawn(gate)->as<Crate>().is_open);
}

TEST(Sleep, AStepThatReadsBeyondItsReachOrHasAnEffectStaysAwake) {
  struct Restless : Estate {
    void step(TypeId /*type*/, Step& step, std::span<const StepItem> items) const override {
      for (const StepItem& item : items) {
        const int kind = item.as<Crate>().dents;
        ++steps[kind];
        if (kind == 1) step.neighbours(item, 5);
        if (kind == 2) step.find(item, {});
        if (kind == 3) step.emit(item, {});
      }
    }
    mutable std::array<Tick, 4> steps{};
  };
  EstateMatch<Restless> match;
  for (int kind = 0; kind < 4; ++kind) match.put({.dents = kind});
  match.play(1);
  const Tick all = match.server.tick();
  EXPECT_EQ(match.game.steps, (std::array<Tick, 4>{1, all, all, all}));
}

TEST(Sleep, AClientKeepsTheBaselinesOfWhatHasJustFallenAsleep) {
  // A client keeps few poses of a type that no step reads, so it falls asleep well within a round trip.
  struct Scenery : Estate {
    Scenery() { described.types[crate_type].interaction = Interaction::none; }
  };
  EstateMatch<Scenery> match;
  std::string log;
  auto& player = match.join({}, 0.3, {.hooks = {.log = [&](std::string_view line) { log += line; }}});
  const EntityId crate = match.put({.position = {10, 0, 0}});
  match.play(1);
  for (int dents = 1; dents <= 12; ++dents) {
    match.world().edit_as<Crate>(crate)->dents = dents;
    match.play(0.3 + 0.03 * dents);
    EXPECT_EQ(player.drawn(crate)->as<Crate>().dents, dents);
  }
  EXPECT_EQ(log.find("decoded"), std::string::npos) << log;
}

TEST(Sleep, WhatArrivesAsTheClockGoesBackIsDrawnInItsPlace) {
  struct Prompt : Estate {
    Prompt() { described.types[crate_type].view_delay_ms = 0; }
  };
  EstateMatch<Prompt> match;
  auto& player = match.join({}, 0.1);
  match.play(1);
  std::vector<EntityId> crates;
  player.clock_origin_s += 3;
  while (player.client.statistics().resyncs == 0 && crates.size() < 1000) {
    crates.push_back(match.put({.position = match.somewhere(60)}));
    match.play(0.016);
  }
  ASSERT_EQ(player.client.statistics().resyncs, 1U);
  match.play(1);
  for (const EntityId id : crates) {
    ASSERT_NE(player.drawn(id), nullptr);
    EXPECT_LT(length(player.drawn(id)->pose.position - match.crate(id).position), 0.002);
  }
}

class EachPolicyOfSleep : public ::testing::TestWithParam<Policy> {};

TEST_P(EachPolicyOfSleep, WhatLeavesALongRestIsDrawnWithoutAGapAndHitWhereItIsDrawn) {
  EstateMatch match({.settings = {.policy = GetParam()}});
  // Enough targets for the broad phase, none of them in the line of fire.
  for (int i = 0; i < 200; ++i) match.put({.position = {-5.0 - i % 20 * 4, i * 0.4, 0}});
  auto& player = match.join({}, 0.2);
  player.down.loss = player.up.loss = 0.2;
  const EntityId crate = match.put({.position = {30, 0, 0}}), pawn = match.place({.position = {0, -30, 0}});
  match.play(6);
  int frame = 0, shots = 0;
  player.before_frame = [&] {
    for (const EntityId id : {crate, pawn}) {
      ASSERT_NE(player.drawn(id), nullptr) << frame;
      EXPECT_FALSE(player.drawn(id)->teleported);
      EXPECT_LT(length(player.drawn(id)->pose.position - player.drawn(id)->previous_pose.position), 0.6);
    }
    // Near its edge, so that a view which was rebuilt wrongly would miss.
    const Vec3d target = player.drawn(frame % 2 == 0 ? crate : pawn)->pose.position;
    player.aim_at(target + (frame % 2 == 0 ? Vec3d{0, 0, 0.98} : Vec3d{0.8, 0, 0}));
    player.input.weapon = beam, player.input.fire = ++frame <= 90 ? 1 : 0;
    shots += player.input.fire;
  };
  match.play(0.3);
  match.world().edit_as<Crate>(crate)->velocity = {0, 6, 0};
  match.world().edit_as<Pawn>(pawn)->velocity = {3, 0, 0};
  match.play(2.5);
  EXPECT_EQ(player.count(Verdict::predicted), shots);
  EXPECT_GE(player.count(Verdict::confirmed), GetParam() == Policy::reconstruct ? shots : shots * 3 / 4);
  EXPECT_EQ(player.drawn(crate)->as<Crate>().dents, match.crate(crate).dents);
}
INSTANTIATE_TEST_SUITE_P(Sleep, EachPolicyOfSleep, ::testing::Values(Policy::reconstruct, Policy::rewind));

TEST(Sleep, APlaybackShowsWhatCameToRestLongBeforeIt) {
  struct Filmed : Estate {
    Filmed() { described.playback_s = 1, described.channels = {{.name = "kill-cam", .max_bytes = 1 << 16}}; }
    bool hides_entities() const override { return true; }
    bool visible(const World& /*world*/, ClientId viewer, const EntityView& entity) override {
      return viewer == 0 || entity.id != hidden;
    }
  };
  EstateMatch<Filmed> match;
  const auto &viewer = match.join({}, 0.05), &receiver = match.join({.position = {20, 0, 0}}, 0.05);
  const EntityId crate = match.put({.position = {5, 6, 0}}), secret = match.put({.position = {7, 8, 0}});
  match.play(6);
  match.game.hidden = secret;
  match.play(0.5);
  ASSERT_TRUE(match.world().send_playback(receiver.id, 0, {.viewer = viewer.id, .before_s = 1, .after_s = 0}));
  match.play(0.5);
  const Result<Playback> playback = Playback::create(receiver.game, receiver.client, receiver.received.at(0).at(0));
  ASSERT_TRUE(playback) << playback.error();
  const auto shown_at = [&](Tick tick) {
    std::set<EntityId> ids;
    for (const EntityView& each : playback->tick_entities(tick)) ids.insert(each.id);
    return ids;
  };
  EXPECT_EQ(shown_at(playback->first_tick()), (std::set{viewer.pawn, receiver.pawn, crate, secret}));
  EXPECT_EQ(shown_at(playback->last_tick()), (std::set{viewer.pawn, receiver.pawn, crate}));
}

TEST(Sleep, ASleeperTakesLittleMemoryAndOneThatWakesTakesWhatAnotherLeft) {
  CountingMemory memory;
  EstateMatch match({.hooks = {&memory}});
  match.join({}, 0.05);
  const std::vector<EntityId> crates = match.scatter(1000, 2000);
  match.play(0.2);
  const std::size_t first_bytes = memory.bytes_held;
  match.scatter(1000, 2000);
  match.play(0.2);
  EXPECT_LT((memory.bytes_held - first_bytes) / 1000, 3000U) << "an entity that is awake takes over 30,000";

  const auto bytes_after_shoving = [&](std::size_t first) {
    for (const EntityId id : std::span(crates).subspan(first, 50)) match.world().edit_as<Crate>(id)->velocity.x = 0.6F;
    match.play(4.6);
    return memory.bytes_held;
  };
  const std::size_t shoved_bytes = bytes_after_shoving(0);
  EXPECT_LT(bytes_after_shoving(50), shoved_bytes + 50 * 1000);
}

}  // namespace
}  // namespace fairshot::testing
