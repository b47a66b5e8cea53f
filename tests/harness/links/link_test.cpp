// Each model against its settings. Seeds are fixed, and tolerances are about four standard errors.
#include <gmock/gmock.h>

#include <bit>

#include "link_probe.hpp"
#include "messages/errors.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using testing::link_spec;
using testing::probe;
using testing::Probed;

TEST(Link, PerfectLinkDeliversAtOnceAndInOrder) {
  const Probed probed = probe({}, {.packets = 100});
  EXPECT_THAT(probed.delays_ms, Each(0.0));
  EXPECT_EQ(probed.out_of_order + probed.copies, 0U);
}

TEST(Link, EachDirectionHasItsOwnDelayAtEverySize) {
  const LinkSpec spec = link_spec({{"up.delay_ms", 30.0}, {"down.delay_ms", 90.0}});
  for (const std::size_t bytes : {8, 1400, 9000}) {
    EXPECT_THAT(probe(spec, {.packets = 50, .bytes = bytes}).delays_ms, Each(DoubleNear(30, 1e-6)));
    EXPECT_THAT(probe(spec, {.packets = 50, .direction = Direction::down, .bytes = bytes}).delays_ms,
                Each(DoubleNear(90, 1e-6)));
  }
}

TEST(Link, DelayStaysFlatAtThousandsOfPacketsASecond) {
  const Probed probed = probe(link_spec({{"rtt_ms", 200.0}}), {.rate_hz = 3000, .packets = 180'000});
  EXPECT_NEAR(*std::min_element(probed.delays_ms.begin(), probed.delays_ms.end()), 100, 1e-6);
  EXPECT_NEAR(*std::max_element(probed.delays_ms.begin(), probed.delays_ms.end()), 100, 1e-6);
}

TEST(Link, JitterKeepsItsMeanAndDeviationNearZeroAndInOrder) {
  for (const char* shape : {"normal", "pareto", "uniform"}) {
    for (const double delay_ms : {100.0, 10.0, 6.0}) {
      for (const bool reorder : {true, false}) {
        SCOPED_TRACE(::testing::Message() << shape << " " << delay_ms << " " << reorder);
        const Probed probed = probe(
            link_spec({{"rtt_ms", 2 * delay_ms}, {"jitter_ms", 10.0}, {"jitter_shape", shape}, {"reorder", reorder}}));
        const bool heavy = shape == std::string("pareto");
        EXPECT_NEAR(probed.mean_ms(), delay_ms, heavy ? 0.6 : 0.3);
        EXPECT_NEAR(probed.deviation_ms(), 10, heavy ? 2 : 0.3);
        EXPECT_EQ(probed.share_above(-1e-9), 1);
        EXPECT_EQ(probed.loss(), 0);
        EXPECT_EQ(probed.out_of_order > 0, reorder);
        EXPECT_EQ(probed.counts.up.reordered, probed.out_of_order);
      }
    }
  }
}

TEST(Link, KeepingOrderAddsNoDelayAtAHighRate) {
  const Probed probed = probe(link_spec({{"rtt_ms", 20.0}, {"jitter_ms", 2.0}, {"reorder", false}}),
                              {.rate_hz = 2000, .packets = 100'000});
  EXPECT_NEAR(probed.mean_ms(), 10, 0.05);
  EXPECT_NEAR(probed.deviation_ms(), 2, 0.1);
}

TEST(Link, JitterHasItsShape) {
  for (const bool reorder : {true, false}) {
    const auto shaped = [&](const char* shape) {
      return probe(link_spec({{"rtt_ms", 200.0}, {"jitter_ms", 10.0}, {"jitter_shape", shape}, {"reorder", reorder}}),
                   {.rate_hz = 5});
    };
    const Probed normal = shaped("normal"), pareto = shaped("pareto");
    for (const double z : {-2.0, -1.0, 0.0, 1.0, 2.0}) {
      EXPECT_NEAR(normal.share_above(100 + 10 * z), std::erfc(z / std::sqrt(2.0)) / 2, 0.012);
    }
    // Index 4, mean 100 and deviation 10 put the floor at 92.93 and make the scale 21.21.
    EXPECT_EQ(pareto.share_above(92.9), 1);
    EXPECT_NEAR(pareto.share_above(92.93 + 21.21), 1.0 / 16, 0.006);
    EXPECT_NEAR(pareto.share_above(92.93 + 3 * 21.21), 1.0 / 256, 0.0015);
  }
}

TEST(Link, SuccessiveDelaysHaveTheirCorrelation) {
  const std::vector<double> ms =
      probe(link_spec({{"rtt_ms", 200.0}, {"jitter_ms", 10.0}, {"jitter_correlation", 0.25}})).delays_ms;
  double sum = 0;
  for (std::size_t i = 1; i < ms.size(); ++i) sum += (ms[i] - 100) * (ms[i - 1] - 100) / 100;
  EXPECT_NEAR(sum / static_cast<double>(ms.size()), 0.25, 0.04);
}

TEST(Link, LossHasItsRateAndRunLength) {
  const Probed independent = probe(link_spec({{"loss", 0.5}}));
  EXPECT_NEAR(independent.loss(), 0.5, 0.012);
  EXPECT_NEAR(independent.mean_loss_run(), 2, 0.07);
  const Probed bursts = probe(link_spec({{"loss", 0.2}, {"burst_packets", 8.0}}), {.packets = 100'000});
  EXPECT_NEAR(bursts.loss(), 0.2, 0.018);
  EXPECT_NEAR(bursts.mean_loss_run(), 8, 0.6);
  EXPECT_EQ(probe(link_spec({{"loss", 1.0}, {"burst_packets", 8.0}}), {.packets = 100}).loss(), 1);
}

TEST(Link, TimedBurstsKeepTheirLengthAndLossAtAnyPacketRate) {
  const LinkSpec spec = link_spec({{"loss", 0.2}, {"burst_ms", 100.0}});
  const Probed slow = probe(spec, {.rate_hz = 50, .packets = 40'000});
  const Probed fast = probe(spec, {.rate_hz = 400, .packets = 320'000});
  EXPECT_NEAR(fast.loss(), 0.2, 0.023);
  EXPECT_NEAR(fast.mean_loss_run() * 2.5, 100, 10);
  // The same moments are dark at both rates.
  for (std::size_t i = 0; i < slow.delays_ms.size(); ++i) ASSERT_EQ(slow.delays_ms[i], fast.delays_ms[8 * i]) << i;
  EXPECT_NEAR(achieved_figures(slow.counts.up).burst_ms, fast.mean_loss_run() * 2.5, 3);
  EXPECT_EQ(requested_figures(spec.up).burst_ms, 100);
  EXPECT_EQ(requested_figures(spec.up).burst_packets, 0);
}

TEST(Link, ABurstLengthReplacesTheOtherKindAndOutlastsUnrelatedPhases) {
  const LinkSpec wifi = link_spec({{"preset", "wifi"}, {"down.burst_ms", 50.0}});
  EXPECT_EQ((std::vector{wifi.up.burst_packets, wifi.up.burst_ms, wifi.down.burst_packets, wifi.down.burst_ms}),
            (std::vector<double>{2, 0, 0, 50}));
  const auto phased = [](const char* key, double value) {
    return probe(link_spec({{"loss", 0.2},
                            {"burst_ms", 500.0},
                            {"phases.0.at_s", 0.0},
                            {"phases.0.for_s", key == std::string("phases.0.duplicate") ? 0.05 : 0.1},
                            {"phases.0.every_s", 0.1},
                            {key, value}}));
  };
  EXPECT_NEAR(phased("phases.0.duplicate", 0.5).mean_loss_run(), 30, 9);
  EXPECT_LT(phased("phases.0.burst_packets", 2).mean_loss_run(), 2.2);
}

TEST(Link, GilbertElliottLosesInBothStates) {
  // Bad a fifth of the time. Two losses in a row: .2 * .7 * (.9 * .7 + .1 * .05) + .8 * .05 * (.975 * .05 + .025 * .7).
  const Probed probed = probe(link_spec({{"netem", "loss gemodel 2.5% 10% 70% 5%"}}), {.packets = 100'000});
  EXPECT_NEAR(probed.loss(), 0.18, 0.014);
  EXPECT_NEAR(probed.mean_loss_run(), 0.18 / (0.18 - 0.09155), 0.1);
}

TEST(Link, DuplicatesAndOvertakes) {
  const Probed probed = probe(link_spec({{"rtt_ms", 100.0}, {"duplicate", 0.1}, {"overtake", 0.25}}));
  EXPECT_NEAR(static_cast<double>(probed.copies) / 30'000, 0.1, 0.007);
  EXPECT_NEAR(probed.share_above(1), 0.75, 0.01);
  EXPECT_EQ(probed.loss(), 0);
}

TEST(Link, CorruptionFlipsOneBitAndSaysSo) {
  Link link(link_spec({{"corrupt", 0.2}}), 1, 0);
  const std::vector<std::byte> zeros(16);
  int corrupted = 0;
  for (int i = 0; i < 10'000; ++i) {
    link.send(Direction::down, i, zeros);
    const Arrival arrival = *link.receive(Direction::down, i);
    int bits = 0;
    for (const std::byte byte : arrival.bytes) bits += std::popcount(static_cast<unsigned>(byte));
    ASSERT_EQ(bits, arrival.corrupted ? 1 : 0);
    corrupted += bits;
  }
  EXPECT_NEAR(corrupted, 2000, 160);
}

TEST(Link, RateLimitCountsOverheadAndItsQueueIsFinite) {
  // 97 + 28 bytes take 10 ms at 100 kbit/s.
  const LinkSpec spec = link_spec({{"rate_kbps", 100.0}, {"queue_packets", 10.0}});
  EXPECT_THAT(probe(spec, {.rate_hz = 50, .packets = 50, .bytes = 97}).delays_ms, Each(DoubleNear(10, 1e-6)));
  const Probed flood = probe(spec, {.rate_hz = 400, .packets = 8000, .bytes = 97});
  EXPECT_NEAR(flood.loss(), 0.75, 0.002);
  EXPECT_NEAR(flood.mean_ms(), 99, 2);
  EXPECT_EQ(flood.share_above(100.001), 0);
  EXPECT_EQ(flood.counts.up.overflowed, flood.counts.up.lost);
  const Probed timed =
      probe(link_spec({{"rate_kbps", 100.0}, {"queue_ms", 30.0}}), {400, 8000, Direction::up, false, 97});
  EXPECT_NEAR(timed.mean_ms(), 39, 2);
}

TEST(Link, PhasesLayerAndRepeat) {
  const LinkSpec spec = link_spec({{"rtt_ms", 40.0},
                                   {"phases.0.at_s", 3.5},
                                   {"phases.0.rtt_ms", 100.0},
                                   {"phases.1.at_s", 0.5},
                                   {"phases.1.for_s", 1.0},
                                   {"phases.1.every_s", 4.0},
                                   {"phases.1.extra_rtt_ms", 200.0},
                                   {"phases.2.at_s", 6.5},
                                   {"phases.2.for_s", 1.0},
                                   {"phases.2.up.outage", true}});
  const auto seconds = [&](Direction direction) {
    std::vector<double> ms = probe(spec, {.rate_hz = 1, .packets = 10, .direction = direction}).delays_ms;
    for (double& delay : ms) delay = std::round(delay);
    return ms;
  };
  EXPECT_EQ(seconds(Direction::up), (std::vector<double>{20, 120, 20, 20, 50, 150, 50, lost_probe, 50, 150}));
  EXPECT_EQ(seconds(Direction::down), (std::vector<double>{20, 120, 20, 20, 50, 150, 50, 50, 50, 150}));
}

TEST(Link, StreamsAreKeyedBySeedClientDirectionAndPurpose) {
  const LinkSpec spec = link_spec({{"loss", 0.5}});
  const std::vector<double> first = probe(spec, {.packets = 200}).delays_ms;
  EXPECT_EQ(first, probe(spec, {.packets = 200}).delays_ms);
  EXPECT_EQ(first, probe(link_spec({{"loss", 0.5}, {"duplicate", 0.5}}), {.packets = 200}).delays_ms);
  EXPECT_NE(first, probe(spec, {.packets = 200, .seed = 2}).delays_ms);
  EXPECT_NE(first, probe(spec, {.packets = 200, .client = 1}).delays_ms);
  EXPECT_NE(first, probe(spec, {.packets = 200, .direction = Direction::down}).delays_ms);
}

TEST(Link, AchievedFiguresAreThoseMeasuredOutside) {
  const LinkSpec spec = link_spec({{"rtt_ms", 80.0}, {"jitter_ms", 5.0}, {"loss", 0.1}, {"burst_packets", 3.0}});
  const Probed probed = probe(spec);
  const PathFigures achieved = achieved_figures(probed.counts.up), requested = requested_figures(spec.up);
  EXPECT_NEAR(achieved.delay_ms, probed.mean_ms(), 1e-3);
  EXPECT_NEAR(achieved.jitter_ms, probed.deviation_ms(), 1e-3);
  EXPECT_NEAR(achieved.loss, probed.loss(), 1e-12);
  EXPECT_NEAR(achieved.burst_packets, probed.mean_loss_run(), 1e-12);
  EXPECT_EQ(requested.delay_ms, 40);
  EXPECT_EQ(requested.burst_packets, 3);
}

TEST(Replay, LostRunBlacksOutBothDirectionsAndEchoesLoseWhatProbesDid) {
  const testing::ScratchFolder folder;
  std::string list = "rtt_ms\n";
  for (int i = 0; i < 1000; ++i) list += (i >= 500 && i < 550) || i % 100 == 70 ? "lost\n" : "200\n";
  const LinkSpec spec = link_spec({{"trace", folder.write("a.txt", list).string()}, {"trace_interval_ms", 10.0}});
  for (const std::uint64_t client : {0, 1, 2}) {
    const Probed echo = probe(spec, {.rate_hz = 100, .packets = 1000, .echo = true, .client = client});
    EXPECT_NEAR(echo.loss(), 0.06, 1e-9);
    EXPECT_THAT(echo.answered(), Each(DoubleNear(200, 1e-3)));
  }
  for (const Direction direction : {Direction::up, Direction::down}) {
    EXPECT_NEAR(probe(spec, {100, 1000, direction}).loss(), 0.055, 1e-9);
  }
  EXPECT_NE(probe(spec, {.rate_hz = 100, .packets = 1000}).delays_ms,
            probe(spec, {.rate_hz = 100, .packets = 1000, .client = 1}).delays_ms);
}

TEST(Replay, StarlinkLogEchoesToItsOwnLossAndDelay) {
  const std::filesystem::path file = testing::outside_data("traces/ping-linux-starlink-isl.txt");
  if (!exists(file)) GTEST_SKIP() << file << " is not shipped with the project";
  const Probed echo = probe(link_spec({{"trace", file.string()}}), {.rate_hz = 200, .packets = 30'765, .echo = true});
  const DelayFigures figures = delay_figures({.delays_ms = echo.delays_ms});
  EXPECT_NEAR(figures.loss, 0.0326, 0.001);
  EXPECT_NEAR(figures.p50_ms, 151, 1);
  EXPECT_NEAR(figures.p95_ms, 199, 5);
  EXPECT_NEAR(figures.p99_ms, 217, 3);
}

TEST(Replay, HeaderOrPlaceSaysWhetherDelaysAreOneWay) {
  const testing::ScratchFolder folder;
  const auto delay_ms = [&](const char* key, const std::string& header) {
    return probe(link_spec({{key, folder.write("a.txt", header + "\n80\n80\n").string()}}), {.packets = 9}).mean_ms();
  };
  EXPECT_NEAR(delay_ms("trace", "delay_ms"), 40, 1e-3);
  EXPECT_NEAR(delay_ms("up.trace", "delay_ms"), 80, 1e-3);
  EXPECT_NEAR(delay_ms("trace", "one_way_ms"), 80, 1e-3);
  EXPECT_NEAR(delay_ms("up.trace", "rtt_ms"), 40, 1e-3);
}

TEST(Replay, MahimahiPasses1500BytesAtEachOpportunity) {
  const testing::ScratchFolder folder;
  const LinkSpec spec = link_spec({{"trace", folder.write("a.up", "10\n10\n40\n").string()}, {"queue_packets", 20.0}});
  // 4,500 bytes in 40 ms is 225 packets of 500 bytes a second.
  EXPECT_NEAR(probe(spec, {.rate_hz = 900, .packets = 18'000, .bytes = 472}).loss(), 0.75, 0.002);
  // A lone packet waits 5 ms on average for a quarter of the time, and 15 ms for the rest.
  const Probed sparse = probe(spec, {.rate_hz = 9.137, .packets = 3000});
  EXPECT_NEAR(sparse.mean_ms(), 12.5, 0.2);
  EXPECT_EQ(sparse.loss(), 0);
}

TEST(LinkSpec, KeysBeatNetemWhichBeatsAPreset) {
  const LinkSpec spec =
      link_spec({{"up.loss", "0.3"}, {"loss", 0.2}, {"netem", "loss 10% delay 7ms"}, {"preset", "Wi-Fi"}});
  EXPECT_EQ(spec.up.loss, 0.3);
  EXPECT_EQ(spec.down.loss, 0.2);
  EXPECT_EQ(spec.down.delay_ms, 7);
  EXPECT_EQ(spec.down.jitter_ms, 6);
}

TEST(LinkSpec, PresetsGiveTheirDocumentedRoundTrips) {
  for (const auto& [name, rtt_ms] :
       {std::pair{"fibre", 12}, {"wifi", 30}, {"lte", 65}, {"starlink", 45}, {"intercontinental", 180}}) {
    EXPECT_NEAR(probe(link_spec({{"preset", name}}), {.packets = 10'000, .echo = true}).mean_ms(), rtt_ms, 1.5) << name;
  }
}

TEST(LinkSpec, NetemHasTheUnitsOfTc) {
  const PathSpec path = link_spec({{"netem",
                                    "tc qdisc add dev eth0 root netem delay 0.1s 20ms 25% distribution normal loss 10% "
                                    "50% duplicate 1 corrupt 0.1% reorder 25% 50% rate 2kbps limit 50"}})
                            .down;
  EXPECT_THAT((std::vector{path.delay_ms, path.jitter_ms, path.jitter_correlation, path.loss, path.burst_packets,
                           path.duplicate, path.corrupt, path.overtake, path.rate_kbps, path.queue_packets}),
              ::testing::Pointwise(DoubleNear(1e-9), {100., 20., .25, .1, 1 / .45, .01, .001, .25, 16., 50.}));
  const Probed uniform = probe(link_spec({{"netem", "delay 50000 10ms"}}));
  EXPECT_EQ(uniform.share_above(40) - uniform.share_above(60), 1);
  EXPECT_NEAR(uniform.share_above(55), 0.25, 0.01);
}

TEST(LinkSpec, NetemIsReadAsTcShowsIt) {
  for (const auto& [shown, typed] : std::vector<std::pair<std::string, std::string>>{
           {"qdisc netem 8002: root refcnt 2 limit 500 delay 60ms  5ms loss 2%", "limit 500 delay 60ms 5ms loss 2%"},
           {"qdisc noqueue 0: dev lo root refcnt 2\nqdisc netem 10: dev eth0 parent 1:1 delay 9.0ms reorder 25% 50% "
            "gap 1"
            " seed 123\n Sent 0 bytes 0 pkt",
            "delay 9ms reorder 25%"},
           {"loss gemodel p 1% r 10% 1-h 70% 1-k 0.1%", "loss gemodel 1% 10% 70% 0.1%"},
           {"loss state p13 1% p31 10% p32 0% p23 100% p14 0%", "loss gemodel p 1% r 10%"}}) {
    EXPECT_EQ(canonical_text(link_spec({{"netem", shown}})), canonical_text(link_spec({{"netem", typed}})));
  }
  EXPECT_NEAR(probe(link_spec({{"netem", "delay 10ms reorder 100% gap 5"}})).share_above(1), 0.8, 0.01);
}

TEST(LinkSpec, NetemClipsDelaysAndQueuesAsTheKernelDoes) {
  // Uniform from -90 to 110 ms, and never negative.
  const Probed clipped = probe(link_spec({{"netem", "delay 10ms 100ms"}}));
  EXPECT_NEAR(clipped.mean_ms(), 110.0 * 110 / 400, 0.9);
  EXPECT_NEAR(clipped.share_above(1e-6), 0.55, 0.012);
  EXPECT_EQ(clipped.share_above(110.01), 0);

  const LinkSpec rated = link_spec({{"netem", "delay 50ms 40ms rate 10mbit"}});
  EXPECT_EQ(rated.up.queue_packets, 1000);
  const Probed held = probe(rated, {.rate_hz = 25});
  EXPECT_EQ(held.out_of_order, 0U);
  // A packet waits by as much as the one before it is over 40 ms slower: 80 / 48 ms on average.
  EXPECT_NEAR(held.mean_ms(), 50 + 80.0 / 48, 0.5);
  EXPECT_GT(probe(link_spec({{"netem", "delay 50ms 40ms rate 10mbit"}, {"reorder", true}})).out_of_order, 0U);
}

TEST(Link, AQueueDrainsAtTheRateThatHoldsWhenEachPacketsTurnComes) {
  // 125 bytes take 1 s during the phase, and otherwise 10 ms or no time. 18 of its 20 packets are left when it ends.
  for (const double rate_kbps : {100.0, 0.0}) {
    const LinkSpec spec = link_spec(
        {{"rate_kbps", rate_kbps}, {"phases.0.at_s", 5.0}, {"phases.0.for_s", 2.0}, {"phases.0.rate_kbps", 1.0}});
    const std::vector<double> ms = probe(spec, {.rate_hz = 10, .packets = 100, .bytes = 97}).delays_ms;
    const double each_ms = rate_kbps / 10;
    EXPECT_NEAR(ms[50], 1000, 1e-6);
    EXPECT_NEAR(ms[52], 1800 + each_ms, 1e-6);
    EXPECT_NEAR(ms[69], 100 + 18 * each_ms, 1e-6);
    EXPECT_NEAR(ms[80], each_ms, 1e-6);
  }
}

TEST(LinkSpec, BadSettingsNameThePlaceAndCause) {
  const std::vector<std::pair<std::vector<LinkSetting>, std::string>> cases{
      {{{"up.jiter_ms", 1.0}}, "did you mean 'jitter_ms'"},
      {{{"loss", 20.0}}, "for 20%, write 0.2"},
      {{{"rtt_ms", "fast"}}, "must be a number"},
      {{{"rtt_ms", NAN}}, "must be a number"},
      {{{"delay_ms", 5.0}}, "for one direction"},
      {{{"jitter_ms", 5.0}}, "needs a delay"},
      {{{"loss", 0.8}, {"burst_packets", 2.0}}, "at least 4"},
      {{{"burst_ms", 50.0}, {"burst_packets", 2.0}}, "keep burst_ms or burst_packets"},
      {{{"preset", "starlnk"}}, "did you mean 'starlink'"},
      {{{"netem", "delay 5mbit"}}, "wrong unit"},
      {{{"netem", "slot 1ms"}}, "not supported"},
      {{{"phases.0.loss", 0.5}}, "no at_s"},
      {{{"trace", "absent.txt"}}, "absent.txt: cannot be read"}};
  for (const auto& [settings, cause] : cases) {
    EXPECT_THAT(
        [&settings = settings] { link_spec(settings); },
        ::testing::ThrowsMessage<InputError>(AllOf(::testing::StartsWith("test.toml:7"), ::testing::HasSubstr(cause))));
  }
}

TEST(LinkSpec, CanonicalTextFollowsBehaviourAndNotSpelling) {
  const testing::ScratchFolder folder;
  const auto traced = [&](const char* name, const char* text) {
    return canonical_text(link_spec({{"trace", folder.write(name, text).string()}}));
  };
  EXPECT_EQ(traced("a.txt", "9.5\n7\n"), traced("b.txt", "9.5\r\n7\r\n"));
  EXPECT_NE(traced("a.txt", "9.5\n7\n"), traced("a.txt", "9.5\n8\n"));
  const std::string plain = canonical_text(link_spec({{"rtt_ms", 100.0}}));
  EXPECT_EQ(plain, canonical_text(link_spec({{"netem", "delay 50ms"}})));
  EXPECT_NE(plain, canonical_text(link_spec({{"rtt_ms", 100.0}, {"down.loss", 0.01}})));
  EXPECT_NE(plain, canonical_text(link_spec({{"rtt_ms", 100.0}, {"phases.0.at_s", 1.0}, {"phases.0.outage", true}})));
}

}  // namespace
}  // namespace fairshot::harness
