#include "rooms/match_clock.hpp"

#include <gtest/gtest.h>

namespace fairshot::playground {
namespace {

TEST(MatchClock, CatchesUpOnAShortHoldUpAndGivesUpALongOne) {
  MatchClock clock(100, HUGE_VAL);
  const auto idle = [](double /*match_s*/) {};
  clock.advance(100.25, idle);
  EXPECT_DOUBLE_EQ(clock.match_s(), 0.25);
  clock.advance(3600, idle);
  EXPECT_NEAR(clock.match_s(), 0.55, 1e-9);
  clock.advance(3600.1, idle);
  EXPECT_NEAR(clock.match_s(), 0.65, 1e-9);
  EXPECT_FALSE(clock.is_slowed());
}

TEST(MatchClock, AnOverloadedMatchMovesInSmallStepsAndSaysSo) {
  MatchClock clock(0, -1);
  int slices = 0;
  for (int frame = 1; frame <= 60; ++frame) clock.advance(frame / 60.0, [&](double /*match_s*/) { ++slices; });
  EXPECT_EQ(slices, 60);
  EXPECT_LT(clock.match_s(), 0.5);
  EXPECT_TRUE(clock.is_slowed());
}

}  // namespace
}  // namespace fairshot::playground
