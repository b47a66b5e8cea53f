// The server's tick, a client's frame and the whole harness, through the public API.
#include <fmt/format.h>

#include <chrono>

#include "bench/sealed_costs.hpp"
#include "bench/table/rows.hpp"
#include "play/suite/runner.hpp"
#include "support/furball.hpp"
#include "support/heap_count.inc"

namespace fairshot {
namespace {

void dogfight_match(benchmark::State& state) {
  bench::time_match(state, testing::furball(static_cast<int>(state.range(0))));
}
BENCHMARK(dogfight_match)->Arg(8)->Arg(64)->Arg(256)->Iterations(1);

const std::array<std::string, 5> other_games = {"infantry", "tanks", "arena", "space", "skirmish"};

// Each at its usual size, and at ten times that.
const bool are_games_registered = std::ranges::all_of(other_games, [](const std::string& game) {
  const auto play = [game](benchmark::State& state) { bench::time_match(state, bench::aces_of(game, state.range(0))); };
  return benchmark::RegisterBenchmark((game + "_match").c_str(), play)->Arg(8)->Arg(80)->Iterations(1) != nullptr;
});

std::vector<bench::Row> rows_of_games(const std::string& measure, const std::string& counter) {
  std::vector<bench::Row> rows;
  rows.reserve(other_games.size());
  for (const std::string& game : other_games) {
    const std::string name = game + "_match";
    rows.push_back({fmt::format("{}, {}, 80 players: mean", measure, game),
                    "ms",
                    {name + "/80", counter, 1e-3},
                    {{"8 players", {name + "/8", counter, 1e-3}}}});
  }
  return rows;
}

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
const bench::Rows game_server_rows(bench::Topic::server, rows_of_games("Server tick", "tick_mean_us"));
const bench::Rows game_client_rows(bench::Topic::client, rows_of_games("Client frame", "frame_mean_us"));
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
  group.link = testing::jittery_link(200);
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
