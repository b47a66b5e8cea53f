// What a flight recorder and shot logs add to the server's tick.
#include <unistd.h>

#include "bench/sealed_costs.hpp"
#include "bench/table/rows.hpp"
#include "support/furball.hpp"

namespace fairshot {
namespace {

/// Two servers are given the same packets, tick by tick in turn, and each tick's least time of five plays counts. One
/// records, and saves all that it has once in the timed ticks.
void time_records(benchmark::State& state, testing::SealedPlan plan) {
  constexpr std::size_t plays = 5, warm_up = testing::SealedPlan::warm_up_ticks;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("fairshot-records-" + std::to_string(getpid()));
  for ([[maybe_unused]] auto pass : state) {
    testing::SealedHost live(plan);
    const std::vector<testing::Arrivals> recording = testing::SealedPlayers(plan, live).play(bench::timed_ticks);
    RecordWriter writer = value_or_throw(RecordWriter::create({.folder = folder}));
    std::array<std::vector<double>, 2> least_us;
    least_us.fill(std::vector(recording.size(), HUGE_VAL));
    for (std::size_t play = 0; play < plays; ++play) {
      plan.records = nullptr;
      testing::SealedHost plain(plan);
      plan.records = &writer;
      testing::SealedHost recorded(plan);
      const std::array hosts = {&plain, &recorded};
      for (std::size_t tick = 0; tick < recording.size(); ++tick) {
        if (tick == warm_up) recorded.server().save_flight();
        for (const std::size_t side : {tick % 2, 1 - tick % 2}) {
          testing::serve_tick(*hosts[side], recording[tick], [](std::size_t, Bytes) {});
          least_us[side][tick] = std::min(least_us[side][tick], hosts[side]->costs.cpu_us.back());
        }
      }
      if (recorded.packet_hash != plain.packet_hash) state.SkipWithError("recording changed the packets");
    }
    bench::report_times(state, "plain", {least_us[0].begin() + warm_up, least_us[0].end()});
    bench::report_times(state, "recorded", {least_us[1].begin() + warm_up, least_us[1].end()});
    if (writer.statistics().saved_flights == 0) state.SkipWithError("no recording was saved");
  }
  std::filesystem::remove_all(folder);
}

void dogfight_records(benchmark::State& state) {
  time_records(state, testing::furball(static_cast<int>(state.range(0))));
}
BENCHMARK(dogfight_records)->Arg(8)->Arg(64)->Iterations(1);

void infantry_records(benchmark::State& state) { time_records(state, bench::aces_of("infantry", state.range(0))); }
BENCHMARK(infantry_records)->Arg(8)->Arg(32)->Iterations(1);

void royale_records(benchmark::State& state) {
  testing::SealedPlan plan = bench::aces_of("royale", 100);
  plan.world.set("items", {.content = std::int64_t{50'000}});
  plan.link = testing::jittery_link(60);
  time_records(state, plan);
}
BENCHMARK(royale_records)->Iterations(1);

bench::Row records_row(const std::string& match, const std::string& name, const std::string& figure) {
  return {"Server tick with a flight recorder and shot logs, " + match + ": " + figure,
          "ms",
          {name, "recorded_" + figure + "_us", 1e-3},
          {{"without them", {name, "plain_" + figure + "_us", 1e-3}}},
          figure == "mean" ? std::optional(bench::ratio_at_most(1.05)) : std::nullopt};
}

const bench::Rows records_rows(bench::Topic::server,
                               {records_row("8 aircraft", "dogfight_records/8", "mean"),
                                records_row("64 aircraft", "dogfight_records/64", "mean"),
                                records_row("64 aircraft", "dogfight_records/64", "p99"),
                                records_row("infantry, 8 players", "infantry_records/8", "mean"),
                                records_row("infantry, 32 players", "infantry_records/32", "mean"),
                                records_row("royale, 100 players", "royale_records", "mean")});

}  // namespace
}  // namespace fairshot
