#include "harness/traces/trace.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "harness/support/input_error.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

constexpr double lost = lost_probe;

Trace expect_delays(const std::string& text, const std::vector<double>& delays_ms) {
  Trace trace = parse_trace(text, "log.txt");
  EXPECT_THAT(trace.delays_ms, ::testing::Pointwise(::testing::DoubleEq(), delays_ms)) << text;
  return trace;
}

std::string reply(int sequence, const std::string& ms, const std::string& tail = "") {
  return fmt::format("64 bytes from 192.0.2.1: icmp_seq={} ttl=57 time={} ms{}\n", sequence, ms, tail);
}

const std::string linux_header = "PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.\n";

TEST(PingLog, LinuxCountsLossesAtBothEndsAndFirstRepliesOnly) {
  const Trace trace = expect_delays(
      linux_header + reply(2, "10.5") + reply(2, "99", " (DUP!)") + reply(4, "12") + reply(3, "250") +
          "From 192.0.2.9 icmp_seq=5 Destination Host Unreachable\n^C\n--- 192.0.2.1 ping statistics ---\n"
          "6 packets transmitted, 3 received, +1 duplicates, +1 errors, 50% packet loss, time 1000ms\n"
          "rtt min/avg/max/mdev = 10.5/92.8/250.0/97.4 ms\n",
      {lost, 10.5, 250, 12, lost, lost});
  EXPECT_EQ(trace.interval_ms, 200);
}

TEST(PingLog, ATimeoutThatIsAnsweredLaterIsNoLoss) {
  expect_delays("PING a.example (192.0.2.1): 56 data bytes\n" + reply(0, "20") + "Request timeout for icmp_seq 1\n" +
                    reply(2, "21") + reply(1, "1500.25") +
                    "3 packets transmitted, 3 packets received, 0.0% packet loss\n",
                {20, 1500.25, 21});
  expect_delays(reply(1, "20") + "no answer yet for icmp_seq=2\n" + reply(2, "1200") + "no answer yet for icmp_seq=3\n",
                {20, 1200, lost});
}

TEST(PingLog, SequenceNumbersWrapAndRestart) {
  expect_delays(reply(65534, "1") + reply(0, "3") + reply(65535, "2") + reply(2, "4"), {1, 2, 3, lost, 4});
  expect_delays(linux_header + reply(1, "1") + reply(2, "2") + linux_header + reply(2, "3"), {1, 2, lost, 3});
  expect_delays(reply(1, "1") + reply(5, "2") + reply(1, "3"), {1, lost, lost, lost, 2, 3});
  expect_delays(reply(5000, "1") + reply(5001, "2"), {1, 2});
}

TEST(PingLog, StampsGiveTheIntervalAcrossMidnight) {
  EXPECT_NEAR(
      expect_delays("[1700000000.100] " + reply(1, "100") + "[1700000000.510] " + reply(3, "10"), {100, lost, 10})
          .interval_ms,
      250, 1e-3);
  std::string log;
  int sequence = 0;
  for (const char* time : {"23:59:59.1", "23:59:59.6", "00:00:00.1", "00:00:00.6"}) {
    log += fmt::format("2026-01-02T{} {}", time, reply(sequence++, "8"));
  }
  EXPECT_NEAR(expect_delays(log, {8, 8, 8, 8}).interval_ms, 500, 1e-6);
}

TEST(PingLog, StampsMayBeCoarserThanTheInterval) {
  std::string log;
  for (int i = 0; i <= 50; ++i)
    log += fmt::format("Jan 02 10:00:{:02} {}", i / 5, reply(i, std::to_string(20 + i % 3)));
  EXPECT_NEAR(parse_trace(log, "log.txt").interval_ms, 200, 1e-6);
}

TEST(DelayTable, AsASpreadsheetSavesIt) {
  for (const char* text : {"date;seq;rtt\n46000,5;1;1.220,5\n46000,500011574;2;18,25\nTotal;3;1.238,75\n",
                           "time,rtt\n(ms),(s)\n0,1.2205\n1000,0.01825\n", "t,rtt_ms\n0,\"1,220.5\"\n1,18.25\n"}) {
    EXPECT_NEAR(expect_delays(text, {1220.5, 18.25}).interval_ms, 1000, 0.1) << text;
  }
}

TEST(PingLog, OtherLanguagesAndBusyBox) {
  expect_delays(
      "64 Bytes von 192.0.2.1: icmp_seq=1 ttl=57 Zeit=12,5 ms\n"
      "2 Pakete übertragen, 1 empfangen, 50% Paketverlust, Zeit 1001ms\n",
      {12.5, lost});
  expect_delays("64 bytes from 192.0.2.1: seq=0 ttl=64 time=0.250 ms\n", {0.25});
  expect_delays(
      "Ping wird ausgef\x81hrt f\x81r 192.0.2.1 mit 32 Bytes Daten:\r\nZeit\x81"
      "berschreitung der Anforderung.\r\n"
      "Antwort von 192.0.2.1: Bytes=32 Zeit=14ms TTL=57\r\n\r\nPing-Statistik f\x81r 192.0.2.1:\r\n"
      "    Pakete: Gesendet = 2, Empfangen = 1, Verloren = 1\r\n    (50% Verlust),\r\n"
      "Ca. Zeitangaben in Millisek.:\r\n    Minimum = 14ms, Maximum = 14ms, Mittelwert = 14ms\r\n",
      {lost, 14});
  expect_delays("Réponse de 192.0.2.1 : octets=32 temps=9 ms TTL=57\nDélai d’attente de la demande dépassé.\n",
                {9, lost});
  expect_delays("Ответ от 192.0.2.1: число байт=32 время=41мс TTL=57\n", {41});
  expect_delays("来自 192.0.2.1 的回复: 字节=32 时间=7ms TTL=57\n请求超时。\n", {7, lost});
}

TEST(PingLog, WindowsAsPowerShellSavesIt) {
  const std::string log =
      "PS C:\\> ping -t 2001:db8::1\r\n\r\nPinging 2001:db8::1 with 32 bytes of data:\r\n"
      "Reply from 2001:db8::1: time<1ms\r\nRequest timed out.\r\nReply from 2001:db8::9: Destination host "
      "unreachable.\r\n"
      "General failure.\r\nReply from 2001:db8::1: time=31ms\r\n\r\nPing statistics for 2001:db8::1:\r\n"
      "    Packets: Sent = 5, Received = 3, Lost = 2 (40% loss),\r\nApproximate round trip times in milli-seconds:\r\n"
      "    Minimum = 0ms, Maximum = 31ms, Average = 15ms\r\nControl-C\r\n^C\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : log) utf16 += {c, '\0'};
  expect_delays(log, {0.5, lost, lost, lost, 31});
  expect_delays(utf16, {0.5, lost, lost, lost, 31});
}

TEST(Irtt, LostIsAString) {
  const Trace trace = expect_delays(R"({"config": {"params": {"interval": 20000000}}, "round_trips": [
      {"seqno": 0, "lost": "false", "delay": {"rtt": 16500000, "send": -9000000000}},
      {"seqno": 1, "lost": "true_up", "delay": {}}]})",
                                    {16.5, lost});
  EXPECT_EQ(trace.interval_ms, 20);
}

TEST(DelayTable, EveryWayOfSavingGivesTheSameDelays) {
  for (const char* text :
       {"time_s,rtt_ms\n0,20.5\n0.05,\n0.1,18\n", "\xef\xbb\xbfTime (s);RTT (ms)\r\n0;20,5\r\n0,05;lost\r\n;\r\n0,1;18",
        "Latency report\n\n\"t_ms\"\t\"Latency [us]\"\r0\t20500\r50\tNaN\r100\t18000\r",
        "# time rtt (s) rtt_var\n0 0.0205 1\n# pause\n0.05 -1 1\n0.1 0.018 1\n",
        "seq,timestamp,host,pingMs\n7,1700000000000,\"a,b\",20.5\n9,1700000000100,c,18\n",
        "time,rtt,lost\n10:00:00.00,20.5 ms,0\n10:00:00.05,0,1\n10:00:00.10,0.018s,0\n"}) {
    EXPECT_NEAR(expect_delays(text, {20.5, lost, 18}).interval_ms, 50, 1e-3) << text;
  }
  for (const char* text : {"20.5\n*\n18\n", "20,5\n\ntimeout\n18\n", "Office\nRound trip (seconds)\n0.0205\n-\n0.018\n",
                           "us\n20500\n-1\n18000\n", "Delays\n20.5\nlost\n18\n", "20.5ms\nlost\n18 ms\n"}) {
    EXPECT_TRUE(expect_delays(text, {20.5, lost, 18}).interval_assumed) << text;
  }
  expect_delays("50\n50\n52\n", {50, 50, 52});
}

TEST(Trace, AmbiguousOrBrokenFilesAreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "log.txt: the file is empty"},
      {"hello\n", "log.txt: not a ping log"},
      {"rtt_us\nerror\n20500\n", "log.txt:2: 'error' is not a delay"},
      {"t,rtt\n0,#VALUE!\n1,20\n", "log.txt:2: '#value!' is not a delay"},
      {"time_s,value\n0,20\n1,25\n1,22\n", "log.txt:2: no header says"},
      {"12.5\n13\nfast\n", "log.txt:3: 'fast' is not a delay"},
      {"12.5\n-4\n", "log.txt:2: a delay of -4 ms"},
      {"0.021\n0.019\n", "seconds or milliseconds"},
      {"1,20\n2,25\n3,22\n", "part two columns"},
      {"rtt_ms\n980\n1,204\n", "log.txt:3: the comma may be a decimal one or mark thousands"},
      {"0.0 20.5\n0.1 21.5\n", "no header says which column"},
      {"t,rtt_ms\n0,20,5\n", "log.txt:2: the row has 3 cells"},
      {"up_delay,down_delay\n1,2\n", "could be the delay"},
      {"1\n", "delays or a Mahimahi trace"},
      {"Request timeout for icmp_seq 0\n", "no probe was answered"},
      {linux_header + reply(1, "1") + "999999999 packets transmitted, 1 received, 99% packet loss\n", "over the limit"},
      {R"({"round_trips": [{"lost": "false"}]})", "round_trips[0]"},
      {"{\"a\":" + std::string(1000, '['), "nested deeper"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([&text = text] { parse_trace(text, "log.txt"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }
}

TEST(Trace, RealCapturesGiveTheirPublishedFigures) {
  const std::filesystem::path folder = testing::outside_data("traces");
  if (!exists(folder)) GTEST_SKIP() << folder << " is not shipped with the project";
  const std::vector<std::pair<std::string, std::vector<double>>> delays{
      {"ping-linux-starlink-isl.txt", {10'337, 10'000, 151, 199, 217, 388}},
      {"ping-windows7.txt", {10, 10, 96, 194, 194, 194}},
      {"irtt-lens-example.json", {5, 5, 16.6, 17.3, 17.3, 17.3}},
      {"5g-urban-n78-driving.txt", {4296, 4296, 16, 22, 26, 80}},
      {"rtt-list-nist.txt", {13'448, 13'448, 186.2, 210.4, 220.9, 499.4}}};
  for (const auto& [name, expected] : delays) {
    const Trace trace = read_trace(folder / name);
    const DelayFigures got = delay_figures(trace);
    EXPECT_THAT((std::vector{static_cast<double>(trace.delays_ms.size()), static_cast<double>(got.answered), got.p50_ms,
                             got.p95_ms, got.p99_ms, got.max_ms}),
                ::testing::Pointwise(::testing::DoubleNear(0.05), expected))
        << name;
  }
  for (const auto& [way, mbps, gap_ms] : {std::tuple{"down", 4.56, 1123}, {"up", 1.91, 4061}}) {
    const CapacityFigures got =
        capacity_figures(read_trace(folder / fmt::format("mahimahi-ATT-LTE-driving-2016.{}", way)));
    EXPECT_NEAR(got.mean_mbps, mbps, 0.005);
    EXPECT_EQ(got.longest_gap_ms, gap_ms);
  }
}

}  // namespace
}  // namespace fairshot::harness
