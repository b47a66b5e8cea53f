#pragma once

#include "compare/results/summary.hpp"

namespace fairshot::cli {

/// Prints results that were written to `folder`, and gives the exit status that they call for.
int present(const harness::Summary& summary, const std::filesystem::path& folder);

}  // namespace fairshot::cli
