// Runs the benchmarks, with Google Benchmark's own lines on standard error and the table on standard output.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "bench/table/table.hpp"

namespace {

class CollectingReporter : public benchmark::ConsoleReporter {
 public:
  CollectingReporter() : ConsoleReporter(OO_None) { SetOutputStream(&std::cerr); }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      failed |= run.error_occurred;
      // With repetitions, the median comes after the single runs and replaces them.
      if (run.error_occurred || (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median")) continue;
      const benchmark::BenchmarkName& name = run.run_name;
      auto& figures = measured[name.function_name + (name.args.empty() ? "" : "/") + name.args];
      for (const auto& [counter, value] : run.counters) figures[counter] = value;
      figures["cpu_s"] = run.GetAdjustedCPUTime() / benchmark::GetTimeUnitMultiplier(run.time_unit);
      figures["real_s"] = run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit);
    }
    ConsoleReporter::ReportRuns(runs);
  }

  fairshot::bench::Measured measured;
  bool failed = false;  ///< Google Benchmark itself exits with 0 when a benchmark finds a wrong result.
};

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const std::string filter = benchmark::GetBenchmarkFilter();
  const bool whole = filter.empty() || filter == "." || filter == "all";

  CollectingReporter reporter;
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 2;
  if (reporter.measured.empty()) return reporter.failed ? 1 : 0;
  std::cout << fairshot::bench::markdown_table(reporter.measured, whole && !reporter.failed);
  return reporter.failed ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
