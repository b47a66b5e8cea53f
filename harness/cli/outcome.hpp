#pragma once

#include "harness/results/summary.hpp"

namespace fairshot::cli {

/// Makes the folder and proves that it can be written, before any time is spent. Throws `harness::InputError`.
void prepare_results_folder(const std::filesystem::path& folder);
/// Removes what `gate --out` and a run's timing said of the results that are about to be replaced.
void remove_old_reports(const std::filesystem::path& folder);

/// Prints results that were written to `folder`, and gives the exit status that they call for.
int present(const harness::Summary& summary, const std::filesystem::path& folder);

}  // namespace fairshot::cli
