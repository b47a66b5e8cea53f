// `fairshot run`: its speed in each game, what its report costs, and its memory against the length of the match.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <ctime>
#include <numeric>
#include <thread>

#include "bench/program.hpp"
#include "bench/table/rows.hpp"
#include "common/files.hpp"
#include "dogfight/playable/playable_dogfight.hpp"
#include "play/suite/runner.hpp"

namespace fairshot::bench {
namespace {

constexpr const char* demo_scenario = "scenarios/demo.toml";

double timing_figure(const std::filesystem::path& results, const std::string& name) {
  const std::string timing = harness::read_file(results / "timing.json", 1 << 20);
  return std::stod(timing.substr(timing.find(':', timing.find('"' + name + '"')) + 1));
}

/// The demo's cases alone: no clips are recorded, and nothing is written.
double unreported_demo_cpu_s() {
  const GameMaker games[] = {{"dogfight", [](const MatchSetup& setup, Options& world) {
                                return std::make_unique<sim::PlayableDogfight>(setup, world);
                              }}};
  const std::filesystem::path paths[] = {demo_scenario};
  const std::clock_t start = std::clock();
  const std::vector<harness::Case> cases = harness::load_cases(paths, {games});
  std::vector<std::size_t> all(cases.size());
  std::iota(all.begin(), all.end(), 0);
  const auto check = [](const harness::FinishedCase& finished) {
    if (!finished.result.passed) throw std::runtime_error("a case of the demo failed");
  };
  harness::play_cases(cases, all, {.jobs = std::thread::hardware_concurrency(), .clips = false, .on_case = check});
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void report_cost(benchmark::State& state) {
  const WorkFolder folder;
  for ([[maybe_unused]] auto _ : state) {
    const Program::Outcome outcome = Program({"bin/fairshot", "run", demo_scenario, "--out", folder.path}).finish();
    if (!outcome.succeeded) return state.SkipWithError("the demo failed");
    state.counters["reported_cpu_s"] = outcome.cpu_s;
    state.counters["unreported_cpu_s"] = unreported_demo_cpu_s();
  }
  state.counters["writing_s"] = timing_figure(folder.path, "writing_s");
  state.counters["playing_s"] = timing_figure(folder.path, "wall_s") - state.counters["writing_s"];
  state.counters["report_mb"] = static_cast<double>(file_size(folder.path / "report.html")) / 1e6;
  const Program::Outcome opened =
      Program({"/usr/bin/env", "node", "tests/bench/report_open.mjs", folder.path / "report.html"}).finish();
  if (!opened.succeeded) return state.SkipWithError("the report did not open in Chromium");
  state.counters["opening_s"] = std::stod(opened.output) / 1000;
}
BENCHMARK(report_cost)->Iterations(1)->Unit(benchmark::kSecond);

const Rows report_rows(
    Topic::report,
    {{"Writing the demo's report and results",
      "s",
      {"report_cost", "writing_s"},
      {{"the rest of the run", {"report_cost", "playing_s"}}},
      ratio_at_most(0.1)},
     {"The demo's run with its report and clips: CPU time",
      "s",
      {"report_cost", "reported_cpu_s"},
      {{"without them", {"report_cost", "unreported_cpu_s"}}},
      ratio_at_most(1.1)},
     {"The demo's report.html", "MB", {"report_cost", "report_mb"}, {}, at_most(5)},
     {"Opening the demo's report, with every chart drawn", "s", {"report_cost", "opening_s"}, {}, at_most(1)}});

struct AceRun {
  const char* game;
  int players, duration_s, rtt_ms = 100;
};

/// Plays one seed through the command, and counts its speed and its peak memory.
void time_run(benchmark::State& state, const AceRun& match) {
  constexpr int warmup_s = 2;
  const WorkFolder folder;
  harness::write_file(folder.path / "aces.toml",
                      fmt::format("game = '{}'\nseeds = 1\nwarmup_s = {}\nduration_s = {}\n[[clients]]\ncount = {}\n"
                                  "link = {{ rtt_ms = {}, jitter_ms = 10, loss = 0.1 }}\n",
                                  match.game, warmup_s, match.duration_s, match.players, match.rtt_ms));
  for ([[maybe_unused]] auto _ : state) {
    Program run({"bin/fairshot", "run", folder.path / "aces.toml", "--out", folder.path / "out"});
    while (const std::optional<double> peak_mb = run.peak_mb()) {
      state.counters["peak_mb"] = *peak_mb;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const Program::Outcome outcome = run.finish();
    if (!outcome.succeeded) return state.SkipWithError("the match failed");
    state.counters["times_real_time"] = (warmup_s + match.duration_s) / outcome.cpu_s;
  }
}

/// Each game at its usual size, and at ten times that.
constexpr auto game_runs = std::to_array<AceRun>({{"dogfight", 8, 120},
                                                  {"dogfight", 80, 5},
                                                  {"tanks", 8, 120},
                                                  {"tanks", 80, 5},
                                                  {"infantry", 8, 120},
                                                  {"infantry", 80, 5},
                                                  {"arena", 8, 120},
                                                  {"arena", 80, 5},
                                                  {"skirmish", 8, 60},
                                                  {"skirmish", 80, 3},
                                                  {"royale", 100, 30},
                                                  {"royale", 1024, 5}});

std::vector<Row> register_game_runs() {
  std::vector<Row> rows;
  for (const AceRun& match : game_runs) {
    const std::string name = fmt::format("game_run/{}/{}", match.game, match.players);
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
    benchmark::RegisterBenchmark(name.c_str(), time_run, match)->Iterations(1)->Unit(benchmark::kSecond);
    rows.push_back({fmt::format("`fairshot run`, `{}` with {} players", match.game, match.players),
                    "times real time",
                    {name, "times_real_time"}});
    if (name == "game_run/royale/100") rows.back().target = at_least(10);
  }
  return rows;
}

const Rows game_run_rows(Topic::harness, register_game_runs());

void harness_memory(benchmark::State& state) {
  time_run(state, {"dogfight", 8, static_cast<int>(state.range(0)), 200});
}
BENCHMARK(harness_memory)->Arg(60)->Arg(600)->Iterations(1)->Unit(benchmark::kSecond);

const Rows harness_memory_rows(Topic::memory, {{"Harness's peak memory, 8 aircraft for 10 minutes",
                                                "MB",
                                                {"harness_memory/600", "peak_mb"},
                                                {{"1 minute", {"harness_memory/60", "peak_mb"}}},
                                                ratio_at_most(1.1)},
                                               {"Harness's peak memory, `royale` with 1,024 players",
                                                "MB",
                                                {"game_run/royale/1024", "peak_mb"},
                                                {},
                                                at_most(1000)}});

}  // namespace
}  // namespace fairshot::bench
