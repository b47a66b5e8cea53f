// What a snapshot's bytes are spent on.
#include <gtest/gtest.h>

#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

double mean_snapshot_bytes(RangeMatch& match, const RangePlayer& player, double duration_s) {
  const SeatStatistics before = match.server.statistics(player.id);
  match.play(duration_s);
  const SeatStatistics after = match.server.statistics(player.id);
  return static_cast<double>(after.bytes_sent - before.bytes_sent) /
         static_cast<double>(after.packets_sent - before.packets_sent);
}

/// Each pawn's health is the server's tick, so a client's copy shows how old it is.
class TickingCrowd {
 public:
  explicit TickingCrowd(RangeMatch& match) : match_(match) {
    match.step_s = 1.0 / 120;
    match.game.on_world_step = [this](World& world) {
      for (const EntityId each : pawns) world.edit_as<Pawn>(each)->health = static_cast<int>(world.moment().tick);
    };
  }
  void add(const Pawn& pawn) { pawns.push_back(match_.place(pawn)); }

  /// How often each pawn was updated, and its longest wait in ticks.
  void watch(RangePlayer& player, double duration_s) {
    updates.assign(pawns.size(), 0);
    longest_wait.assign(pawns.size(), 0);
    std::map<EntityId, int> last;
    player.after_frame = [&] {
      for (const Drawn& drawn : player.client.frame()) {
        if (drawn.id == player.pawn) continue;
        const std::size_t index = drawn.id.slot - pawns[0].slot;
        const int tick = drawn.as<Pawn>().health;
        longest_wait[index] = std::max(longest_wait[index], static_cast<int>(match_.server.tick()) - tick);
        updates[index] += std::exchange(last[drawn.id], tick) != tick ? 1 : 0;
      }
    };
    match_.play(duration_s);
    player.after_frame = nullptr;
  }

  std::vector<EntityId> pawns;
  std::vector<int> updates, longest_wait;

 private:
  RangeMatch& match_;
};

// The viewer looks along +x, and a pawn is near within 300 m.
TEST(Priority, ComesFromNearnessFacingAndThreat) {
  RangeMatch match({.settings = {.snapshot_bytes = 200}});
  RangePlayer& player = match.join({});
  TickingCrowd crowd(match);
  enum Place { far, near, aimed_at, threat };
  crowd.add({.position = {0, 9000, 0}});
  crowd.add({.position = {0, 200, 0}});
  crowd.add({.position = {200, 0, 0}});
  crowd.add({.position = {-200, 0, 0}});
  for (int i = 0; i < 500; ++i) crowd.add({.position = {0, -200, 0}});
  match.play(2);
  crowd.watch(player, 5);
  EXPECT_GT(crowd.updates[near], 2 * crowd.updates[far]);
  EXPECT_GT(crowd.updates[threat], 1.3 * crowd.updates[near]);
  EXPECT_GT(crowd.updates[aimed_at], 1.2 * crowd.updates[threat]);
}

// At worst all others gain 17 times as fast. It then waits while each of them is sent that often, and a tenth more.
TEST(Priority, TheLeastEntityWaitsNoLongerThanTheBound) {
  RangeMatch match;
  RangePlayer& player = match.join({});
  TickingCrowd crowd(match);
  crowd.add({.position = {0, 1e5, 0}});
  constexpr int others = 600;
  for (int i = 0; i < others; ++i) crowd.add({.position = {100, 0, 0}, .orientation = Quat::about({0, 0, 1}, 3.14F)});
  match.play(2);
  constexpr double duration_s = 8;
  crowd.watch(player, duration_s);
  const double rounds_a_tick = crowd.updates[1] / (60 * duration_s);
  EXPECT_LT(rounds_a_tick, 0.4) << "the snapshots must be full";
  EXPECT_GT(crowd.updates[0], 4);
  EXPECT_LE(crowd.longest_wait[0], (1.1 * 17 + 1) / rounds_a_tick);
}

// The budget is then all that a packet holds, and scattered records have longer heads than the choice allowed for.
TEST(Priority, TheLastSlotsAreNotLeftOutOfTheLargestSnapshots) {
  RangeMatch match({.settings = {.snapshot_bytes = max_packet_bytes}});
  TickingCrowd crowd(match);
  for (int i = 0; i < 1500; ++i) crowd.add({.position = {0, match.random.uniform(300, 3000), 0}});
  RangePlayer& player = match.join({}, 0.1);
  match.play(2);
  match.server.world().edit_as<Pawn>(player.pawn)->health = 7;
  crowd.watch(player, 2);
  EXPECT_LT(std::ranges::max(crowd.longest_wait), 60);
  EXPECT_EQ(player.drawn(player.pawn)->as<Pawn>().health, 7);
  EXPECT_LE(match.largest_packet_bytes, max_packet_bytes);
}

TEST(Priority, OfATypeCountsOnlyAgainstOtherTypes) {
  for (const float priority : {1e-9F, 1e9F}) {
    RangeMatch match;
    match.game.described.types[0].priority = priority;
    match.server = *Server::create(match.game);
    RangePlayer& player = match.join({});
    TickingCrowd crowd(match);
    for (int i = 0; i < 300; ++i) crowd.add({.position = {0, 200, 0}});
    match.play(1);
    match.server.world().edit_as<Pawn>(player.pawn)->health = 7;
    crowd.watch(player, 1);
    ASSERT_GT(std::ranges::min(crowd.updates), 4) << priority;
    EXPECT_EQ(player.drawn(player.pawn)->as<Pawn>().health, 7) << priority;
  }
}

TEST(Budget, HoldsOnAverageThroughAStreamOfHits) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.1);
  TickingCrowd crowd(match);
  crowd.add({.position = {50, 0, 0}});
  for (int i = 0; i < 300; ++i) crowd.add({.position = {0, 100.0 + i, 0}});
  player.input.trigger = true;
  match.play(2);
  const double bytes = mean_snapshot_bytes(match, player, 3);
  EXPECT_GT(match.hits.size(), 200);
  EXPECT_LE(bytes, Settings{}.snapshot_bytes + 1);
  EXPECT_GT(bytes, 0.9 * Settings{}.snapshot_bytes);
}

// A pawn's exact state is 74 bytes.
TEST(OwnState, IsLeftOutWhileThePredictionIsRight) {
  for (const double frame_hz : {20.0, 60.0}) {
    RangeMatch match;
    RangePlayer& player = match.join({}, 0.1);
    player.frame_s = 1 / frame_hz;
    player.before_frame = [&] { player.input.push = static_cast<float>(match.random.uniform(-50, 50)); };
    match.play(2);
    EXPECT_LT(mean_snapshot_bytes(match, player, 2), 45) << frame_hz;
  }
}

TEST(OwnState, ACorrectionLeavesWithTheNextSettledSnapshot) {
  RangeMatch match;
  RangePlayer& player = match.join({}, 0.2);
  match.play(2);
  for (int health = 1; health <= 10; ++health) {
    match.play(0.507);
    match.server.world().edit_as<Pawn>(player.pawn)->health = health;
    // The way down, the wait for a snapshot, and two ticks to apply and draw it.
    match.play(0.1 + 1.0 / 30 + 2.0 / 60 + 0.002);
    EXPECT_EQ(player.drawn(player.pawn)->as<Pawn>().health, health);
  }
}

TEST(OwnState, ADifferenceInTheLastBitIsCorrected) {
  RangeMatch match;
  RangePlayer& player = match.join({.position = {1, 0, 0}}, 0.1);
  match.play(1);
  match.server.world().edit_as<Pawn>(player.pawn)->position.x = std::nextafter(1.0, 2.0);
  match.play(0.5);
  EXPECT_EQ(player.drawn(player.pawn)->as<Pawn>().position.x, std::nextafter(1.0, 2.0));
}

TEST(Bandwidth, OnlyLossBeyondBoostLossBringsExtraSnapshots) {
  for (const auto& [loss, snapshots_per_s] : {std::pair(0.1, 30.0), std::pair(0.25, 60.0)}) {
    RangeMatch match;
    match.step_s = 0.004;
    RangePlayer& player = match.join({}, 0.1);
    player.down.loss = loss;
    match.play(10);
    const std::uint64_t before = match.server.statistics(player.id).packets_sent;
    match.play(120);
    EXPECT_NEAR(static_cast<double>(match.server.statistics(player.id).packets_sent - before) / 120, snapshots_per_s,
                1);
  }
}

}  // namespace
}  // namespace fairshot::testing
