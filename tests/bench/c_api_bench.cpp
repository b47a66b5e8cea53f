// What the C API costs: one match, played through both APIs in lockstep. The game's own code is almost free, so the
// layer between has nothing to hide behind.
#include <benchmark/benchmark.h>

#include <chrono>

#include "bench/table/rows.hpp"
#include "support/twin_match.hpp"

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

void c_api(benchmark::State& state) {
  using testing::TwinMatch;
  TwinMatch match(static_cast<int>(state.range(0)));
  for (int tick = 0; tick < 120; ++tick) match.play_tick();

  PairedTimes ticks, frames;
  Random order({Random::key("order")});
  for ([[maybe_unused]] auto pass : state) {
    match.play_tick([&](TwinMatch::Work work, auto through_cpp, auto through_c) {
      (work == TwinMatch::Work::server_tick ? ticks : frames).time(order.chance(0.5), through_cpp, through_c);
    });
  }
  if (!match.same_packets || match.cpp_results != match.c_results || match.hit_count == 0) {
    return state.SkipWithError("the two APIs did not play the same match, or nothing was hit");
  }
  ticks.report(state, "tick");
  frames.report(state, "frame");
}
BENCHMARK(c_api)->Arg(2)->Iterations(20000);
BENCHMARK(c_api)->Arg(64)->Iterations(400);

bench::Row c_api_row(const std::string& measure, const std::string& counter, const std::string& players) {
  const std::string name = "c_api/" + players;
  return {measure + " through the C API, " + players + " players",
          "µs",
          {name, counter + "_c_us"},
          {{"the C++ API", {name, counter + "_cpp_us"}}},
          bench::ratio_at_most(1.05)};
}

const bench::Rows c_api_rows(bench::Topic::c_api,
                             {c_api_row("Server tick", "tick", "2"), c_api_row("Server tick", "tick", "64"),
                              c_api_row("Client frame", "frame", "2"), c_api_row("Client frame", "frame", "64")});

}  // namespace
}  // namespace fairshot
