#include <gtest/gtest.h>

#include "support/range_match.hpp"
#include "wire/packets.hpp"

namespace fairshot::testing {
namespace {

std::uint64_t total(const Violations& v) {
  return v.malformed_packets + v.foreign_packets + v.flood_packets + v.early_inputs + v.expired_inputs +
         v.out_of_range_inputs + v.false_views + v.stale_views + v.false_acks;
}

struct CheatCase {
  Cheat cheat;
  std::uint64_t Violations::*counter;
};

class Cheating : public ::testing::TestWithParam<CheatCase> {};
INSTANTIATE_TEST_SUITE_P(Each, Cheating,
                         ::testing::Values(CheatCase{Cheat::speed, &Violations::early_inputs},
                                           CheatCase{Cheat::flood, &Violations::flood_packets},
                                           CheatCase{Cheat::out_of_range, &Violations::out_of_range_inputs},
                                           CheatCase{Cheat::not_a_number, &Violations::out_of_range_inputs},
                                           CheatCase{Cheat::other_vehicle, &Violations::foreign_packets},
                                           CheatCase{Cheat::stale_view, &Violations::stale_views},
                                           CheatCase{Cheat::future_view, &Violations::false_views},
                                           CheatCase{Cheat::false_ack, &Violations::false_acks},
                                           CheatCase{Cheat::stay_late, &Violations::expired_inputs}),
                         [](const auto& test) {
                           std::string name(cheat_names[static_cast<int>(test.param.cheat)]);
                           std::replace(name.begin(), name.end(), '-', '_');
                           return name;
                         });

// The cheat pushes and fires as hard as the rules allow, so that any gain would break them.
TEST_P(Cheating, IsCountedGainsNothingAndHarmsNobodyElse) {
  RangeMatch match;
  RangePlayer& honest = match.join({.position = {0, 0, 500}}, 0.1);
  RangePlayer& cheat = match.join({}, 0.1);
  cheat.cheater = Cheater(cheat.game, GetParam().cheat);
  match.place({.position = {50, 0, 500}});
  cheat.input = {.push = 50, .trigger = true};
  match.play(1);
  honest.input.trigger = true;
  match.play(7);
  honest.input.trigger = false;
  match.play(1);

  EXPECT_GT(match.server.statistics(cheat.id).violations.*GetParam().counter, 0);
  const Pawn& pawn = match.truth(cheat.pawn);
  const auto ticks = static_cast<int>(match.server.tick());
  EXPECT_EQ(pawn.steps, ticks);
  EXPECT_LE(pawn.velocity.y, 50.0 * ticks / 60);
  EXPECT_LE(1000 - pawn.ammunition, ticks);

  EXPECT_EQ(total(match.server.statistics(honest.id).violations), 0);
  EXPECT_EQ(match.server.statistics(honest.id).lost_inputs, 0);
  EXPECT_EQ(honest.client.statistics().corrections, 0);
  EXPECT_EQ(match.truth(honest.pawn).velocity.y, 0);
  EXPECT_EQ(honest.count(Verdict::confirmed), honest.fired.size());
}

TEST(Cheats, NoFalseViewMovesAJudgedPosePastTheBound) {
  for (const Cheat lie : {Cheat::stale_view, Cheat::future_view, Cheat::lag_switch}) {
    RangeMatch match;
    RangePlayer& cheat = match.join({}, 0.1);
    const EntityId target = match.place({.position = {100, 0, 0}});
    std::map<Tick, double> true_y;
    match.game.on_world_step = [&](World& world) {
      Pawn& pawn = *world.edit_as<Pawn>(target);
      pawn.velocity.y = (world.moment().tick + 15) / 30 % 2 == 0 ? 30 : -30;
      true_y[world.moment().tick] = pawn.position.y;
    };
    cheat.input.trigger = true;
    match.play(1);
    cheat.cheater = Cheater(cheat.game, lie);
    match.play(10);
    ASSERT_GT(match.hits.size(), 10);
    for (const Hit& hit : match.hits) {
      EXPECT_NEAR(hit.target_pose.position.y, std::lerp(true_y[hit.tick - 1], true_y[hit.tick], hit.fraction), 3.0001);
    }
  }
}

TEST(Cheats, ALagSwitchFiresNothingOlderThanTheLateWindow) {
  RangeMatch match;
  RangePlayer& cheat = match.join({}, 0.1);
  cheat.cheater = Cheater(cheat.game, Cheat::lag_switch);
  cheat.input.trigger = true;
  Tick longest_rewind = 0;
  match.game.on_world_step = [&](World& world) {
    for (const FiredRound& round : match.server.fired())
      longest_rewind = std::max(longest_rewind, world.moment().tick - round.key.tick);
  };
  match.play(9);
  EXPECT_EQ(longest_rewind, 48);
  EXPECT_LT(match.fired.size() + 60, cheat.fired.size());
  EXPECT_GT(match.server.statistics(cheat.id).link_trouble.expired_inputs, 0);
}

// It dates each input 45 ticks back, about 44 late, where the allowed mean is 12.
TEST(Cheats, AClientThatStaysLateLosesMostOfItsInputs) {
  RangeMatch match({.first_tick = 1000});
  RangePlayer& cheat = match.join({}, 0.1);
  cheat.up.tamper = [](Packet& bytes) {
    detail::PacketReader reader;
    detail::InputPacket packet = *reader.upstream(bytes);
    packet.first_tick = std::max<Tick>(0, packet.first_tick - 45);
    detail::PacketBuffer buffer;
    const Bytes forged = encode(packet, buffer);
    bytes.assign(forged.begin(), forged.end());
  };
  match.play(4);
  const SeatStatistics before = match.server.statistics(cheat.id);
  match.play(5);
  const SeatStatistics after = match.server.statistics(cheat.id);
  EXPECT_NEAR(static_cast<double>(after.applied_inputs - before.applied_inputs), 300.0 * 12 / 44, 10);
  EXPECT_GT(after.violations.expired_inputs - before.violations.expired_inputs, 100);
}

TEST(Cheats, ANaNFromTheGameItselfCountsAsZero) {
  RangeMatch match;
  RangePlayer& player = match.join({});
  player.input.push = std::numeric_limits<float>::quiet_NaN();
  match.play(1);
  EXPECT_EQ(match.truth(player.pawn).velocity.y, 0);
  EXPECT_EQ(player.drawn(player.pawn)->pose.position.y, 0);
}

TEST(Cheats, AnHonestClientOnABadLinkIsAccusedOfNothing) {
  for (const Policy policy : {Policy::rewind, Policy::reconstruct}) {
    RangeMatch match({.settings = {.policy = policy}});
    RangePlayer& player = match.join({});
    player.up = player.down = {.delay_s = 0.15, .jitter_s = 0.03, .loss = 0.5};
    player.input.trigger = true;
    match.play(40);
    EXPECT_EQ(total(match.server.statistics(player.id).violations), 0);
  }
}

TEST(Cheats, NoOutageStallOrDelayMakesAnHonestClientALiar) {
  using Incident = void (*)(RangeMatch&, RangePlayer&, double lasting_s);
  const std::vector<Incident> incidents = {
      [](RangeMatch&, RangePlayer& player, double) { player.up.loss = player.down.loss = 1; },
      [](RangeMatch&, RangePlayer& player, double) { player.up.loss = 1; },
      [](RangeMatch&, RangePlayer& player, double) { player.down.loss = 1; },
      [](RangeMatch& match, RangePlayer& player, double lasting_s) {
        player.up.held_until_s = match.now_s + lasting_s;
      },
      [](RangeMatch& match, RangePlayer& player, double lasting_s) {
        player.down.held_until_s = match.now_s + lasting_s;
      },
      [](RangeMatch& match, RangePlayer& player, double lasting_s) { player.next_frame_s = match.now_s + lasting_s; },
      [](RangeMatch& match, RangePlayer&, double lasting_s) { match.server_stalled_until_s = match.now_s + lasting_s; },
      [](RangeMatch&, RangePlayer& player, double) { player.up.delay_s = 2.5; },
      [](RangeMatch&, RangePlayer& player, double) { player.down.delay_s = 2.5; },
      [](RangeMatch&, RangePlayer& player, double) { player.up.delay_s = player.down.delay_s = 1.25; },
      [](RangeMatch& match, RangePlayer& player, double lasting_s) {
        player.down.held_until_s = match.now_s + lasting_s + 2;
        match.play(0.3);
        player.up.held_until_s = match.now_s + lasting_s + 1;
      },
      [](RangeMatch&, RangePlayer& player, double) { player.up.delay_s = 0.45; }};
  std::uint64_t trouble = 0;
  for (std::size_t incident = 0; incident < incidents.size(); ++incident) {
    for (const double lasting_s : {0.9, 2.0, 14.0}) {
      RangeMatch match({.settings = {.policy = lasting_s == 2 ? Policy::reconstruct : Policy::rewind}});
      match.step_s = 0.004;
      RangePlayer& player = match.join({}, 0.1);
      match.play(2);
      incidents[incident](match, player, lasting_s);
      match.play(lasting_s);
      player.up.loss = player.down.loss = 0;
      player.up.delay_s = player.down.delay_s = 0.05;
      match.play(12);
      const SeatStatistics seat = match.server.statistics(player.id);
      EXPECT_EQ(total(seat.violations), 0) << "incident " << incident << " for " << lasting_s << " s";
      trouble += seat.link_trouble.burst_packets > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(trouble, 0);
}

TEST(Cheats, AClockThatWasSetByAStalledLinkIsNoLie) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.1);
  player.up.delay_s = 2;
  match.play(0.5);
  player.up.loss = 1;
  match.play(2);
  player.up.delay_s = 0.05, player.up.loss = 0;
  match.play(5);
  const SeatStatistics seat = match.server.statistics(player.id);
  EXPECT_GT(seat.link_trouble.early_inputs, 0);
  EXPECT_EQ(total(seat.violations), 0);
}

TEST(Cheats, AStalledClientsQueueIsBoundedAndItIsToldWhatItMissed) {
  RangeMatch match;
  RangePlayer& stalled = match.join({});
  match.play(1);
  stalled.up.loss = stalled.down.loss = 1;
  constexpr int effects = 30'000;
  for (int i = 0; i < effects; ++i) match.server.world().emit({}, {.value = i});
  match.play(0.1);
  EXPECT_TRUE(match.server.send_message(stalled.id, Packet(100)));
  stalled.up.loss = stalled.down.loss = 0;
  match.play(8);
  EXPECT_EQ(stalled.messages.size(), 1);
  EXPECT_LT(stalled.effects.size(), 10'000);
  EXPECT_EQ(stalled.effects.size() + stalled.client.statistics().missed_events, effects);
  EXPECT_EQ(stalled.effects.at(5000).effect.value, 5000);
}

}  // namespace
}  // namespace fairshot::testing
