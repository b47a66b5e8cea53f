#include "client/clock.hpp"

#include <gtest/gtest.h>

namespace fairshot::detail {
namespace {

TEST(Clock, ForgetsAQueueThatHasDrainedAtAnySnapshotRate) {
  for (const int snapshot_hz : {5, 10, 30, 60}) {
    const Settings settings{.snapshot_hz = snapshot_hz};
    const Timing timing(settings);
    ClientClock clock(settings, timing);
    // Packets take 0.45 s for the first 20 s, and then 0.05 s. At a quarter of real time, 0.4 s takes 1.6 s to lose.
    for (int frame = 0; frame <= 24 * 60; ++frame) {
      const double now_s = frame / 60.0;
      if (frame % (60 / snapshot_hz) == 0) clock.add_sample(now_s, (now_s + (now_s < 20 ? 0.45 : 0.05)) * 60);
      clock.advance(now_s);
    }
    EXPECT_NEAR(static_cast<double>(clock.tick() - 1) + clock.fraction(), (24 + 0.05) * 60, 3) << snapshot_hz;
  }
}

}  // namespace
}  // namespace fairshot::detail
