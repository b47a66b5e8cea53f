#include <benchmark/benchmark.h>

#include <array>
#include <vector>

#include "harness/links/link.hpp"

namespace fairshot::harness {
namespace {

/// 64 links of 100 ms with jitter and 10% burst loss, each carrying 200-byte packets both ways at 60 Hz.
void link_emulation(benchmark::State& state) {
  const LinkSpec spec = make_link_spec(
      std::vector<LinkSetting>{{"rtt_ms", 100.0}, {"jitter_ms", 10.0}, {"loss", 0.1}, {"burst_packets", 3.0}});
  std::vector<Link> links;
  for (std::uint64_t client = 0; client < 64; ++client) links.emplace_back(spec, 1, client);
  const std::array<std::byte, 200> packet{};
  double now_s = 0;
  for ([[maybe_unused]] auto _ : state) {
    now_s += 1.0 / 60;
    for (Link& link : links) {
      for (const Direction direction : {Direction::up, Direction::down}) {
        link.send(direction, now_s, packet);
        while (const std::optional<Arrival> arrival = link.receive(direction, now_s)) {
          benchmark::DoNotOptimize(arrival->bytes.back());
        }
      }
    }
  }
  state.SetItemsProcessed(state.iterations() * 128);
}
BENCHMARK(link_emulation);

}  // namespace
}  // namespace fairshot::harness
