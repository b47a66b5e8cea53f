#include "compare/gate/check.hpp"

#include <algorithm>
#include <cmath>

namespace fairshot::harness {
namespace {

/// Unpaired, paired, by ratio, and by the baseline's spread.
constexpr double tests_per_check = 4;

/// See `shift_margins`. A delay moves in whole ticks, and one client's figures in whole rounds.
double least_deviation(const GateSamples& samples, double effect) {
  const double steps = samples.worst_client ? 1 : samples.metric->unit == "ms" ? 0.5 : 0;
  return std::max(effect / 4, steps * samples.threshold.effect);
}
double least_log_deviation(const GateSamples& samples) { return samples.worst_client ? 0.5 : 0.25; }

std::map<std::string_view, double> cause_shares(const Measured& measured) {
  double contested = 0;
  for (const SeedFigures& seed : measured.per_seed) contested += find_figure(seed.metrics, "contested").value_or(0);
  std::map<std::string_view, double> shares;
  for (const SeedFigures& seed : measured.per_seed) {
    for (const auto& [name, count] : seed.causes) shares[name] += static_cast<double>(count) / std::max(contested, 1.0);
  }
  return shares;
}

std::optional<GrownCause> most_grown_cause(const Measured& baseline, const Measured& current) {
  std::map<std::string_view, double> before = cause_shares(baseline);
  GrownCause most;
  for (const auto& [name, share] : cause_shares(current)) {
    if (share - before[name] > most.current - most.baseline) most = {std::string(name), before[name], share};
  }
  return most.name.empty() ? std::nullopt : std::optional(most);
}

/// The distance from perfect where a metric has a perfect value, and otherwise from 0.
double size_of(const Metric& metric, double value) {
  if (metric.better != Better::higher) return std::abs(value);
  return std::abs((metric.unit == "points" ? 100 : 1) - value);
}

/// Noise grows with a count or a delay, so that a rise from nothing to hundreds can hide in its own spread. In
/// logarithms it cannot.
bool worsened_by_ratio(const GateSamples& samples, std::vector<SeedValue> baseline, std::vector<SeedValue> current,
                       double worse, double tail, CriticalValues& critical) {
  for (std::vector<SeedValue>* side : {&baseline, &current}) {
    for (SeedValue& draw : *side)
      draw.value = std::log(size_of(*samples.metric, draw.value) + samples.threshold.effect);
  }
  const double growth = mean_value(current) - mean_value(baseline);
  const double worsening = (samples.metric->better == Better::higher ? -worse : worse) * growth;
  return worsening >= shift_margins(baseline, current, tail, least_log_deviation(samples), critical).unpaired;
}

/// Whether the worsening is far beyond the baseline's spread, even without the worst seed, which may be a freak.
bool is_glaring(std::vector<SeedValue> current, double baseline_mean, double worse, double effect, double margin) {
  constexpr double glaring_effects = 10;
  current.erase(std::ranges::max_element(current, {}, [&](const SeedValue& draw) { return worse * draw.value; }));
  return worse * (mean_value(current) - baseline_mean) >= std::max(glaring_effects * effect, margin);
}

/// As every other report gives it. A count grows with the seeds, so it is given for one.
double shown_figure(const GateSamples& samples, const Measured& source, double mean) {
  if (samples.worst_client || samples.metric->unit == "count") return mean;
  return find_figure(source.metrics, samples.metric->name).value_or(mean);
}

}  // namespace

GateCheck judge_samples(const GateSamples& samples, double false_alarm_rate, CriticalValues& critical) {
  const MetricThreshold& threshold = samples.threshold;
  const std::vector<SeedValue> baseline = independent_draws(samples.baseline, samples.mirrored);
  const std::vector<SeedValue> current = independent_draws(samples.current, samples.mirrored);
  const double before = mean_value(baseline), change = mean_value(current) - before;
  GateCheck check{.group = samples.group,
                  .worst_client = samples.worst_client,
                  .metric = samples.metric->name,
                  .baseline = shown_figure(samples, *samples.baseline_source, before),
                  .current = shown_figure(samples, *samples.current_source, mean_value(current))};
  check.effect = std::max(threshold.effect, threshold.relative * size_of(*samples.metric, before));
  const bool either_way = samples.better == Better::neither;
  const double worse = (either_way ? change >= 0 : samples.better == Better::lower) ? 1 : -1;
  const double worsening = worse * change;
  const double tail = false_alarm_rate / tests_per_check / (either_way ? 2 : 1);
  const bool is_whole = samples.group.empty() && !samples.worst_client;
  const bool required = threshold.must_catch > 0 && samples.needs_proof && samples.baseline != samples.current;

  if (baseline.size() < 2 || current.size() < 2) {
    if (required) check.verdict = GateVerdict::inconclusive;
  } else {
    const ShiftMargins margins =
        shift_margins(baseline, current, tail, least_deviation(samples, check.effect), critical);
    check.interval = MetricInterval{change - margins.strict, change + margins.strict};
    check.detectable = std::max(check.effect, margins.strict);
    check.improved = samples.metric->better != Better::neither && -worsening >= check.detectable;
    const bool large_loss_possible = !(worsening + margins.loose < threshold.must_catch * check.effect);
    if (worsening >= check.detectable) {
      check.verdict = GateVerdict::regressed;
    } else if (worsening >= check.effect && worsened_by_ratio(samples, baseline, current, worse, tail, critical)) {
      check.verdict = GateVerdict::regressed;
      check.by_ratio = true;
    } else if ((required && large_loss_possible) ||
               (is_whole && !either_way && is_glaring(current, before, worse, check.effect, margins.by_baseline))) {
      check.verdict = GateVerdict::inconclusive;
    }
  }
  if (check.verdict != GateVerdict::pass) {
    check.cause = most_grown_cause(*samples.baseline_source, *samples.current_source);
    const auto badness = [&](const SeedValue& played) { return worse * played.value; };
    check.worst_seed = std::ranges::max_element(samples.current, {}, badness)->seed;
  }
  return check;
}

}  // namespace fairshot::harness
