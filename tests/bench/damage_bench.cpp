#include <benchmark/benchmark.h>

#include "bench/table/rows.hpp"
#include "damage/strike.hpp"

namespace fairshot::sim {
namespace {

/// The whole chain, from posing the layout on, with another key each time. It fails if the hit does less than `least`.
void damage_chain(benchmark::State& state, const char* round_name, const char* layout_name, const Impact& impact,
                  StrikeOutcome least) {
  const auto catalogue = Catalogue::with();
  const Round& round = *catalogue->find<Round>(round_name);
  const Layout& layout = *catalogue->find<Layout>(layout_name);
  const Condition condition = intact(layout);
  std::uint64_t key = 0;
  for ([[maybe_unused]] auto _ : state) {
    if (strike({layout, layout.hull, condition.health}, round, impact, ++key).outcome < least) {
      state.SkipWithError("the hit did less than it should");
      break;
    }
  }
}

void briefly(benchmark::internal::Benchmark* run) { run->Unit(benchmark::kMicrosecond)->MinTime(0.2); }

// The first two penetrate, throw spall and burst among the crew.
BENCHMARK_CAPTURE(damage_chain, br471_turret, "br471", "is2", Impact{{0.7F, 1, 1.9F}, {0, -730, 0}},
                  StrikeOutcome::penetrated)
    ->Apply(briefly);
BENCHMARK_CAPTURE(damage_chain, br471_hull, "br471", "is2", Impact{{0.6F, 1.525F, 0.9F}, {0, -730, 0}},
                  StrikeOutcome::penetrated)
    ->Apply(briefly);
BENCHMARK_CAPTURE(damage_chain, of471_turret, "of471", "is2", Impact{{0.7F, 1, 1.9F}, {0, -730, 0}},
                  StrikeOutcome::stopped)
    ->Apply(briefly);
BENCHMARK_CAPTURE(damage_chain, rifle_wing, "303", "hurricane", Impact{{-1.275F, 3.15F, -0.42F}, {650, 0, 0}},
                  StrikeOutcome::penetrated)
    ->Apply(briefly);

const bench::Rows damage_rows(
    bench::Topic::games,
    {{"Damage: BR-471 through the IS-2's turret side", "µs", {"damage_chain/br471_turret", "cpu_s", 1e6}},
     {"Damage: BR-471 through its track and hull side", "µs", {"damage_chain/br471_hull", "cpu_s", 1e6}},
     {"Damage: OF-471 bursting on its turret", "µs", {"damage_chain/of471_turret", "cpu_s", 1e6}},
     {"Damage: .303 into a Hurricane's wing spar", "µs", {"damage_chain/rifle_wing", "cpu_s", 1e6}}});

}  // namespace
}  // namespace fairshot::sim
