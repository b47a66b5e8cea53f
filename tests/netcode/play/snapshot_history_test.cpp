#include "views/snapshot_history.hpp"

#include <gtest/gtest.h>

#include <set>

#include "client/replicas.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

using namespace detail;

/// Snapshot `n` has the pawn at y = n, at rest, with a push of `n % 8`.
void add_snapshot(SnapshotHistory& snapshots, SnapshotNumber number) {
  const Pawn pawn{.position = {0, static_cast<double>(number), 0}, .push = static_cast<float>(number % 8)};
  SentLanes lanes{};
  snapshots.type().quantiser.quantise(&pawn, &lanes[header_lanes]);
  snapshots.add(number, lanes.data());
}

void expect_carried(SnapshotHistory& snapshots, SnapshotNumber number, int ticks) {
  const auto& pawn = *static_cast<const Pawn*>(snapshots.extrapolated({number, number}, ticks));
  const int steps = std::min(ticks, 60);
  EXPECT_EQ(pawn.steps, steps);
  EXPECT_NEAR(pawn.position.y,
              static_cast<double>(number) + static_cast<double>(number % 8) * steps * (steps + 1) / 7200, 0.01);
}

TEST(SnapshotHistory, GivesTheSameStatesHoweverLittleItKeeps) {
  const ShootingRange game;
  const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  for (const SnapshotHistory::Capacity capacity : {SnapshotHistory::Capacity{1, 1}, {2, 1}, {4, 4}, {16, 8}}) {
    SnapshotHistory snapshots(context, context.memory, context.memory);
    snapshots.reset({0, 1}, context.types[0], capacity);
    Random random({capacity.tracks});
    for (SnapshotNumber newest = 0; newest < 300; ++newest) {
      add_snapshot(snapshots, newest);
      for (int question = 0; question < 4; ++question) {
        const auto back = static_cast<SnapshotNumber>(random.next() % 4);
        expect_carried(snapshots, std::max<SnapshotNumber>(0, newest - back), static_cast<int>(random.next() % 70));
      }
    }
    EXPECT_NE(snapshots.find(300 - context.timing.snapshot_history), nullptr);
    EXPECT_EQ(snapshots.find(299 - context.timing.snapshot_history), nullptr);
  }
}

TEST(SnapshotHistory, KeepsSparseAndReorderedSnapshotsInFewRows) {
  const ShootingRange game;
  const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  SnapshotHistory snapshots(context, context.memory, context.memory);
  snapshots.reset({0, 1}, context.types[0], {1, 1});
  Random random({7});
  std::set<SnapshotNumber> added;
  std::ptrdiff_t widest_lanes = 0;
  for (SnapshotNumber now = 40; now < 20'000; now += random.below(100) == 0 ? 300 : 16 + random.below(16)) {
    const SnapshotNumber number = now - random.below(32);
    add_snapshot(snapshots, *added.insert(number).first);
    const SnapshotNumber newest = *added.rbegin();
    for (SnapshotNumber each = std::max<SnapshotNumber>(0, newest - 200); each <= newest; ++each) {
      const bool is_kept = added.contains(each) && each > newest - context.timing.snapshot_history;
      ASSERT_EQ(snapshots.find(each) != nullptr, is_kept) << each;
      if (!is_kept) continue;
      expect_carried(snapshots, each, 0);
      widest_lanes = std::max(widest_lanes, std::abs(snapshots.find(each) - snapshots.find(newest)));
    }
  }
  // No more than 11 snapshots that are 16 apart, give or take 32, fit in a history of 128.
  EXPECT_LT(widest_lanes, 11 * static_cast<std::ptrdiff_t>(context.types[0].codec.lane_count()));
}

// Its row would be one that the trail has given up, and may hold the list of free rows.
TEST(Replicas, RefuseASnapshotTooOldToKeep) {
  const ShootingRange game;
  const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  const SentLanes lanes{1'000'000};
  std::array<std::byte, max_packet_bytes> buffer{};
  BitWriter out(buffer.data());
  ModelSender().write_head(ModelLearner(context), 0, {}, 0, out);
  RecordHeads heads(out, 0, false);
  heads.write(out, {.kind = RecordKind::full});
  out.small(1), out.small(0);
  context.types[0].codec.write(out, lanes.data(), StateCodec::no_baseline().data(), 0);
  RecordHeads::write_end(out);
  const Bytes snapshot = out.finish();

  Replicas replicas(context);
  Vector<FiringEvent> firings;
  for (const SnapshotNumber number : {0, 1, 2, 130, 3}) EXPECT_TRUE(replicas.add_snapshot(number, snapshot, firings));
  EXPECT_FALSE(replicas.add_snapshot(2, snapshot, firings));
}

TEST(SnapshotHistory, ABatchTakesOneCallOfTheGameForEachTick) {
  struct CountingRange : ShootingRange {
    void step(TypeId type, Step& step, std::span<const StepItem> items) const override {
      ++calls;
      ShootingRange::step(type, step, items);
    }
    mutable int calls = 0;
  } game;
  const MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  constexpr Tick now = 20;
  std::deque<SnapshotHistory> trails;
  ExtrapolationBatch batch(context);
  for (const SnapshotNumber number : {14, 8, 20, 14, 19}) {
    trails.emplace_back(context, context.memory, context.memory).reset({0, 1}, context.types[0], {2, 1});
    add_snapshot(trails.back(), number);
    batch.add(trails.back(), {number, number}, now);
  }
  batch.run(now);
  for (auto trail = trails.begin(); const int number : {14, 8, 20, 14, 19})
    expect_carried(*trail++, number, now - number);
  EXPECT_EQ(game.calls, now - 8);
}

TEST(Query, FindsATargetThatTheGameMovedSinceTheLastQuery) {
  RangeMatch match;
  const EntityId target = match.place({.position = {50, 100, 0}});
  match.play(0.1);
  World& world = match.server.world();
  const auto hits = [&] { return world.query({{}, {100, 0, 0}}, no_client, match.server.tick(), 1).size(); };
  EXPECT_EQ(hits(), 0U);
  Pawn& pawn = *world.edit_as<Pawn>(target);
  EXPECT_EQ(hits(), 0U);
  pawn.position.y = 0;
  EXPECT_EQ(hits(), 1U);
}

}  // namespace
}  // namespace fairshot::testing
