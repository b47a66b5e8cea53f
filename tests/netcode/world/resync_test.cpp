// A client finds its server again after either one's clock, or the server itself, has changed.
#include <gtest/gtest.h>

#include "inputs/input_run.hpp"
#include "support/range_match.hpp"
#include "wire/packets.hpp"

namespace fairshot::testing {
namespace {

/// How long it takes until the server acts on a new input, and the client's prediction agrees with it.
double time_to_control_s(RangeMatch& match, RangePlayer& player) {
  const double start_s = match.now_s;
  player.input.push = player.input.push > 0 ? -1 : 1;
  while (match.now_s < start_s + 10 && match.truth(player.pawn).push != player.input.push) match.play(0.01);
  return match.now_s - start_s;
}

void expect_play_goes_on(RangeMatch& match, RangePlayer& player) {
  EXPECT_LT(time_to_control_s(match, player), 2);
  match.play(1.5);
  const std::size_t rounds = match.fired.size();
  const std::uint64_t corrections = player.client.statistics().corrections;
  player.input.fire = 1;
  match.play(1);
  EXPECT_EQ(match.fired.size(), rounds + 1);
  EXPECT_EQ(player.client.statistics().corrections, corrections);
  EXPECT_NEAR(static_cast<double>(player.client.tick() - match.server.tick()), 4, 4);
  const Violations lies = match.server.statistics(player.id).violations;
  EXPECT_EQ(lies.early_inputs + lies.flood_packets + lies.foreign_packets + lies.stale_views + lies.false_views +
                lies.false_acks + lies.expired_inputs,
            0);
  EXPECT_FALSE(match.server.validate() || player.client.validate());
}

class Resync : public ::testing::TestWithParam<std::tuple<Policy, double>> {
 protected:
  Resync() : match({.settings = {.policy = std::get<0>(GetParam())}}), player(match.join({}, 0.1)) {
    match.step_s = 0.004;
    match.place({.position = {0, 50, 0}});
    match.play(3);
  }

  RangeMatch match;
  RangePlayer& player;
  double gap_s = std::get<1>(GetParam());
};

TEST_P(Resync, AfterTheServersClockStoodStill) {
  match.server_stalled_until_s = player.up.held_until_s = match.now_s + 2 * gap_s;
  match.play(gap_s / 2);
  player.input.fire = 1;
  match.play(gap_s / 2);
  match.server_stalled_until_s = player.up.held_until_s = 0;
  match.server_clock_origin_s -= gap_s;
  expect_play_goes_on(match, player);
  EXPECT_GE(player.client.statistics().resyncs, 1);
  EXPECT_LE(match.fired.size(), gap_s < 2 ? 2 : 1) << "a press of the time that was given up does not fire later";
}

TEST_P(Resync, AfterBothWereSuspended) {
  match.now_s += gap_s;
  expect_play_goes_on(match, player);
}

TEST_P(Resync, AfterEitherClockWasSetEitherWay) {
  for (double* origin_s : {&match.server_clock_origin_s, &player.clock_origin_s}) {
    for (const double sign : {1, -1}) {
      SCOPED_TRACE(std::to_string(sign) + (origin_s == &player.clock_origin_s ? " client" : " server"));
      *origin_s += sign * gap_s;
      expect_play_goes_on(match, player);
    }
  }
}

TEST_P(Resync, AfterALongQueueHasGone) {
  for (const double start_s = match.now_s; player.up.delay_s < std::min(gap_s, 20.0); match.play(0.1))
    player.up.delay_s = (match.now_s - start_s) / 2;
  player.up.delay_s = 0.05;
  player.up.in_flight.clear();
  expect_play_goes_on(match, player);
}

INSTANTIATE_TEST_SUITE_P(ForGapsOfAnyLength, Resync,
                         ::testing::Combine(::testing::Values(Policy::rewind, Policy::reconstruct),
                                            ::testing::Values(1.3, 3, 9, 20, 125)));

TEST(Timelines, CannotBeUsedToTakeBackTimelyDecoys) {
  RangeMatch match;
  RangePlayer& cheat = match.join({}, 0.1);
  match.play(2);
  // Its real packets are 180 ms late. Each decoy is a packet on time, whose timeline the next real one ends.
  std::uint16_t timeline = 0;
  std::int64_t sequence = 1000;
  const detail::MatchContext context(match.game, {}, 1, std::pmr::new_delete_resource());
  const auto send = [&](Tick tick) {
    detail::InputRing decoy(context, 1);
    decoy.put(tick, {.view = {context.timing.snapshot_at(match.server.tick() - 8)}});
    std::array<std::byte, 100> inputs{};
    detail::BitWriter out(inputs.data());
    write_input_run(context, decoy, tick, tick, 8 * inputs.size(), out);
    detail::PacketBuffer buffer;
    const detail::InputPacket packet{
        .epoch = 1, .sequence = ++sequence, .first_tick = tick, .inputs = out.finish(), .timeline = timeline};
    match.server.receive(cheat.id, encode(packet, buffer), match.now_s);
  };
  cheat.up.loss = 1;
  for (int i = 0; i < 600; ++i, match.play(1.0 / 60)) {
    if (i % 2 == 0) send(match.server.tick() + 4);
    ++timeline;
    send(match.server.tick() - 11);
  }
  const SeatStatistics seat = match.server.statistics(cheat.id);
  EXPECT_GT(seat.violations.expired_inputs + seat.link_trouble.expired_inputs, 200);
}

TEST(NewServer, StartsTheSameClientAfresh) {
  for (const double played_s : {0.06, 0.09, 0.12, 0.15, 0.18, 5.0}) {
    for (const std::uint64_t seed : {1, 2}) {
      for (const int earlier_seats : {0, 3}) {
        SCOPED_TRACE(std::to_string(played_s) + " " + std::to_string(seed) + " " + std::to_string(earlier_seats));
        RangeMatch match;
        for (int i = 0; i < earlier_seats; ++i) match.server.remove_client(match.server.add_client());
        RangePlayer& player = match.join({}, 0.1);
        match.place({.position = {111, 0, 0}});
        match.play(played_s);
        // Packets to and from the old server are still on their way.
        match.server = *Server::create(match.game, {.seed = seed});
        player.id = match.server.add_client();
        const Pawn pawn;
        player.pawn = match.server.world().spawn(0, &pawn, player.id);
        expect_play_goes_on(match, player);
        EXPECT_EQ(player.client.seed(), seed);
        EXPECT_EQ(player.client.frame().size(), 1);
      }
    }
  }
}

}  // namespace
}  // namespace fairshot::testing
