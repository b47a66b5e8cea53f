#pragma once

#include <map>
#include <string>

namespace fairshot::bench {

/// Counters by benchmark and name.
using Measured = std::map<std::string, std::map<std::string, double>>;

/// The declared rows as Markdown, under a line about the machine. A row whose benchmark did not run is left out, unless
/// `whole` is set: then it throws, as it does for a counter that a benchmark lacks.
std::string markdown_table(const Measured& measured, bool whole);

}  // namespace fairshot::bench
