#include "baseline_option.hpp"

#include <set>

namespace fairshot::cli {

void BaselineOption::declare(CommandLine& line) {
  line.text("baseline", "FILE", path_, "show the change from these results in report.html; only `gate` fails on it")
      .text("thresholds", "FILE", thresholds_path_, "with --baseline, as for `gate`");
}

void BaselineOption::read(const CommandLine& line) {
  if (path_.empty() && !thresholds_path_.empty()) line.fail("--thresholds is for use with --baseline");
  if (!path_.empty()) baseline_ = harness::read_summary(path_);
  if (!thresholds_path_.empty()) thresholds_ = harness::read_thresholds(thresholds_path_);
}

std::optional<harness::GateResult> BaselineOption::compare(const harness::Summary& results) const {
  if (!baseline_ || results.cases.empty()) return std::nullopt;
  harness::GateResult verdicts = run_gate(*baseline_, results, thresholds_);
  if (results.cases.size() < results.suite_cases) {
    // A case that another shard plays, or that is still to come, is not missing.
    std::set<std::string_view> played;
    for (const harness::CaseSummary& result : results.cases) played.insert(result.id);
    std::erase_if(verdicts.cases, [&](const harness::GateCase& judged) { return !played.contains(judged.id); });
  }
  return verdicts;
}

}  // namespace fairshot::cli
