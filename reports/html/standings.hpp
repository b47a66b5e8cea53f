// Which policy wins, among cases that differ in nothing else, and under what conditions.
#pragma once

#include <set>

#include "compare/results/summary.hpp"

namespace fairshot::reports {

struct Standings {
  std::set<std::string> best;  ///< The ids of the cases that no rival beats.
  std::string sentence;        ///< Empty unless policies are compared.
};

Standings standings_of(const harness::Summary& summary);

/// What all the cases share, as "Every case: dogfight, lethal, 8 clients, 4 seeds, ...".
std::string conditions_text(const harness::Summary& summary);

}  // namespace fairshot::reports
