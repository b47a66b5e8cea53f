#include "server/connection/lateness.hpp"

#include <gtest/gtest.h>

namespace fairshot::detail {
namespace {

// In every 18 ticks it sends 7 packets that are 11 ticks late, and one that it has padded to be on time.
TEST(Lateness, IsNotRedeemedByPaddedPackets) {
  const Timing timing(Settings{});
  Lateness lateness(timing);
  for (Tick tick = 100; tick < 1000; ++tick) {
    const auto now = static_cast<double>(tick);
    if (tick % 18 > 10) lateness.note_packet(1, 11, tick - 4, now);
    if (tick % 18 == 0) lateness.note_packet(12, 0, tick - 4, now);
    if (tick > 800) {
      EXPECT_TRUE(lateness.forfeits(11)) << tick;
    }
  }
}

TEST(Lateness, ForgivesOnceAsManyPacketsAreTimely) {
  const Timing timing(Settings{});
  Lateness lateness(timing);
  const auto send = [&](Tick first, Tick last, double late_ticks) {
    for (Tick tick = first; tick < last; ++tick)
      lateness.note_packet(1, late_ticks, tick - 4, static_cast<double>(tick));
  };
  send(100, 200, 0);
  send(200, 310, 6);
  EXPECT_FALSE(lateness.forfeits(6));
  send(310, 350, 6);
  EXPECT_TRUE(lateness.forfeits(6));
  send(350, 360, 0);
  EXPECT_FALSE(lateness.forfeits(-1));
  EXPECT_TRUE(lateness.forfeits(6));
  send(360, 510, 0);
  EXPECT_FALSE(lateness.forfeits(6));
}

}  // namespace
}  // namespace fairshot::detail
