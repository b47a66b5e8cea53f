// The rewound sweep beside Embree and Bullet. The contenders take turns within one benchmark, so that a busy machine
// slows them alike. Counters are segments in a microsecond of CPU time.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "bench/sweep/battle.hpp"
#include "bench/table/rows.hpp"

namespace fairshot::bench {
namespace {

std::vector<RoundHit> hits_of(Contender& contender) {
  std::vector<RoundHit> hits;
  contender.judge_tick(hits);
  return hits;
}

/// The share of the rounds that either side says hit where both name one vehicle, within 5 cm along the path. Rounds
/// that start inside a part are left out, as the peers see only surfaces.
double hit_agreement(const std::vector<RoundHit>& ours, const std::vector<RoundHit>& theirs) {
  std::map<std::size_t, std::pair<const RoundHit*, const RoundHit*>> rounds;
  for (const RoundHit& hit : ours) rounds[hit.round].first = &hit;
  for (const RoundHit& hit : theirs) rounds[hit.round].second = &hit;
  double contested = 0, agreed = 0;
  for (const auto& [round, pair] : rounds) {
    const auto [a, b] = pair;
    if (a != nullptr && a->fraction == 0) continue;
    ++contested;
    agreed +=
        a != nullptr && b != nullptr && a->vehicle == b->vehicle && std::abs(a->fraction - b->fraction) < 0.05 / 13;
  }
  return contested >= 30 ? agreed / contested : 0;
}

struct Entrant {
  std::string name;
  std::unique_ptr<Contender> contender;
  int ticks_a_turn = 1;
  double least_agreement = 0;
  std::vector<double> tick_s;

  void take_turn(std::vector<RoundHit>& hits) {
    // The first tick only refills the caches that the last entrant emptied.
    std::clock_t start = 0;
    for (int tick = 0; tick <= ticks_a_turn; ++tick) {
      if (tick == 1) start = std::clock();
      hits.clear();
      contender->judge_tick(hits);
    }
    tick_s.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / ticks_a_turn);
  }
  double median_tick_s() {
    std::sort(tick_s.begin(), tick_s.end());
    return tick_s[tick_s.size() / 2];
  }
};

void sweep_beside_peers(benchmark::State& state, const BattlePlan& plan) {
  const Battle battle(plan);
  // Bullet's ray test stops within a centimetre of a shape, so it differs on more grazing hits.
  Entrant entrants[] = {{"fairshot", make_fairshot(battle, Targets::held_still), 16},
                        {"fairshot_moving", make_fairshot(battle, Targets::moving), 16},
                        {"embree_single", make_embree(battle, EmbreeQuery::single), 1, 0.99},
                        {"embree_packet", make_embree(battle, EmbreeQuery::packet), 1, 0.99},
                        {"embree_stream", make_embree(battle, EmbreeQuery::stream), 1, 0.99},
                        {"bullet", make_bullet(battle), 1, 0.9}};
  const std::span peers = std::span(entrants).subspan(2);
  std::vector<RoundHit> hits = hits_of(*entrants[0].contender);
  state.counters["hits"] = static_cast<double>(hits.size());
  for (const Entrant& peer : peers) {
    const double agreement = hit_agreement(hits, hits_of(*peer.contender));
    state.counters["agree_" + peer.name] = agreement;
    if (agreement < peer.least_agreement) {
      return state.SkipWithError(fmt::format("{} agrees on only {:.3f} of the hits", peer.name, agreement).c_str());
    }
  }

  for ([[maybe_unused]] auto _ : state) {
    for (Entrant& entrant : entrants) entrant.take_turn(hits);
    state.SetIterationTime(entrants[1].tick_s.back());
  }
  // Embree's best way counts.
  for (Entrant& entrant : entrants) {
    double& per_us = state.counters[entrant.name.starts_with("embree") ? "embree" : entrant.name].value;
    per_us = std::max(per_us, static_cast<double>(battle.round_count()) / entrant.median_tick_s() / 1e6);
  }
}

void take_turns(benchmark::internal::Benchmark* run) {
  run->Iterations(31)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(sweep_beside_peers, spread, BattlePlan{.width_m = 4000})->Apply(take_turns);
BENCHMARK_CAPTURE(sweep_beside_peers, dense, BattlePlan{.width_m = 600})->Apply(take_turns);
BENCHMARK_CAPTURE(sweep_beside_peers, spread_mixed, BattlePlan{.width_m = 4000, .mixed_hulls = true})
    ->Apply(take_turns);
BENCHMARK_CAPTURE(sweep_beside_peers, dense_mixed, BattlePlan{.width_m = 600, .mixed_hulls = true})->Apply(take_turns);

Row sweep_row(const std::string& measure, const std::string& scene, const char* ours, std::optional<Target> target) {
  const std::string name = "sweep_beside_peers/" + scene;
  return {"Rewound sweep, " + measure,
          "million segments/s",
          {name, ours},
          {{"Embree", {name, "embree"}}, {"Bullet", {name, "bullet"}}},
          target};
}

const Rows sweep_rows(
    Topic::sweep,
    {sweep_row("spread, mixed hulls, moving", "spread_mixed", "fairshot_moving", ratio_at_least(20)),
     sweep_row("dense, mixed hulls, moving", "dense_mixed", "fairshot_moving", ratio_at_least(20)),
     sweep_row("spread, 16 boxes a hull, moving", "spread", "fairshot_moving", ratio_at_least(20)),
     sweep_row("dense, 16 boxes a hull, moving", "dense", "fairshot_moving", ratio_at_least(20)),
     {"One shooter's sweep, 3 rounds, 8 targets", "µs", {"sweep_call/targets:8/rounds:3", "cpu_s", 1e6}},
     {"One shooter's sweep, 600 rounds, 256 targets", "µs", {"sweep_call/targets:256/rounds:600", "cpu_s", 1e6}}});

/// One shooter's call, with its bounds, at small and large sizes.
void sweep_call(benchmark::State& state) {
  const Battle battle(
      {.width_m = 2000, .vehicles = std::size_t(state.range(0)), .rounds_each = std::size_t(state.range(1))});
  const auto contender = make_fairshot(battle, Targets::moving);
  std::vector<RoundHit> hits;
  while (state.KeepRunningBatch(state.range(0))) {
    hits.clear();
    contender->judge_tick(hits);
  }
}
BENCHMARK(sweep_call)->ArgNames({"targets", "rounds"})->ArgsProduct({{8, 64, 256}, {3, 600}})->MinTime(0.1);

}  // namespace
}  // namespace fairshot::bench
