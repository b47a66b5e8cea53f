// Pauses and changes of time scale.
#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

void add_one_channel(Description& game) { game.channels = {{.name = "all", .max_bytes = 50'000}}; }

using ScaledMatch = BasicRangeMatch<AmendedRange<add_one_channel>>;

/// It weaves, and fires at a target with every input.
ScaledMatch::RangePlayer& join_shooter(ScaledMatch& match, double rtt_s, double loss) {
  const double z = 100.0 * static_cast<double>(match.players.size());
  auto& player = match.join({.position = {0, 0, z}, .ammunition = 100'000}, rtt_s);
  const EntityId target = match.place({.position = {30, 0, z}, .velocity = {0, 2, 0}});
  player.up.loss = player.down.loss = loss;
  player.up.jitter_s = player.down.jitter_s = rtt_s / 40;
  player.before_frame = [&player, target] {
    player.input = {.push = player.client.tick() / 20 % 2 == 0 ? 5.0F : -5.0F,
                    .weapon = beam,
                    .trigger = player.client.tick() % 4 == 0};
    if (const Drawn* drawn = player.drawn(target)) player.aim_at(drawn->pose.position);
  };
  return player;
}

void expect_no_trouble(ScaledMatch& match, const ScaledMatch::RangePlayer& player) {
  const SeatStatistics seat = match.server.statistics(player.id);
  const ClientStatistics own = player.client.statistics();
  const Violations& bad = seat.violations;
  EXPECT_EQ(bad.malformed_packets + bad.flood_packets + bad.early_inputs + bad.expired_inputs + bad.false_views +
                bad.stale_views + bad.false_acks,
            0U);
  const LinkTrouble& trouble = seat.link_trouble;
  EXPECT_EQ(trouble.burst_packets + trouble.early_inputs + trouble.expired_inputs + trouble.stale_views, 0U);
  EXPECT_EQ(seat.lost_inputs, 0U);
  EXPECT_EQ(own.resyncs + own.skipped_ticks + own.missed_events, 0U);
  EXPECT_EQ(own.back_offs + seat.back_offs, 0U);
  EXPECT_FALSE(own.degraded || match.server.validate() || player.client.validate());
}

TEST(TimeScale, SetsTheTickRateAndLosesNoInputOrHit) {
  for (const Policy policy : {Policy::reconstruct, Policy::rewind}) {
    for (const double loss : {0.0, 0.2, 0.5}) {
      ScaledMatch match({.settings = {.policy = policy}});
      match.step_s = 1.0 / 300;
      join_shooter(match, 0.02, 0), join_shooter(match, 0.1, loss), join_shooter(match, 0.2, loss);
      match.game.on_world_step = [](World& world) { EXPECT_EQ(world.moment().dt_s, 1 / 60.0F); };
      match.play(4);
      std::vector<std::uint64_t> corrections;
      corrections.reserve(match.players.size());
      for (const auto& player : match.players) corrections.push_back(player.client.statistics().corrections);
      for (const double scale : {0.25, 0.0, 1.0, 2.0, 0.0625, 2.0, 0.0, 0.7, 1.0}) {
        match.server.world().set_time_scale(scale);
        match.play(1);
        const Tick before = match.server.tick();
        match.play(3);
        EXPECT_NEAR(static_cast<double>(match.server.tick() - before), 180 * scale, 1.01);
        for (const auto& player : match.players) {
          EXPECT_EQ(player.client.time_scale(), scale);
          const double rtt_s = 2 * player.up.delay_s;
          EXPECT_NEAR(static_cast<double>(player.client.tick() - match.server.tick()), (30 * rtt_s + 1) * scale,
                      1.5 * scale + (scale > 0));
          EXPECT_NEAR(player.client.statistics().rtt_ms, 1000 * rtt_s, 15);
          EXPECT_NEAR(match.server.statistics(player.id).rtt_ms, 1000 * rtt_s, 40);
        }
      }
      for (const auto& player : match.players) {
        expect_no_trouble(match, player);
        EXPECT_EQ(player.client.statistics().corrections, corrections[player.id]);
        EXPECT_GT(player.count(Verdict::confirmed), 200);
        EXPECT_NEAR(player.count(Verdict::confirmed), player.count(Verdict::predicted), 10);
        EXPECT_EQ(player.count(Verdict::cancelled), 0);
      }
    }
  }
}

TEST(TimeScale, FollowsRandomChangesInEveryTick) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random({seed});
    ScaledMatch match({.settings = {.equalise_ms = 100.0 * static_cast<double>(seed % 2)},
                       .first_tick = seed == 5 ? Tick{1} << 40 : 0});
    join_shooter(match, 0.03, 0).frame_s = 1.0 / 240;
    join_shooter(match, 0.05 * static_cast<double>(seed), 0.2);
    match.play(3);
    for (int i = 0; i < 500; ++i, match.play(0.02))
      match.server.world().set_time_scale(random.chance(0.2) ? 0 : 0.1 * static_cast<double>(random.below(25)));
    match.server.world().set_time_scale(1);
    match.play(3);
    EXPECT_EQ(match.server.world().time_scale(), 1);
    for (const auto& player : match.players) expect_no_trouble(match, player);
  }
}

TEST(Pause, KeepsTheConnectionAliveAndAdmitsNewcomers) {
  ScaledMatch match;
  match.step_s = 1.0 / 120;
  auto& first = join_shooter(match, 0.2, 0.2);
  match.game.on_message = [](World& world, const Message& message) { world.broadcast(0, message.bytes); };
  match.play(3);
  match.server.world().set_time_scale(0);
  match.play(100);
  const Tick paused = match.server.tick();
  EXPECT_LE(match.server.next_tick_s(), match.now_s + 1.0 / 59);

  auto& second = join_shooter(match, 0.1, 0.2);
  match.play(2);
  ASSERT_TRUE(first.client.send(0, Packet(20'000)) && first.client.send_message(Packet(3)));
  ASSERT_TRUE(match.server.send_message(first.id, Packet(4)));
  match.play(4);
  EXPECT_EQ(match.messages, std::vector<Packet>{Packet(3)});
  EXPECT_EQ(first.messages, std::vector<Packet>{Packet(4)});
  for (auto& player : match.players) {
    EXPECT_TRUE(player.received[0] == std::vector<Packet>{Packet(20'000)});
    EXPECT_EQ(player.client.status(), Client::Status::playing);
    EXPECT_EQ(player.client.tick(), paused);
    EXPECT_NE(player.drawn(player.pawn), nullptr);
    EXPECT_NE(player.drawn(first.pawn), nullptr);
  }

  // Clicks in a pause menu fire nothing, and the first tick after it obeys the player.
  const auto ammunition = match.truth(second.pawn).ammunition;
  second.before_frame = [&] {
    second.input = {.push = 30,
                    .fire = second.client.time_scale() == 0 && second.client.tick() == paused && match.now_s < 110};
  };
  match.play(2);
  match.game.on_pause = [](World& world, double paused_s) {
    if (paused_s > 100) world.set_time_scale(1);
  };
  while (second.client.tick() == paused && match.now_s < 120) match.play(0.001);
  EXPECT_EQ(second.drawn(second.pawn)->as<Pawn>().push, 30);
  match.play(3);
  EXPECT_NEAR(match.truth(second.pawn).velocity.y, 0.5 * static_cast<double>(match.server.tick() - paused), 0.01);
  EXPECT_EQ(match.truth(second.pawn).ammunition, ammunition);
  for (const auto& player : match.players) expect_no_trouble(match, player);

  auto& third = join_shooter(match, 0.1, 0.2);
  match.play(3);
  EXPECT_NEAR(static_cast<double>(third.client.tick() - match.server.tick()), 4, 2);
  expect_no_trouble(match, third);
}

TEST(Pause, KeepsTheInputsOfAClientThatHearsOfItLate) {
  ScaledMatch match;
  auto& player = join_shooter(match, 0.1, 0);
  match.play(3);
  player.down.held_until_s = match.now_s + 0.7;
  match.server.world().set_time_scale(0);
  match.play(3);
  EXPECT_GT(player.client.tick(), match.server.tick() + 20);
  match.server.world().set_time_scale(1);
  match.play(3);
  EXPECT_NEAR(static_cast<double>(player.client.tick() - match.server.tick()), 4, 2);
  expect_no_trouble(match, player);
  EXPECT_EQ(player.count(Verdict::cancelled), 0);
}

}  // namespace
}  // namespace fairshot::testing
