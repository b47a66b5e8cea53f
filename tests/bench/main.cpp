#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

namespace {

/// Google Benchmark exits with 0 even when a benchmark reports a wrong result through `SkipWithError`.
class FailureNotingReporter : public benchmark::ConsoleReporter {
 public:
  FailureNotingReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    failed |= std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.error_occurred; });
    ConsoleReporter::ReportRuns(runs);
  }

  bool failed = false;
};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  FailureNotingReporter reporter;
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 2;
  return reporter.failed ? 1 : 0;
}
