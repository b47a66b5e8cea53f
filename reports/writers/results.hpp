// A run's results, for people and for CI.
#pragma once

#include "compare/gate/gate.hpp"
#include "compare/results/details.hpp"
#include "compare/results/timing.hpp"

namespace fairshot::reports {

/// `program` stands for "fairshot" in the commands that reproduce failures.
std::string terminal_report(const harness::Summary& summary, std::string_view program = "fairshot");
std::string markdown_report(const harness::Summary& summary);

/// Writes summary.json and every report that follows from it into `folder`, a draft that holds their clips.
void write_results(const harness::Summary& summary, const std::filesystem::path& folder,
                   const harness::Details& details, const harness::Timing& timing,
                   const std::optional<harness::GateResult>& gate);

}  // namespace fairshot::reports
