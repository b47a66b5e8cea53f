#include <benchmark/benchmark.h>

#include "bench/table/rows.hpp"
#include "dogfight/aircraft.hpp"

namespace fairshot::sim {
namespace {

/// Each item is one round through one step. The speeds cover a round's whole life.
void round_flight(benchmark::State& state) {
  const auto count = static_cast<std::size_t>(state.range(0));
  const std::vector<double> from(count, 1200);
  const std::vector<float> start(count, 0);
  std::vector<double> to(3 * count);
  std::vector<float> first_mps(3 * count), velocity_mps(3 * count), reach(count, 1);
  for (std::size_t i = 0; i < count; ++i) first_mps[i] = 300 + 650 * static_cast<float>(i) / static_cast<float>(count);
  for ([[maybe_unused]] auto pass : state) {
    velocity_mps = first_mps;
    fly({DragModel::g1, 0.42F}, {{3, 4, 0}, 0}, 1.0F / 60,
        {count, from.data(), from.data(), from.data(), start.data(), velocity_mps.data(), &velocity_mps[count],
         &velocity_mps[2 * count], to.data(), &to[count], &to[2 * count], reach.data()});
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(round_flight)->Arg(7)->Arg(400);

constexpr int extrapolated_steps = 24;

/// Each item is one step of an aircraft, within an extrapolation of 400 ms.
void aircraft_flight(benchmark::State& state) {
  const FlightFigures& figures = Catalogue::with()->all<Airframe>().front().flight;
  for ([[maybe_unused]] auto pass : state) {
    std::array<Aircraft, max_fliers> aircraft;
    std::array<Flier, max_fliers> fliers;
    for (std::size_t i = 0; i < max_fliers; ++i) {
      aircraft[i] = {{.position = {0, 0, 1200}, .velocity_mps = {130, 0, 0}}};
      aircraft[i].stick = {0.5F, 0.5F, 0};
      fliers[i].aircraft = &aircraft[i];
    }
    for (int step = 0; step < extrapolated_steps; ++step) fly_aircraft(fliers, figures, {}, 1.0F / 60);
    benchmark::DoNotOptimize(aircraft);
  }
  state.SetItemsProcessed(state.iterations() * extrapolated_steps * std::int64_t{max_fliers});
}
BENCHMARK(aircraft_flight);

const bench::Rows flight_rows(
    bench::Topic::games, {{"One step of a round, in a batch of 400", "ns", {"round_flight/400", "cpu_s", 1e9 / 400}},
                          {"One step of an aircraft, in a batch of 4",
                           "ns",
                           {"aircraft_flight", "cpu_s", 1e9 / extrapolated_steps / max_fliers}}});

}  // namespace
}  // namespace fairshot::sim
