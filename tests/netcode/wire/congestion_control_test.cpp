#include "wire/congestion_control.hpp"

#include <gtest/gtest.h>

#include <map>

#include "fairshot/random.hpp"
#include "fairshot/settings.hpp"

namespace fairshot::detail {
namespace {

/// Sends 30 packets a second if it may, through a queue without end, and hears back about each.
class PacedPath {
 public:
  /// Returns the mean time that a packet took through the queue.
  double play(double duration_s, double bytes_per_s, double delay_s, double jitter_s) {
    constexpr std::size_t packet_bytes = 200;
    double queued_s = 0, packets = 0;
    for (const double end_s = now_s_ + duration_s; now_s_ < end_s; now_s_ += 1.0 / 30) {
      for (; !reports_.empty() && reports_.begin()->first <= now_s_; reports_.erase(reports_.begin()))
        pacer.note_arrival(reports_.begin()->second.first, reports_.begin()->second.second, now_s_);
      if (!pacer.may_send(now_s_)) continue;
      pacer.note_sent(now_s_, packet_bytes);
      busy_until_s_ = std::max(busy_until_s_, now_s_) + (packet_bytes + packet_overhead_bytes) / bytes_per_s;
      queued_s += busy_until_s_ - now_s_, ++packets;
      const double arrived_s = busy_until_s_ + std::max(0.0, delay_s + jitter_s * random_.normal());
      reports_.emplace(arrived_s + delay_s, std::pair(now_s_, arrived_s));
    }
    return queued_s / packets;
  }

  CongestionControl pacer{true};

 private:
  Random random_{1};
  double now_s_ = 0, busy_until_s_ = 0;
  std::multimap<double, std::pair<double, double>> reports_;  ///< When each packet was sent, and when it arrived.
};

TEST(CongestionControl, EndsItsLimitWhenANarrowRouteGivesWayToALongerOne) {
  for (int delay_ms = 30; delay_ms <= 300; delay_ms += 10) {
    for (const double jitter_s : {0.0, 0.03, 0.06}) {
      PacedPath path;
      path.play(3, 1e7, 0.03, 0.002);
      path.play(15, 4000, 0.03, 0.002);
      ASSERT_TRUE(path.pacer.limited());
      path.play(jitter_s > 0 ? 90 : 15, 1e7, delay_ms / 1000.0, jitter_s);
      EXPECT_FALSE(path.pacer.limited()) << delay_ms << " ms, jitter " << jitter_s;
    }
  }
}

// A packet alone takes 64 ms at this rate.
TEST(CongestionControl, DoesNotComeToTakeItsOwnQueueForTheRoute) {
  for (const double jitter_s : {0.0, 0.005}) {
    PacedPath path;
    path.play(3, 1e7, 0.03, jitter_s);
    path.play(1200, 4000, 0.03, jitter_s);
    EXPECT_LT(path.play(60, 4000, 0.03, jitter_s), 0.13) << jitter_s;
  }
}

}  // namespace
}  // namespace fairshot::detail
