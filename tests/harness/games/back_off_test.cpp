// Dogfights over links that are too narrow, and over links that only look so.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "describe/scenario/scenario.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "play/match/observer.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

/// The first client's statistics at both ends, as the match goes on.
class Connection final : public MatchObserver {
 public:
  struct Sample {
    double at_s;
    ConnectionStatistics down, up;
  };

  /// Five more aces, on perfect links, make its snapshots about 45 kbit/s. It sends about 40.
  Connection(const std::string& link, double duration_s, const std::string& netcode = "", int drift_ppm = 0,
             std::uint64_t seed = 1) {
    const std::array games = {GameMaker{"dogfight", [](const MatchSetup& setup, Options& world) {
                                          return std::make_unique<sim::PlayableDogfight>(setup, world);
                                        }}};
    const std::string text = fmt::format(
        "lethal = false\nduration_s = {}\nnetcode = {{ {} }}\n"
        "[[clients]]\nname = 'watched'\nlink = {{ {} }}\nclock_drift_ppm = {}\n[[clients]]\nname = 'others'\ncount = "
        "5\n",
        duration_s, netcode, link, drift_ppm);
    tally = *play_match(parse_cases(text, "back-off.toml", {.games = games}).at(0).match, seed, {.observers = {this}});
  }

  void server_updated(const Playable& /*game*/, Server& server, double /*now_s*/) override {
    down_ = server.statistics(seat_);
  }
  void client_updated(std::size_t client, Client& machine, double now_s) override {
    if (client != 0) return;
    seat_ = machine.id();
    samples.push_back({now_s, down_, machine.statistics()});
  }

  const Sample& at(double time_s) const {
    return *std::find_if(samples.begin(), samples.end(), [&](const Sample& each) { return each.at_s >= time_s; });
  }
  float worst_rtt_ms(double from_s, double to_s) const {
    float worst = 0;
    for (const Sample* each = &at(from_s); each->at_s < to_s; ++each) worst = std::max(worst, each->up.rtt_ms);
    return worst;
  }
  float median_rtt_ms() const {
    std::vector<float> all;
    all.reserve(samples.size());
    for (const Sample& each : samples) all.push_back(each.up.rtt_ms);
    std::sort(all.begin(), all.end());
    return all[all.size() / 2];
  }
  std::uint64_t back_offs() const { return samples.back().down.back_offs + samples.back().up.back_offs; }

  std::vector<Sample> samples;
  SeedTally tally;

 private:
  ClientId seat_ = no_client;
  ConnectionStatistics down_;
};

TEST(BackOff, BoundsTheDelayOfANarrowLinkEitherWayAndRecovers) {
  for (const bool down : {true, false}) {
    SCOPED_TRACE(down ? "down" : "up");
    const std::string link = fmt::format(
        "rtt_ms = 100, jitter_ms = 5, phases = [{{ at_s = 3, for_s = 14, {}.rate_kbps = 30 }}]", down ? "down" : "up");
    const Connection paced(link, 22), unpaced(link, 16, "back_off = false");
    const auto narrow = down ? &Connection::Sample::down : &Connection::Sample::up;
    const auto wide = down ? &Connection::Sample::up : &Connection::Sample::down;
    EXPECT_GT(unpaced.worst_rtt_ms(8, 17), 2000);
    EXPECT_GT((unpaced.at(16).*narrow).queue_ms, 1500);
    EXPECT_EQ(unpaced.back_offs(), 0);

    EXPECT_LT(paced.worst_rtt_ms(8, 17), 400);
    EXPECT_NEAR((paced.at(16).*narrow).send_limit_kbps, 30, 12);
    EXPECT_EQ((paced.at(23).*wide).back_offs, 0);
    EXPECT_EQ((paced.at(23).*narrow).send_limit_kbps, 0);
    EXPECT_LT(paced.at(23).up.rtt_ms, 130);
    // What was held back is not taken for loss.
    EXPECT_LT(paced.at(16).up.loss_down, 0.02);
    EXPECT_LT(paced.at(16).down.loss_down, 0.1);
    EXPECT_EQ(find_metric("inputs_applied")->value(paced.tally.total()), 1);
  }
}

// The worst moment depends on where the losses fall, so the middle seed counts.
TEST(BackOff, WorksBothWaysAtOnceUnderRandomLoss) {
  std::array<float, 5> worst_ms{};
  for (std::size_t i = 0; i < worst_ms.size(); ++i) {
    const Connection paced("rtt_ms = 100, jitter_ms = 5, loss = 0.2, rate_kbps = 28", 20, "", 0, i + 1);
    worst_ms[i] = paced.worst_rtt_ms(10, 21);
  }
  std::ranges::sort(worst_ms);
  EXPECT_LT(worst_ms[2], 700);
}

TEST(BackOff, IsNotSetOffByLossJitterOrANewRoute) {
  for (const char* link :
       {"rtt_ms = 200, jitter_ms = 10, loss = 0.5",
        "rtt_ms = 200, jitter_ms = 30, jitter_shape = 'pareto', loss = 0.3, burst_packets = 10",
        "rtt_ms = 60, jitter_ms = 5, loss = 0.2, phases = [{ at_s = 4, rtt_ms = 300 }, "
        "{ at_s = 8, rtt_ms = 600 }, { at_s = 12, for_s = 0.3, every_s = 3, extra_rtt_ms = 300 }]"}) {
    EXPECT_EQ(Connection(link, 20).back_offs(), 0) << link;
  }
}

// The cell of the trace is far wider than a match needs, except when it passes nothing. A fortieth of it is not.
TEST(BackOff, AnswersToTheCapacityOfACellularTraceAndNotToLossOnIt) {
  const std::string trace = testing::outside_data("traces/mahimahi-ATT-LTE-driving-2016").string();
  if (!std::filesystem::exists(trace + ".up")) GTEST_SKIP() << "the Mahimahi traces are not shipped";
  const testing::ScratchFolder folder;
  const auto link = [&](int one_in) {
    std::string keys = "rtt_ms = 60";
    for (const std::string way : {"up", "down"}) {
      std::ifstream whole(fmt::format("{}.{}", trace, way));
      std::string share, line;
      for (int number = 1; std::getline(whole, line); ++number) share += number % one_in == 0 ? line + "\n" : "";
      keys += fmt::format(", {}.trace = '{}'", way, folder.write(way, share).string());
    }
    return keys;
  };
  const Connection paced(link(40), 60), unpaced(link(40), 60, "back_off = false");
  EXPECT_GT(unpaced.median_rtt_ms(), 1000);
  EXPECT_LT(paced.median_rtt_ms(), unpaced.median_rtt_ms() / 2);
  EXPECT_EQ(Connection(link(1) + ", loss = 0.5", 60).samples.back().down.back_offs, 0);
}

TEST(BackOff, IsNotSetOffByAClockThatDrifts) {
  for (const int drift_ppm : {-20'000, 20'000}) {
    EXPECT_EQ(Connection("rtt_ms = 100", 15, "", drift_ppm).back_offs(), 0);
  }
}

}  // namespace
}  // namespace fairshot::harness
