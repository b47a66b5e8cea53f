// What the benchmarks of whole matches share.
#pragma once

#include <benchmark/benchmark.h>

#include <numeric>

#include "built_in_games.hpp"
#include "support/sealed_match.hpp"

namespace fairshot::bench {

inline constexpr std::size_t timed_ticks = 600;

inline testing::SealedPlan aces_of(std::string_view game, std::int64_t players) {
  return {.make = std::ranges::find(cli::built_in_games(), game, &GameMaker::name)->make,
          .players = static_cast<int>(players)};
}

inline void report_times(benchmark::State& state, const std::string& name, std::vector<double> us) {
  std::ranges::sort(us);
  state.counters[name + "_mean_us"] = std::reduce(us.begin(), us.end()) / static_cast<double>(us.size());
  state.counters[name + "_p99_us"] = us[(us.size() - 1) * 99 / 100];
}

/// Frames are timed as the match is played, with every client's caches emptied by the others. The server is timed as it
/// is deployed, with no client on its core: a fresh one is given the same packets again. With `jobs`, that is done once
/// more on them, by the wall clock.
inline void time_match(benchmark::State& state, const testing::SealedPlan& plan, JobSystem* jobs = nullptr) {
  for ([[maybe_unused]] auto pass : state) {
    std::vector<testing::Arrivals> recording;
    std::uint64_t packet_hash = 0;
    {
      testing::SealedHost live(plan);
      testing::SealedPlayers players(plan, live);
      recording = players.play(timed_ticks);
      packet_hash = live.packet_hash;
      report_times(state, "frame", players.costs.cpu_us);
    }
    const auto serve = [&](JobSystem* used) {
      testing::SealedHost host(plan, used);
      testing::serve_again(host, recording);
      if (host.hits == 0 || host.packet_hash != packet_hash)
        state.SkipWithError("nothing was hit, or packets differed");
      state.counters["hits_per_s"] = static_cast<double>(host.hits) * 60 / timed_ticks;
      return host.costs;
    };
    const testing::Costs alone = serve(nullptr);
    report_times(state, "tick", alone.cpu_us);
    state.counters["tick_allocations"] = static_cast<double>(alone.allocations);
    state.counters["server_mb"] = static_cast<double>(alone.heap_bytes) / 1e6;
    if (jobs == nullptr) continue;
    report_times(state, "wall", alone.wall_us);
    report_times(state, "jobs", serve(jobs).wall_us);
  }
}

}  // namespace fairshot::bench
