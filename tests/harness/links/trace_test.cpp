#include "network/traces/trace.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fairshot/random.hpp"
#include "link_probe.hpp"
#include "messages/errors.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

constexpr double lost = lost_probe;

Trace expect_delays(const std::string& text, const std::vector<double>& delays_ms, const TraceOptions& options = {}) {
  Trace trace = parse_trace(text, "log.txt", options);
  EXPECT_THAT(trace.delays_ms, ::testing::Pointwise(::testing::DoubleEq(), delays_ms)) << text;
  return trace;
}

std::string reply(int sequence, const std::string& ms, const std::string& tail = "") {
  return fmt::format("64 bytes from 192.0.2.1: icmp_seq={} ttl=57 time={} ms{}\n", sequence, ms, tail);
}

void expect_refusal(const std::string& text, const std::string& cause, const TraceOptions& options = {}) {
  EXPECT_THAT([&] { parse_trace(text, "log.txt", options); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)))
      << text.substr(0, 300);
}

/// A table with a row at each time, whose delays are all 30 ms.
std::string timed_table(const std::vector<double>& times_s) {
  std::string table = "time_s,rtt_ms\n";
  for (const double time_s : times_s) table += fmt::format("{},30\n", time_s);
  return table;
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
  expect_delays(reply(1, "1") + reply(1, "2") + reply(1, "3"), {1, 2, 3});
  expect_delays(reply(3, "\x1b[1;31m9\x1b[m") + "4 packets transmitted, 1 received, 75% packet loss\n",
                {lost, lost, 9, lost});
  expect_delays(reply(1, "1") + "64 bytes from 192.0.2.1: icmp_seq=2 ttl=57 ti", {1});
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
  expect_delays("来自 192.0.2.1 的回复: 字节=32 时间=7ms TTL=57\n请求超时。\n请求超时\n", {7, lost, lost});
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
        "seq,timestamp,note,pingMs\n7,1700000000000,\"a,b\",20.5\n9,1700000000100,c,18\n",
        "time,rtt,lost\n10:00:00.00,20.5 ms,0\n10:00:00.05,0,1\n10:00:00.10,0.018s,0\n"}) {
    EXPECT_NEAR(expect_delays(text, {20.5, lost, 18}).interval_ms, 50, 1e-3) << text;
  }
  for (const char* text : {"20.5\n*\n18\n", "20,5\n\ntimeout\n18\n", "Office\nRound trip (seconds)\n0.0205\n-\n0.018\n",
                           "us\n20500\n-1\n18000\n", "Delays\n20.5\nlost\n18\n", "20.5ms\nlost\n18 ms\n"}) {
    EXPECT_TRUE(expect_delays(text, {20.5, lost, 18}).interval_assumed) << text;
  }
  expect_delays("50\n50\n52\n", {50, 50, 52});
  expect_delays("us\ntimeout\n# back\n2500\n", {lost, 2.5});
}

TEST(PingLog, ATranslationMayRenameEveryField) {
  const std::vector<std::pair<std::string, std::string>> languages{
      {"64 bajtů z\u00a0192.0.2.1: pořadí={} TTL=57 čas={} ms\n",
       "5 paketů odesláno, 3 přijato, 40% ztráta, čas 400 ms"},
      {"64 octets\n de 192.0.2.1 icmp_seq={} ttl=57 temps={} ms\n",
       "5 paquets transmis, 3 reçus, 40 % perdus, temps 400 ms"},
      {"64 バイト 送信元 192.0.2.1: icmp_seq={} ttl=57 時間={}ミリ秒\n", "送信 5, 受信 3, 損失 40%, 時間 400ミリ秒"},
      {"64 字节，来自 192.0.2.1: icmp_seq={} ttl=57 时间={} 毫秒\n",
       "已发送 5 个包， 已接收 3 个包, 40% 丢失, 耗时 400 毫秒"},
      {"64 bayt 192.0.2.1'den: sıra={} ttl=57 süre={} ms\n", "5 paket iletildi, 3 alındı, %40,0 kayıp, zaman 400ms"},
      {"64 байт от 2001:db8::1: номер пакета={} ident=7 срок=57 время={} мс\n",
       "5 послано, 3 получено, 40% потерь, время 400мс"}};
  for (const auto& [line, footer] : languages) {
    std::string log = "PING h (192.0.2.1) 56(84)\n";
    for (const int number : {1, 3, 4}) log += fmt::format(fmt::runtime(line), number, 20.5 + number);
    log += "送信元 192.0.2.9 icmp_seq=5 届きません\n" + footer;
    EXPECT_EQ(expect_delays(log, {21.5, lost, 23.5, 24.5, lost}).interval_ms, 100) << line;
  }
}

TEST(PingLog, FpingAndIrttsConsole) {
  const std::string fping =
      "[1700000000.020] a.example : [0], 64 bytes, 20.0 ms (20.0 avg, 0% loss)\n"
      "[1700000000.100] b.example : [0], timed out (NaN avg, 100% loss)\n"
      "[1700000000.250] b.example : [1], 64 bytes, 9.5 ms (9.5 avg, 50% loss)\n"
      "[1700000000.430] a.example : [2], 64 bytes, 30.0 ms (25.0 avg, 33% loss)\n"
      "a.example : xmt/rcv/%loss = 4/2/50%, min/avg/max = 20.0/25.0/30.0\nb.example : xmt/rcv/%loss = 2/1/50%\n";
  EXPECT_NEAR(expect_delays(fping, {20, lost, 30, lost}, {.host = "a.example"}).interval_ms, 200, 1e-3);
  expect_delays(fping, {lost, 9.5}, {.host = "B.example"});
  expect_refusal(fping, "several hosts: 'a.example', 'b.example'");
  expect_delays(
      "[Connecting] connecting to a.example\nseq=1 rtt=1.5s rd=24ms sd=1.476s ipdv=n/a\nseq=2 rtt=250µs rd=1ms\n"
      "seq=3 rtt=40ms rd=20ms\n  packets sent/received: 5/3 (40.00% loss)\n",
      {lost, 1500, 0.25, 40, lost});
}

TEST(PingLog, TwoHostsAreNotMerged) {
  const std::string log = "PING a.example (192.0.2.1) 56(84) bytes\nPING b.example (2001:db8::2) 56 data bytes\n" +
                          reply(1, "10") + "64 bytes from 2001:db8::2: icmp_seq=1 ttl=5 time=70 ms\n" + reply(2, "11") +
                          "--- b.example ping statistics ---\n3 packets transmitted, 1 received, 67% packet loss\n"
                          "--- a.example ping statistics ---\n2 packets transmitted, 2 received, 0% packet loss\n";
  expect_refusal(log, "several hosts: 'a.example', 'b.example'");
  expect_delays(log, {10, 11}, {.host = "192.0.2.1"});
  expect_delays(log, {70, lost, lost}, {.host = "b.example"});
}

TEST(PingLog, WindowsTimeoutsLastAsLongAsItWaited) {
  const auto log = [](bool stamped, const std::string& outcomes) {
    std::string text;
    int second = 0;
    for (const char outcome : outcomes) {
      second += outcome == 'x' ? 5 : 1;
      text += stamped ? fmt::format("1/5/2026 11:59:{:02} PM - ", second) : "";
      text += outcome == 'x' ? "Request timed out.\n" : "Reply from 192.0.2.1: bytes=32 time=40ms TTL=57\n";
    }
    return text;
  };
  for (const bool stamped : {true, false}) {
    for (const char* outcomes : {".....xxx..........", "xxx...............", "...............xxx"}) {
      const DelayFigures figures = delay_figures(parse_trace(log(stamped, outcomes), "log.txt"));
      EXPECT_NEAR(figures.longest_outage_s, 15, 1e-6) << outcomes;
      EXPECT_NEAR(figures.duration_s, 30, 1e-6) << outcomes;
    }
  }
  const testing::ScratchFolder folder;
  const LinkSpec spec =
      testing::link_spec({{"trace", folder.write("a.txt", log(true, ".....xxx..........")).string()}});
  EXPECT_NEAR(testing::probe(spec, {.rate_hz = 100, .packets = 3000, .echo = true}).loss(), 0.5, 0.005);
  EXPECT_NEAR(requested_figures(spec.up).loss, 0.5, 1e-9);
}

TEST(PingLog, OnlyASentenceIsALostProbeOnWindows) {
  // Big5's full stop ends in an ASCII letter, and Spanish cuts the unit of a short time.
  expect_delays(
      "Ping 192.0.2.1 (32):\n\xa6\x5e 192.0.2.1: a=32 b=7ms TTL=57\n\xad\x6e\xa1\x43\n10:00:07 수요일\n"
      "Respuesta desde 192.0.2.1: bytes=32 tiempo<1m TTL=64\nPress any key to continue . . .\n",
      {7, lost, 0.5});
}

TEST(PingLog, AWindowsLogOfRepliesAloneDoesNotHideItsTimeouts) {
  std::string log;
  for (const int second : {0, 1, 2, 3, 24, 25, 26})
    log += fmt::format("10:00:{:02} Reply from 192.0.2.1: bytes=32 time=40ms TTL=57\n", second);
  expect_refusal(log, "waits that may be timeouts; say 'loss' or 'ignore' with --gaps");
  EXPECT_NEAR(delay_figures(parse_trace(log, "log.txt", {.gaps = "loss"})).outage_s, 20, 1e-6);
  EXPECT_EQ(delay_figures(parse_trace(log, "log.txt", {.gaps = "ignore"})).loss, 0);
}

TEST(PingLog, OtherToolsAreReadRightlyOrNotAtAll) {
  expect_delays(
      "Reply from 192.0.2.1: bytes=56 Sequence=1 ttl=255 time=33 ms\nRequest time out\n"
      "Reply from 192.0.2.1: bytes=56 Sequence=3 ttl=255 time=35 ms\n",
      {33, lost, 35});
  const std::string connected = "Connected to 192.0.2.1: time=9.25ms protocol=TCP port=80\n";
  const Trace trace = expect_delays(connected + "Connection timed out\nConnection timed out\n", {9.25, lost, lost});
  EXPECT_EQ(delay_figures(trace).outage_s, 2);
  expect_refusal("10:00:00: Probing 192.0.2.1:443/tcp - No response - time=2001.3ms\n", "unknown format");
  expect_refusal("60 bytes from 00:11:22:33:44:55 (192.0.2.1): index=0 time=30.5 msec\nTimeout\n", "unknown format");
}

TEST(DelayTable, TwoSeriesAreNotMergedWhateverTheirColumnIsCalled) {
  for (const char* table : {"t,isp,rtt\n0,a,20\n0.5,b,80\n1,a,21\n1.5,b,81\n2,a,22\n2.5,b,82\nTotal,,306\n",
                            "seq,via,rtt\n1,a,20\n1,b,80\n2,a,21\n2,b,81\n3,b,82\n3,a,22\n",
                            "who,ping\na,20\nb,80\na,21\nb,81\na,22\nb,82\n",
                            "t,carrier,rtt\n0,a,20\n1,a,21\n2,a,22\n0.1,b,80\n1.1,b,81\n2.1,b,82\n"}) {
    expect_refusal(table, "'a', 'b'; choose one");
    expect_delays(table, {80, 81, 82}, {.host = "b"});
  }
  expect_refusal("t,flow,rtt\n0,1,20\n0,2,80\n1,1,21\n1,2,81\n", "'1', '2'; choose one");
}

TEST(DelayTable, ALabelThatChangesAlongOneSeriesIsNoHost) {
  Random random({5});
  for (const int direction : {1, -1}) {
    std::string table = "time_s,radio,quality,signal,event,rtt_ms\n";
    for (int row = 0; row < 100; ++row) {
      table += fmt::format("{},{},{},{},{},30\n", 100 + direction * row, row / 8 % 2 == 0 ? "lte" : "nr",
                           random.chance(0.5) ? "good" : "fair", -80 - row % 2,
                           row % 10 == 1   ? "start"
                           : row % 10 == 2 ? "end"
                                           : "");
    }
    expect_delays(table, std::vector(100, 30.0));
  }
}

TEST(DelayTable, ARowWithNoTimeOrNumberHidesNoGap) {
  expect_delays("t,rtt\n,8\n1,9\n2,9\n,timeout\n4,9\n5,9\n8,9\n9,9\n,7\n", {8, 9, 9, lost, 9, 9, lost, lost, 9, 9, 7});
  expect_delays("seq,rtt\n1,9\n,8\n3,9\n5,9\n", {9, 8, 9, lost, 9});
}

TEST(DelayTable, LossIsFoundHoweverItIsWritten) {
  for (const char* table : {"success,rtt\nTrue,20\nFalse,2000\nTrue,21\n", "seq_id,rtt\n65534,20\n0,21\n",
                            "| t | rtt |\n|:--|--:|\n| 0 | 20 |\n| 1 | - |\n| 2 | 21 |\n"}) {
    expect_delays(table, {20, lost, 21});
  }
  const std::string zeros = "t,rtt_ms\n0,20\n1,0\n2,21\n", shares = "t,rtt_ms,packet_loss\n0,20,0.0\n1,21,0.5\n";
  expect_refusal(zeros, "some delays are 0");
  expect_delays(zeros, {20, lost, 21}, {.gaps = "loss"});
  expect_delays("rtt_ms\n1\n0\n20\n", {1, 0, 20});
  expect_refusal(shares, "the column 'packet_loss' reports loss");
  expect_delays(shares, {20, 21}, {.gaps = "ignore"});
  std::string in_bytes = "seq,rtt_ms\n";
  for (int row = 0; row < 20; ++row) in_bytes += fmt::format("{},30\n", 1448 * row);
  expect_refusal(in_bytes, "never rise by 1");
}

TEST(DelayTable, TheDelayAndItsUnitAreReadFromTheNames) {
  for (const char* table : {"RoundTripTimeUs\n1500\n", "oneWayDelaySec\n0.0015\n", "Player's delays\n1.5\n",
                            "min_rtt,latency_ms\n1,1.5\n", "rtt (µs)\n1500\n"}) {
    expect_delays(table, {1.5});
  }
}

TEST(DelayTable, RowsThatASteadyPaceSkipsAreLost) {
  Random random({3});
  for (int trial = 0; trial < 40; ++trial) {
    const double step_s = random.uniform(0.05, 2), loss = random.uniform(0, 0.4);
    std::vector<std::string> rows;
    std::vector<double> delays_ms;
    for (int probe = 0; probe < 200; ++probe) {
      const bool is_lost = probe % 199 != 0 && random.chance(loss);
      delays_ms.push_back(is_lost ? lost : 20.0 + random.below(100));
      // Half the tables are stamped as each reply arrives.
      const double at_s = 1.7e9 + step_s * (probe + random.uniform(0, 0.01)) + (trial % 2) * delays_ms.back() / 1000;
      if (!is_lost) rows.push_back(fmt::format("{:.6f},{}\n", at_s, delays_ms.back()));
    }
    if (trial % 4 == 2) std::ranges::reverse(rows);
    const std::string table = std::accumulate(rows.begin(), rows.end(), std::string("timestamp,rtt_ms\n"));
    EXPECT_NEAR(expect_delays(table, delays_ms).interval_ms, 1000 * step_s, step_s);
  }
}

TEST(DelayTable, AMarkedLossHidesNoGapAndLastsAsLongAsItsTimeout) {
  const Trace trace =
      expect_delays("t,rtt\n0,9\n1,9\n2,9\n4,9\n5,9\n10,timeout\n11,9\n12,9\n", {9, 9, 9, lost, 9, 9, lost, 9, 9});
  EXPECT_NEAR(delay_figures(trace).outage_s, 6, 1e-9);
}

TEST(DelayTable, UnevenRowsKeepTheirTimesAndLoseNothing) {
  Random random({4});
  std::vector<double> at_random{0}, slowing{0};
  for (int row = 0; row < 500; ++row) {
    at_random.push_back(at_random.back() - std::log(1 - random.uniform()));
    slowing.push_back(slowing.back() + (row < 400 ? 0.125 : 0.5));
  }
  for (const std::vector<double>& times_s : {at_random, slowing}) {
    const Trace trace = expect_delays(timed_table(times_s), std::vector(times_s.size(), 30.0));
    for (std::size_t row = 0; row < 500; ++row)
      ASSERT_NEAR(trace.span_ms(row), 1000 * (times_s[row + 1] - times_s[row]), 1e-6);
  }
  EXPECT_EQ(expect_delays(timed_table({0, 1, 2, 7200, 7201}), {30, 30, 30, 30, 30}).interval_ms, 1000);
}

TEST(DelayTable, GapsThatMayNotBeLossesNeedSaying) {
  std::vector<double> slow_loop(60);
  for (std::size_t row = 0; row < slow_loop.size(); ++row) slow_loop[row] = std::floor(1.07 * static_cast<double>(row));
  const std::string in_batches = timed_table({0, 1, 2, 60, 61, 62, 120, 121, 122});
  for (const std::string& table : {timed_table(slow_loop), in_batches}) {
    expect_refusal(table, "--gaps");
    EXPECT_EQ(delay_figures(parse_trace(table, "log.txt", {.gaps = "ignore"})).loss, 0);
  }
  EXPECT_EQ(parse_trace(timed_table({0, 1, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 15}), "log.txt").delays_ms.size(), 16U);
  EXPECT_EQ(parse_trace(in_batches, "log.txt", {.gaps = "loss"}).delays_ms.size(), 123U);
}

TEST(DelayTable, StampsOfEveryLength) {
  for (const auto& [rows, interval_s] : std::vector<std::pair<std::string, double>>{
           {"date,rtt\n2026-01-31 23:59,9\n2026-02-01 00:00,9\n", 60},
           {"date,rtt\n2026-02-28,9\n2026-03-01,9\n", 86'400},
           {"date;time;rtt\n31.01.2026;23:59:58,5;9\n01.02.2026;00:00:00,5;9\n", 2},
           {"time,rtt\n1/5/2026 12:59 PM,9\n1/5/2026 1:04 PM,9\n", 300},
           {"time,rtt\n2026-03-08T01:59:59-05:00,9\n2026-03-08T03:00:00-04:00,9\n", 1},
           {"sent,time,rtt\nyes,20260105175959,9\nyes,20260105180001,9\n", 2},
           {"time,rtt\n0 ms,9\n250 ms,9\n", 0.25},
           {"time,rtt\n59:59.9,9\n00:00.1,9\n", 0.2}}) {
    EXPECT_NEAR(expect_delays(rows, {9, 9}).interval_ms, 1000 * interval_s, 1e-3) << rows;
  }
}

TEST(DelayTable, OptionsSettleColumnUnitAndHost) {
  expect_delays("31000000\n29500000\n", {31, 29.5}, {.unit = "ns"});
  expect_delays("1\n1\n", {1, 1}, {.unit = "ms"});
  expect_delays("up_delay,Down Delay\n1,2\n", {2}, {.column = "down delay"});
  expect_delays("0.0 20.5\n0.1 21.5\n", {20.5, 21.5}, {.column = "2"});
  expect_delays("frame.time_relative,tcp.analysis.ack_rtt\n0,\n0.1,0.25\n0.2,\n0.3,0.5\n0.9,0.25\n", {250, 500, 250});
  expect_refusal("t,rtt\n0,9\n", "no column 'lag' holds delays", {.column = "lag"});
  expect_refusal("9\n", "must be ns, us, ms or s", {.unit = "h"});

  const std::string hosts = "t,Target,rtt\n0,a,0.5\n0,b,4\n1,a,0.25\n2,a,0.5\n2,b,5\n3,b,6\n";
  expect_refusal(hosts, "several hosts: 'a', 'b'; choose one, or 'all', with --host");
  expect_refusal(hosts, "there is no host 'c'", {.host = "c"});
  expect_delays(hosts, {4, lost, 5, 6}, {.host = "b"});
  const testing::ScratchFolder folder;
  const LinkSpec spec = testing::link_spec({{"trace", folder.write("a.csv", hosts).string()},
                                            {"trace_column", "rtt"},
                                            {"trace_unit", "s"},
                                            {"trace_host", "a"}});
  EXPECT_NEAR(requested_figures(spec.up).delay_ms, 1250.0 / 6, 1e-3);
}

TEST(DelayTable, TwoSpacesMayStandAroundAnEmptyCell) {
  expect_delays("sent(ms) delay(ms) cell signal\n0 43  -85\n50 27 5C -85\n100 31 5C \n150  5C -85\n",
                {43, 27, 31, lost});
}

TEST(Trace, AConstantRateIsMahimahis) {
  EXPECT_EQ(capacity_figures(parse_trace("1\n", "log.txt")).mean_mbps, 12);
  EXPECT_EQ(capacity_figures(parse_trace("1\n1\n1\n1\n", "log.txt")).mean_mbps, 48);
}

TEST(Trace, AGzipFileIsUnpacked) {
  using namespace std::string_literals;
  expect_delays(
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xb3\xd4\x33\xe5\x32\xe7\x02\x00\xcc\xa2\xf6\x56\x06\x00\x00\x00"s,
      {9.5, 7});
}

TEST(Trace, AmbiguousOrBrokenFilesAreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "log.txt: the file is empty"},
      {"hello\n", "log.txt: unknown format"},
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
      {"12\n", "delays or a Mahimahi trace"},
      {"  SEQ HOST SIZE TTL TIME STATUS\n 0 192.0.2.1 56 55 40ms\n sent=1 received=1 packet-loss=0% min-rtt=40ms\n",
       "unknown format"},
      {"31000\n29000\n30000\n", "say which with --unit"},
      {"time,rtt_ms\n0,20\n100,21\n200,22\n", "seconds or milliseconds; head it time_s or time_ms"},
      {"time,rtt_ms\n10:00:00,20\nsoon,21\n", "log.txt:3: 'soon' is not a time"},
      {"rtt_ms,time_s\n20,unknown\n21,1\n", "log.txt:2: 'unknown' is not a time"},
      {"time,rtt_ms\n0,20\n#DIV/0!,21\n", "log.txt:3: '#div/0!' is not a time"},
      {"t a rtt b\n0 1 20 2\n1 21 2\n", "log.txt:3: the row has 3 cells"},
      {linux_header + reply(1, "1") + reply(3, "1") + "3 packets transmitted, 3 received, 0% packet loss\n",
       "log.txt:4: the footer counts 3 probes and 3 replies, but the lines above it show 3 and 2"},
      {linux_header + "9 packets transmitted, 9 received, 0% packet loss\n", "the footer counts 9"},
      {"8 bytes from 192.0.2.1: icmp_seq=1 ttl=57\n" + reply(2, "1"), "log.txt:1: this reply has no time"},
      {"Pinging a with 32 bytes of data:\nReply from 192.0.2.1: time=9ms TTL=5\n  Packets: Sent = 4, Received = 1, "
       "Lost = 3\n",
       "log.txt:3: the footer counts 4 probes"},
      {"\x1f\x8b\x08", "damaged or cut short"},
      {"Request timeout for icmp_seq 0\n", "no probe was answered"},
      {linux_header + reply(1, "1") + "999999999 packets transmitted, 1 received, 99% packet loss\n", "over the limit"},
      {R"({"round_trips": [{"lost": "false"}]})", "round_trips[0]"},
      {R"({"round_trips": [{"seqno": 0, "lost": "true"}, {"seqno": 2, "lost": "true"}]})",
       "the seqno 2 does not follow"},
      {"{\"a\":" + std::string(1000, '['), "nested deeper"}};
  for (const auto& [text, cause] : cases) expect_refusal(text, cause);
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
