// Once a match is under way, neither end takes memory from the heap.
#include <gtest/gtest.h>

#include "support/furball.hpp"
#include "support/heap_count.inc"

namespace fairshot::testing {
namespace {

TEST(Allocation, NoneInASealedTickOrAFrameOfADogfightUnderWay) {
  const SealedPlan plan = furball(12);
  SealedHost host(plan);
  SealedPlayers players(plan, host);
  const auto play = [&](std::size_t ticks) {
    while (ticks-- > 0) players.play_tick();
  };
  play(SealedPlan::warm_up_ticks);
  EXPECT_GT(host.costs.allocations, 0) << "starting does allocate";
  EXPECT_GT(players.costs.allocations, 0);

  host.end_warm_up();
  players.costs.end_warm_up();
  play(360);
  EXPECT_NEAR(static_cast<double>(host.rounds), 12 * 200 * 6, 50);
  EXPECT_GT(host.hits, 100U);
  EXPECT_EQ(host.costs.allocations, 0);
  EXPECT_EQ(players.costs.allocations, 0);
}

}  // namespace
}  // namespace fairshot::testing
