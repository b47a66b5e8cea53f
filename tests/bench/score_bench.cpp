// `fairshot score` on a shots.csv with all of a run's columns.
#include <benchmark/benchmark.h>

#include <cmath>
#include <fstream>

#include "bench/program.hpp"
#include "bench/table/rows.hpp"
#include "compare/results/summary.hpp"
#include "fairshot/random.hpp"
#include "score/scoring/shots_csv.hpp"

namespace fairshot::bench {
namespace {

/// Ten matches of 64 shooters, whose rows are mixed. A tenth of the rounds are seen to hit. Returns the right score.
double write_shot_log(const std::filesystem::path& path, std::int64_t rows) {
  constexpr std::uint32_t shooters = 64;
  Random random({1});
  std::vector<std::string> names(shooters);
  for (std::uint32_t i = 0; i < shooters; ++i) names[i] = std::to_string(i + 1);
  std::ofstream file(path, std::ios::binary);
  file << harness::shots_csv_header();
  std::string line;
  double contested = 0, fair = 0;
  for (std::int64_t i = 0; i < rows; ++i) {
    const std::uint32_t shooter = random.below(shooters);
    harness::ShotRow row{.seed = static_cast<std::uint64_t>(1 + i * 10 / rows),
                         .shooter = names[shooter],
                         .round = static_cast<std::uint64_t>(i),
                         .fire_tick = i / 200,
                         .client = static_cast<int>(shooter),
                         .group = shooter % 2 == 0 ? "near" : "far",
                         .weapon = "cannon"};
    if (random.chance(0.1)) {
      row.seen = {names[random.below(shooters)], names[random.below(16)], "penetrated"};
      row.victim_covered = false;
      ++contested;
      if (random.chance(0.98)) {
        row.registered = row.truth = row.seen;
        row.ghost_m = random.uniform(0, 1.01);
        row.confirm_ms = random.uniform(180, 260);
        fair += *row.ghost_m <= 1 ? 1 : 0;
      }
    }
    line.clear();
    harness::append_shot_row(line, "dogfight", row);
    file << line;
  }
  return 100 * fair / contested;
}

void score_command(benchmark::State& state) {
  const WorkFolder folder;
  const double score = write_shot_log(folder.path / "shots.csv", state.range(0));
  for ([[maybe_unused]] auto _ : state) {
    const Program::Outcome outcome =
        Program({"bin/fairshot", "score", folder.path / "shots.csv", "--out", folder.path / "out"}).finish();
    if (!outcome.succeeded) return state.SkipWithError("fairshot score failed");
    state.SetIterationTime(outcome.real_s);
    state.counters["command_cpu_s"] = outcome.cpu_s;
  }
  const auto metrics = harness::read_summary(folder.path / "out/summary.json").cases.at(0).metrics;
  if (metrics.at("rounds") != static_cast<double>(state.range(0)) || std::abs(metrics.at("score") - score) > 1e-6) {
    state.SkipWithError("the figures are not the log's");
  }
}
BENCHMARK(score_command)->Arg(10'000)->Arg(10'000'000)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

const Rows score_rows(
    Topic::score, {{"`fairshot score`, 10,000 rows", "ms", {"score_command/10000", "real_s", 1e3}},
                   {"`fairshot score`, 10 million rows", "s", {"score_command/10000000", "real_s"}, {}, at_most(15)}});

}  // namespace
}  // namespace fairshot::bench
