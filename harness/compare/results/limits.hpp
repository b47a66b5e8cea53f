// A scenario's `[limits]`, and whether a case kept to them.
#pragma once

#include "compare/results/summary.hpp"

namespace fairshot::harness {

class CaseTotals;

struct Limit {
  enum class Scope : std::uint8_t { all, group, worst_client };

  Scope scope = Scope::all;
  std::size_t group = 0;  ///< A place in the case's groups, in that scope.
  std::string metric;
  std::optional<double> min, max;
};

/// Adds a verdict for each limit to a result that `totals` has described.
void check_limits(const std::vector<Limit>& limits, const CaseTotals& totals, CaseSummary& result);

}  // namespace fairshot::harness
