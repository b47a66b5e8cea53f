// The server's tick, a client's frame and the whole harness, through the public API.
#include <benchmark/benchmark.h>

#include <chrono>
#include <numeric>

#include "bench/table/rows.hpp"
#include "play/suite/runner.hpp"
#include "support/furball.hpp"
#include "support/heap_count.inc"

namespace fairshot {
namespace {

void report_costs(benchmark::State& state, const std::string& name, testing::Costs& costs) {
  std::vector<double>& us = costs.cpu_us;
  std::sort(us.begin(), us.end());
  state.counters[name + "_mean_us"] = std::reduce(us.begin(), us.end()) / static_cast<double>(us.size());
  state.counters[name + "_p99_us"] = us[(us.size() - 1) * 99 / 100];
  state.counters[name + "_allocations"] = static_cast<double>(costs.allocations);
}

/// Frames are timed as the match is played, with every client's caches emptied by the others. The server is timed as it
/// is deployed, with no client on its core: a fresh one is given the same packets again.
void dogfight_match(benchmark::State& state) {
  const auto count = static_cast<int>(state.range(0));
  testing::FurballHost live(count);
  testing::FurballPlayers players(live);
  std::vector<testing::Arrivals> recording;
  while (recording.size() < testing::furball_warm_up_ticks) recording.push_back(players.play_tick());
  live.end_warm_up();
  players.costs.end_warm_up();
  for ([[maybe_unused]] auto pass : state) recording.push_back(players.play_tick());

  testing::FurballHost alone(count);
  for (std::size_t tick = 0; tick < recording.size(); ++tick) {
    if (tick == testing::furball_warm_up_ticks) alone.end_warm_up();
    testing::serve_tick(alone, recording[tick], [](std::size_t, Bytes) {});
  }
  if (alone.hits.empty() || alone.hits != live.hits) return state.SkipWithError("the replay gave other hits");

  const double played_s = static_cast<double>(state.iterations()) / 60;
  report_costs(state, "tick", alone.costs);
  report_costs(state, "frame", players.costs);
  state.counters["server_mb"] = static_cast<double>(alone.costs.heap_bytes) / 1e6;
  state.counters["rounds_per_s"] = static_cast<double>(alone.rounds) / played_s;
  state.counters["hits_per_s"] = static_cast<double>(alone.hits.size()) / played_s;
}
BENCHMARK(dogfight_match)->Arg(8)->Arg(64)->Arg(256)->Iterations(600);

bench::Figure match_ms(const std::string& aircraft, const char* counter) {
  return {"dogfight_match/" + aircraft, counter, 1e-3};
}

const bench::Rows server_rows(bench::Topic::server,
                              {{"Server tick, 8 aircraft: mean", "ms", match_ms("8", "tick_mean_us")},
                               {"Server tick, 64 aircraft: mean",
                                "ms",
                                match_ms("64", "tick_mean_us"),
                                {{"the tick", 1000.0 / 60}},
                                bench::at_most(1)},
                               {"Server tick, 64 aircraft: p99",
                                "ms",
                                match_ms("64", "tick_p99_us"),
                                {{"the tick", 1000.0 / 60}},
                                bench::at_most(2)},
                               {"Server tick, 64 aircraft: allocations in 600 ticks",
                                "",
                                {"dogfight_match/64", "tick_allocations"},
                                {},
                                bench::at_most(0)},
                               {"Server tick, 256 aircraft: mean",
                                "ms",
                                match_ms("256", "tick_mean_us"),
                                {{"64 aircraft", match_ms("64", "tick_mean_us")}},
                                bench::ratio_at_most(6)}});
const bench::Rows client_rows(
    bench::Topic::client,
    {{"Client frame, 8 aircraft: mean", "ms", match_ms("8", "frame_mean_us")},
     {"Client frame, 64 aircraft: mean", "ms", match_ms("64", "frame_mean_us"), {}, bench::at_most(0.1)}});
const bench::Rows server_memory_rows(
    bench::Topic::memory,
    {{"Server's heap, 64 aircraft", "MB", {"dogfight_match/64", "server_mb"}, {}, bench::at_most(64)}});

harness::Case aces_case(std::int64_t aircraft, double duration_s, std::uint64_t seeds) {
  harness::Case one;
  one.seeds = seeds;
  one.match.game = {"dogfight", [](const MatchSetup& setup, Options& world) {
                      return std::make_unique<sim::PlayableDogfight>(setup, world);
                    }};
  one.match.duration_s = duration_s;
  harness::ClientGroup& group = one.match.groups.emplace_back();
  group.name = "aces";
  group.count = static_cast<int>(aircraft);
  group.link = testing::furball_link();
  return one;
}

/// Plays as `fairshot run` does, with the timeline and the clips. Returns the seconds that passed.
double time_case(benchmark::State& state, const harness::Case& one, unsigned jobs) {
  const auto start = std::chrono::steady_clock::now();
  const std::size_t only = 0;
  const auto check = [&](const harness::FinishedCase& finished) {
    if (!finished.result.passed) state.SkipWithError("the case could not be played");
  };
  harness::play_cases({&one, 1}, {&only, 1}, {.jobs = jobs, .clips = true, .on_case = check});
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Only scored seconds count, so the warm-up and the wait for the last rounds are overhead.
void harness_speed(benchmark::State& state) {
  const harness::Case one = aces_case(state.range(0), 60, 1);
  for ([[maybe_unused]] auto pass : state)
    state.counters["times_real_time"] = one.match.duration_s / time_case(state, one, 1);
}
BENCHMARK(harness_speed)->Arg(8)->Arg(64)->Iterations(1)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);

void harness_jobs(benchmark::State& state) {
  const harness::Case one = aces_case(8, 60, 8);
  for ([[maybe_unused]] auto pass : state)
    state.counters["speed_up"] = time_case(state, one, 1) / time_case(state, one, 2);
}
BENCHMARK(harness_jobs)->Iterations(1)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);

const bench::Rows harness_rows(
    bench::Topic::harness,
    {{"Harness with scoring, 8 aircraft",
      "times real time",
      {"harness_speed/8", "times_real_time"},
      {},
      bench::at_least(60)},
     {"Harness with scoring, 64 aircraft",
      "times real time",
      {"harness_speed/64", "times_real_time"},
      {},
      bench::at_least(2)},
     {"Harness with 2 jobs", "times 1 job", {"harness_jobs", "speed_up"}, {}, bench::at_least(1.8)}});

}  // namespace
}  // namespace fairshot
