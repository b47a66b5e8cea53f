// What the C API costs: one match, played through both APIs in lockstep. The game's own code is almost free, so the
// layer between has nothing to hide behind.
#include <benchmark/benchmark.h>

#include <chrono>

#include "bench/table/rows.hpp"
#include "support/fort_match.hpp"

namespace fairshot {
namespace {

/// Times each piece of work through both APIs, back to back.
class PairedTimes {
 public:
  template <typename Cpp, typename C>
  void time(bool c_first, Cpp through_cpp, C through_c) {
    const double first_us = c_first ? time_us(through_c) : time_us(through_cpp);
    const double second_us = c_first ? time_us(through_cpp) : time_us(through_c);
    pairs_[c_first ? 1 : 0].push_back(c_first ? Pair{second_us, first_us} : Pair{first_us, second_us});
  }

  void report(benchmark::State& state, const std::string& name) {
    // Whichever goes second finds the code in the cache, so the two orders weigh the same.
    const Pair one = mean_of(pairs_[0]), other = mean_of(pairs_[1]);
    state.counters[name + "_cpp_us"] = (one.cpp_us + other.cpp_us) / 2;
    state.counters[name + "_c_us"] = (one.c_us + other.c_us) / 2;
    state.counters[name + "_ratio"] = (one.c_us + other.c_us) / (one.cpp_us + other.cpp_us);
  }

 private:
  struct Pair {
    double cpp_us = 0, c_us = 0;
  };

  template <typename Work>
  static double time_us(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }

  /// Of the middle half by ratio. In the rest, something else may have had the core during one side.
  static Pair mean_of(std::vector<Pair>& pairs) {
    std::ranges::sort(pairs, {}, [](const Pair& pair) { return pair.c_us / pair.cpp_us; });
    const auto middle = std::span(pairs).subspan(pairs.size() / 4, pairs.size() / 2);
    Pair mean;
    for (const Pair& pair : middle) {
      mean.cpp_us += pair.cpp_us / static_cast<double>(middle.size());
      mean.c_us += pair.c_us / static_cast<double>(middle.size());
    }
    return mean;
  }

  std::array<std::vector<Pair>, 2> pairs_;
};

template <typename Match>
void time_both_apis(benchmark::State& state, Match& match) {
  using testing::TwinWork;
  match.play(120);

  PairedTimes ticks, frames;
  Random order({Random::key("order")});
  for ([[maybe_unused]] auto pass : state) {
    match.play_tick([&](TwinWork work, auto through_cpp, auto through_c) {
      (work == TwinWork::server_tick ? ticks : frames).time(order.chance(0.5), through_cpp, through_c);
    });
  }
  if (!match.same_packets || match.cpp_results != match.c_results || match.hit_count == 0) {
    return state.SkipWithError("the two APIs did not play the same match, or nothing was hit");
  }
  ticks.report(state, "tick");
  frames.report(state, "frame");
}

void c_api(benchmark::State& state) {
  testing::TwinMatch match(static_cast<int>(state.range(0)));
  time_both_apis(state, match);
}
BENCHMARK(c_api)->Arg(2)->Iterations(20000);
BENCHMARK(c_api)->Arg(64)->Iterations(400);

/// Players use every feature, among some items. A large world keeps no playbacks.
void c_api_fort(benchmark::State& state) {
  const auto item_count = static_cast<int>(state.range(1));
  testing::FortMatch match(static_cast<int>(state.range(0)), {}, nullptr,
                           item_count == 0 ? testing::TwinForts::keep_playbacks : nullptr);
  match.furnish(item_count);
  match.receives_in_batches = item_count > 0;
  time_both_apis(state, match);
}
BENCHMARK(c_api_fort)->Args({8, 0})->Args({10, 5000})->Iterations(3000);
BENCHMARK(c_api_fort)->Args({80, 0})->Args({100, 50000})->Iterations(400);

std::vector<bench::Row> rows_through_c() {
  std::vector<bench::Row> rows;
  for (const auto& [measure, counter] :
       {std::pair<std::string, std::string>{"Server tick", "tick"}, {"Client frame", "frame"}}) {
    for (const auto& [name, match] : {std::pair{"c_api/2", "2 players"},
                                      {"c_api/64", "64 players"},
                                      {"c_api_fort/8/0", "8 players who use every feature"},
                                      {"c_api_fort/80/0", "80 players who use every feature"},
                                      {"c_api_fort/10/5000", "10 such players and 5,000 items"},
                                      {"c_api_fort/100/50000", "100 such players and 50,000 items"}}) {
      rows.push_back({measure + " through the C API, " + match,
                      "µs",
                      {name, counter + "_c_us"},
                      {{"the C++ API", {name, counter + "_cpp_us"}}},
                      bench::ratio_at_most(1.05)});
    }
  }
  return rows;
}

const bench::Rows c_api_rows(bench::Topic::c_api, rows_through_c());

}  // namespace
}  // namespace fairshot
