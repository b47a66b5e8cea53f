// How a benchmark declares its rows of the table that `scripts/bench` prints. Beside its `BENCHMARK`:
//
//   const bench::Rows tick_rows(bench::Topic::server, {
//       {"Server tick, 64 aircraft", "ms", {"tick/64", "mean_us", 1e-3}, {{"the tick", 16.7}}, bench::at_most(1)},
//       {"Server tick, 256 aircraft", "ms", {"tick/256", "mean_us", 1e-3},
//        {{"64 aircraft", {"tick/64", "mean_us", 1e-3}}}, bench::ratio_at_most(6)}});
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace fairshot::bench {

/// The table's order.
enum class Topic { sweep, server, client, bandwidth, harness, memory, links, proxy, score, c_api, report, games };

/// A number that a benchmark measures, or a constant.
struct Figure {
  Figure(double constant) : scale(constant) {}  // NOLINT(google-explicit-constructor)
  /// `name` has the benchmark's arguments, as in "tick/64", and no "/iterations:600" or the like. Besides its own
  /// counters, each has "cpu_s" and "real_s" for one iteration.
  Figure(std::string name, std::string counter_name, double times = 1)
      : benchmark(std::move(name)), counter(std::move(counter_name)), scale(times) {}

  std::string benchmark, counter;
  double scale;
};

struct Beside {
  std::string name;
  Figure figure;  ///< In the row's unit.
};

struct Target {
  bool of_ratio = false, is_most = false;
  double limit = 0;
};
inline Target at_most(double limit) { return {false, true, limit}; }
inline Target at_least(double limit) { return {false, false, limit}; }
inline Target ratio_at_most(double limit) { return {true, true, limit}; }
inline Target ratio_at_least(double limit) { return {true, false, limit}; }

struct Row {
  std::string measure, unit;
  Figure ours;
  std::vector<Beside> beside;  ///< The ratio is ours over the greatest of these.
  std::optional<Target> target;
};

/// Adds rows to the table when it is made.
struct Rows {
  Rows(Topic topic, const std::vector<Row>& rows);
};

}  // namespace fairshot::bench
