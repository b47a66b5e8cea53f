#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <sstream>
#include <vector>

#include "bench/links/link_job.hpp"
#include "bench/program.hpp"
#include "bench/table/rows.hpp"
#include "network/links/link.hpp"

namespace fairshot::bench {
namespace {

void check_link_loss(benchmark::State& state, double sent, double received) {
  if (!(std::abs(1 - received / sent - link_job::loss) < 0.01)) state.SkipWithError("the loss is not the job's");
}

void link_emulation(benchmark::State& state) {
  using namespace harness;
  const LinkSpec spec = make_link_spec(std::vector<LinkSetting>{{"rtt_ms", link_job::rtt_ms},
                                                                {"jitter_ms", static_cast<double>(state.range(0))},
                                                                {"loss", link_job::loss},
                                                                {"burst_packets", link_job::burst_packets}});
  std::vector<Link> links;
  links.reserve(link_job::links);
  for (int client = 0; client < link_job::links; ++client) links.emplace_back(spec, 1, client);
  const std::array<std::byte, link_job::packet_bytes> packet{};
  double now_s = 0;
  std::int64_t received = 0;
  for ([[maybe_unused]] auto _ : state) {
    now_s += 1.0 / link_job::tick_hz;
    for (Link& link : links) {
      for (const Direction direction : {Direction::up, Direction::down}) {
        link.send(direction, now_s, packet);
        while (const std::optional<Arrival> arrival = link.receive(direction, now_s)) {
          benchmark::DoNotOptimize(arrival->bytes.back());
          ++received;
        }
      }
    }
  }
  state.SetItemsProcessed(state.iterations() * 2 * link_job::links);
  check_link_loss(state, static_cast<double>(state.items_processed()), static_cast<double>(received));
}
BENCHMARK(link_emulation)->ArgName("jitter_ms")->Arg(0)->Arg(10)->Iterations(100'000);

void link_ns3(benchmark::State& state, const char* stack) {
  double sent = 0, received = 0, cpu_s = 0;
  for ([[maybe_unused]] auto _ : state) {
    const Program::Outcome outcome = Program({"tests/bench/ns3/fairshot_bench_ns3", stack, "2400"}).finish();
    std::istringstream(outcome.output) >> sent >> received >> cpu_s;
  }
  state.counters["items_per_second"] = sent / cpu_s;
  check_link_loss(state, sent, received);
}
BENCHMARK_CAPTURE(link_ns3, udp, "udp")->Iterations(1);
BENCHMARK_CAPTURE(link_ns3, bare, "bare")->Iterations(1);

Row link_row(const char* measure, const char* ours, const char* peer_name, const char* peer,
             std::optional<Target> target) {
  return {measure,
          "million packets/s",
          {ours, "items_per_second", 1e-6},
          {{peer_name, {peer, "items_per_second", 1e-6}}},
          target};
}

const Rows link_rows(Topic::links, {link_row("64 lossy links", "link_emulation/jitter_ms:0", "ns-3", "link_ns3/udp",
                                             ratio_at_least(100)),
                                    link_row("64 lossy links, ours with jitter too", "link_emulation/jitter_ms:10",
                                             "ns-3", "link_ns3/udp", {}),
                                    link_row("64 lossy links, beside bare devices", "link_emulation/jitter_ms:0",
                                             "ns-3 without IP or UDP", "link_ns3/bare", {})});

}  // namespace
}  // namespace fairshot::bench
