// What the gate counts as a regression.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fairshot::harness {

struct MetricThreshold {
  /// The smallest worsening that matters is the larger of `effect`, in the metric's unit, and `relative` times the
  /// baseline's distance from perfect, or from 0 where no value is perfect.
  double effect = 0, relative = 0;
  /// A case passes only if its seeds rule out a worsening of this many times that size. 0 asks for no such proof.
  double must_catch = 0;
};

/// By `threshold_key`. One that is absent is not gated.
using MetricThresholds = std::map<std::string, MetricThreshold, std::less<>>;

/// "score", or "worst_client.score".
std::string threshold_key(std::string_view metric, bool worst_client);

MetricThresholds default_metric_thresholds();

struct Thresholds {
  /// How often unchanged code may be called worse, over the whole suite.
  double false_alarm_rate = 0.005;
  /// With fewer independent ones on either side, only identical results pass.
  std::size_t min_seeds = 4;
  MetricThresholds metrics = default_metric_thresholds();

  struct ForCases {
    std::string match;  ///< A case's id, a scenario's name, or a shell pattern for ids.
    MetricThresholds metrics;
  };
  std::vector<ForCases> cases;  ///< The first that matches holds.

  const MetricThresholds& for_case(const std::string& id, const std::string& name) const;
};

/// Throws `InputError`.
Thresholds read_thresholds(const std::filesystem::path& path);

}  // namespace fairshot::harness
