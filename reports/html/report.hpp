// report.html. Every figure and explanation in it is made here, and page/src/report/ only draws them.
#pragma once

#include "compare/gate/gate.hpp"
#include "compare/results/details.hpp"

namespace fairshot::reports {

/// Replays come from the clips in `results_folder`. With `gate`, the verdicts on these same results, the page also
/// shows the change from the baseline.
std::string html_report(const harness::Summary& summary, const harness::Details& details,
                        const std::filesystem::path& results_folder, const harness::GateResult* gate = nullptr);

}  // namespace fairshot::reports
