// Judges one metric of a case, of one of its groups or of its worst client. See docs/reference/gate.md.
#pragma once

#include "compare/gate/gate.hpp"
#include "compare/gate/seed_shift.hpp"
#include "score/scoring/tally.hpp"

namespace fairshot::harness {

/// A check's data, gathered before any is judged, since how many there are sets each one's confidence.
struct GateSamples {
  std::string group;
  bool worst_client = false;
  const Metric* metric = nullptr;
  Better better = Better::neither;  ///< With `neither`, a move either way counts.
  MetricThreshold threshold;
  /// Whether `must_catch` holds. Most groups are too noisy to prove much, and the whole case answers for them.
  bool needs_proof = false;
  bool mirrored = false;
  const Measured *baseline_source = nullptr, *current_source = nullptr;
  std::vector<SeedValue> baseline, current;  ///< Sorted by seed, and not empty.
};

/// Noise alone calls it a regression with a probability of at most `false_alarm_rate`.
GateCheck judge_samples(const GateSamples& samples, double false_alarm_rate, CriticalValues& critical);

}  // namespace fairshot::harness
