// What each word in the report means.
#pragma once

#include <string>
#include <vector>

namespace fairshot::reports {

struct Term {
  std::string name, unit, explanation;
  std::string better;  ///< "higher", "lower" or empty.
};

/// Metrics, causes and a timeline's series, from where they are defined, and the words that only the page uses. A cause
/// is named "cause NAME", since one shares its name with a metric, and an icon "effect NAME".
std::vector<Term> glossary();

/// Metrics that answer one question about a match.
struct Topic {
  std::string_view title;
  std::vector<std::string_view> metrics;
};

std::vector<Topic> topics();

}  // namespace fairshot::reports
