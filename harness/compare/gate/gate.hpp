// Compares a suite's results with a baseline's, seed by seed. See docs/reference/gate.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/gate/thresholds.hpp"
#include "compare/results/summary.hpp"

namespace fairshot::harness {

/// From best to worst.
enum class GateVerdict : std::uint8_t { pass, inconclusive, stale, regressed };

std::string_view verdict_name(GateVerdict verdict);

/// A cause of unfair rounds, as a share of the contested ones.
struct GrownCause {
  std::string name;
  double baseline = 0, current = 0;
};

/// One metric of a case, of one of its groups, or of the client that fared worst in each seed.
struct GateCheck {
  std::string group;  ///< Empty for the whole case.
  bool worst_client = false;
  std::string_view metric;
  GateVerdict verdict = GateVerdict::pass;
  bool improved = false;  ///< By the same test as a regression, the other way.
  bool by_ratio = false;  ///< It regressed by the test of ratios, so its interval may hold 0.
  /// The results' own figures. A count, and a figure of the worst client, is the mean over seeds.
  double baseline = 0, current = 0;
  /// Of the change in the mean over seeds, at the confidence that the whole suite needs. Absent with a single seed.
  std::optional<MetricInterval> interval;
  double effect = 0;      ///< The smallest worsening that matters.
  double detectable = 0;  ///< The smallest that these seeds would call a regression, with an interval.
  /// The rest is only for a check that did not pass.
  std::optional<GrownCause> cause;
  std::uint64_t worst_seed = 0;
};

struct GateCase {
  std::string id, name;
  GateVerdict verdict = GateVerdict::pass;
  bool identical = false;
  std::vector<std::string> reasons;           ///< For not passing, other than the checks.
  std::vector<GateCheck> checks;              ///< The worst first.
  std::vector<std::string> changed_settings;  ///< Of the netcode, each as "fade_ms from 115 to 0".
  std::string reproduce;                      ///< The shell command that plays the worst seed of the worst check.
};

struct GateResult {
  std::vector<GateCase> cases;  ///< The baseline's, and then those that it lacks.
  std::size_t checks = 0;
  double false_alarm_rate = 0;

  bool passed() const;
};

/// Works from each case's and group's `per_seed`, so a caller that resamples seeds need change nothing else.
GateResult run_gate(const Summary& baseline, const Summary& current, const Thresholds& thresholds = {});

}  // namespace fairshot::harness
