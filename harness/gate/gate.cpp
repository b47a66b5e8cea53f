#include "harness/gate/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "harness/gate/seed_shift.hpp"
#include "harness/scoring/tally.hpp"
#include "harness/support/input_error.hpp"

namespace fairshot::harness {
namespace {

/// A check's data, gathered before any is judged, since how many there are sets each one's confidence.
struct GateSamples {
  std::size_t case_index;
  std::string group;
  const Metric* metric;
  MetricThreshold threshold;
  const Measured *baseline_source, *current_source;
  std::vector<SeedValue> baseline, current;
};

std::vector<SeedValue> seed_values(const Measured& measured, std::string_view metric) {
  std::vector<SeedValue> values;
  for (const SeedFigures& seed : measured.per_seed) {
    if (const std::optional<double> value = find_figure(seed.metrics, metric)) values.push_back({seed.seed, *value});
  }
  std::sort(values.begin(), values.end());
  return values;
}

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

double distance_from_perfect(const Metric& metric, double value) {
  if (metric.better == Better::lower) return value;
  return std::abs((metric.unit == "points" ? 100 : 1) - value);
}

GateCheck judge_samples(const GateSamples& samples, double tail, CriticalValues& critical) {
  const MetricThreshold& threshold = samples.threshold;
  GateCheck check{.group = samples.group,
                  .metric = samples.metric->name,
                  .baseline = mean_value(samples.baseline),
                  .current = mean_value(samples.current)};
  check.effect =
      std::max(threshold.effect, threshold.relative * distance_from_perfect(*samples.metric, check.baseline));
  const double worse = samples.metric->better == Better::lower ? 1 : -1;
  const double change = check.current - check.baseline, worsening = worse * change;
  // A small group is too noisy to prove much, and the whole case answers for it.
  const bool required = threshold.must_catch > 0 && samples.group.empty() && samples.baseline != samples.current;

  if (samples.baseline.size() < 2 || samples.current.size() < 2) {
    if (required) check.verdict = GateVerdict::inconclusive;
  } else {
    const ShiftMargins margins = shift_margins(samples.baseline, samples.current, tail, check.effect / 4, critical);
    check.interval = MetricInterval{change - margins.strict, change + margins.strict};
    check.detectable = std::max(check.effect, margins.strict);
    check.improved = -worsening >= check.detectable;
    const bool large_loss_possible = !(worsening + margins.loose < threshold.must_catch * check.effect);
    // A few seeds of a long-tailed metric often understate its spread, so that test alone would cry wolf.
    constexpr double glaring_effects = 10;
    const bool glaring = worsening >= std::max(glaring_effects * check.effect, margins.by_baseline);
    if (worsening >= check.detectable) {
      check.verdict = GateVerdict::regressed;
    } else if (glaring || (required && large_loss_possible)) {
      check.verdict = GateVerdict::inconclusive;
    }
  }
  if (check.verdict != GateVerdict::pass) {
    check.cause = most_grown_cause(*samples.baseline_source, *samples.current_source);
    const auto is_better = [&](const SeedValue& a, const SeedValue& b) { return worse * a.value < worse * b.value; };
    check.worst_seed = std::max_element(samples.current.begin(), samples.current.end(), is_better)->seed;
  }
  return check;
}

std::vector<std::string> changed_settings(const CaseSummary& baseline, const CaseSummary& current) {
  std::vector<std::string> changes;
  if (baseline.policy != current.policy) {
    changes.push_back(fmt::format("policy from {} to {}", baseline.policy, current.policy));
  }
  for (const auto& [name, now] : current.netcode) {
    const double before = find_figure(baseline.netcode, name).value_or(now);
    if (before != now) changes.push_back(fmt::format("{} from {:g} to {:g}", name, before, now));
  }
  return changes;
}

class Gate {
 public:
  explicit Gate(const Thresholds& thresholds) : thresholds_(thresholds) {}

  /// Either may be null.
  void add_case(const CaseSummary* baseline, const CaseSummary* current, bool same_metrics) {
    const CaseSummary& known = baseline != nullptr ? *baseline : *current;
    result_.cases.push_back({.id = known.id, .name = known.name});
    currents_.push_back(current);
    if (current == nullptr) return fail(GateVerdict::stale, "the case is missing from the current results");
    if (baseline == nullptr) return fail(GateVerdict::stale, "the case is missing from the baseline");
    if (!same_metrics) return fail(GateVerdict::stale, "the metrics' definitions have changed since the baseline");
    if (baseline->conditions != current->conditions || baseline->groups.size() != current->groups.size()) {
      return fail(GateVerdict::stale, "its conditions (game, links, traces, bots or duration) have changed");
    }
    if (!baseline->error.empty()) return fail(GateVerdict::stale, "the baseline has no result: " + baseline->error);
    result_.cases.back().changed_settings = changed_settings(*baseline, *current);
    if (!current->error.empty()) {
      result_.cases.back().reproduce = current->reproduce;
      return fail(GateVerdict::regressed, "there is no longer a result: " + current->error);
    }
    compare(*baseline, *current);
  }

  GateResult finish() {
    result_.checks = samples_.size();
    result_.false_alarm_rate = thresholds_.false_alarm_rate;
    // Bonferroni's share for each of a check's three ways to raise an alarm: unpaired, paired, and by the baseline.
    const double tail = thresholds_.false_alarm_rate / (3 * static_cast<double>(samples_.size()));
    CriticalValues critical;
    for (const GateSamples& samples : samples_) {
      result_.cases[samples.case_index].checks.push_back(judge_samples(samples, tail, critical));
    }
    for (std::size_t index = 0; index < result_.cases.size(); ++index) {
      GateCase& judged = result_.cases[index];
      std::stable_sort(judged.checks.begin(), judged.checks.end(),
                       [](const GateCheck& a, const GateCheck& b) { return a.verdict > b.verdict; });
      if (judged.checks.empty() || judged.checks[0].verdict == GateVerdict::pass) continue;
      judged.verdict = std::max(judged.verdict, judged.checks[0].verdict);
      judged.reproduce = command_for_seed(*currents_[index], judged.checks[0].worst_seed);
    }
    return std::move(result_);
  }

 private:
  void fail(GateVerdict verdict, std::string reason) {
    GateCase& judged = result_.cases.back();
    judged.verdict = std::max(judged.verdict, verdict);
    judged.reasons.push_back(std::move(reason));
  }

  void compare(const CaseSummary& baseline, const CaseSummary& current) {
    const MetricThresholds& gated = thresholds_.for_case(baseline.id, baseline.name);
    const std::size_t first = samples_.size();
    bool same_seeds = gather(baseline, current, "", gated);
    // Groups are paired by place, since a new name changes no condition.
    for (std::size_t group = 0; current.groups.size() > 1 && group < current.groups.size(); ++group) {
      same_seeds &= gather(baseline.groups[group], current.groups[group], current.groups[group].name, gated);
    }
    const bool same_totals = std::all_of(gated.begin(), gated.end(), [&](const auto& entry) {
      return find_figure(baseline.metrics, entry.first) == find_figure(current.metrics, entry.first);
    });
    const std::size_t seeds = std::min(baseline.per_seed.size(), current.per_seed.size());
    if (same_seeds && same_totals) {
      result_.cases.back().identical = true;
    } else if (seeds < thresholds_.min_seeds) {
      fail(GateVerdict::inconclusive,
           fmt::format("too few seeds to tell: the baseline has {} and the current results {}, and each needs {}",
                       baseline.per_seed.size(), current.per_seed.size(), thresholds_.min_seeds));
    } else if (same_seeds) {
      fail(GateVerdict::inconclusive, "the totals differ although no seed does, so one of the files was edited");
    } else if (samples_.size() == first) {
      fail(GateVerdict::inconclusive, "no gated metric was measured on both sides");
    }
  }

  /// True if every gated metric is the same, seed for seed.
  bool gather(const Measured& baseline, const Measured& current, const std::string& group,
              const MetricThresholds& gated) {
    bool same = true;
    for (const Metric& metric : metrics()) {
      const auto threshold = gated.find(metric.name);
      if (threshold == gated.end()) continue;
      std::vector<SeedValue> before = seed_values(baseline, metric.name), after = seed_values(current, metric.name);
      same = same && before == after;
      if (!before.empty() && !after.empty()) {
        samples_.push_back({result_.cases.size() - 1, group, &metric, threshold->second, &baseline, &current,
                            std::move(before), std::move(after)});
      } else if (!before.empty() && before.size() == baseline.per_seed.size() && !current.per_seed.empty()) {
        fail(GateVerdict::inconclusive,
             fmt::format("{}{} is no longer measured", metric.name, group.empty() ? "" : " of group " + group));
      }
    }
    return same;
  }

  const Thresholds& thresholds_;
  GateResult result_;
  std::vector<const CaseSummary*> currents_;
  std::vector<GateSamples> samples_;
};

}  // namespace

std::string_view verdict_name(GateVerdict verdict) {
  constexpr std::array<std::string_view, 4> names{"pass", "inconclusive", "stale", "regressed"};
  return names[static_cast<std::size_t>(verdict)];
}

bool GateResult::passed() const {
  const auto passes = [](const GateCase& judged) { return judged.verdict == GateVerdict::pass; };
  return !cases.empty() && std::all_of(cases.begin(), cases.end(), passes);
}

GateResult run_gate(const Summary& baseline, const Summary& current, const Thresholds& thresholds) {
  std::map<std::string_view, const CaseSummary*> unmatched;
  for (const CaseSummary& result : current.cases) unmatched[result.id] = &result;
  const bool same_metrics = baseline.metrics_version == current.metrics_version;
  Gate gate(thresholds);
  for (const CaseSummary& result : baseline.cases) {
    const auto match = unmatched.extract(result.id);
    gate.add_case(&result, match ? match.mapped() : nullptr, same_metrics);
  }
  for (const CaseSummary& result : current.cases) {
    if (unmatched.contains(result.id)) gate.add_case(nullptr, &result, same_metrics);
  }
  return gate.finish();
}

Summary as_baseline(Summary results, std::string_view source) {
  if (results.cases.size() < results.suite_cases) {
    throw InputError(fmt::format("{}: holds {} of its suite's {} cases; merge the shards, or finish the run, first",
                                 source, results.cases.size(), results.suite_cases));
  }
  for (CaseSummary& result : results.cases) {
    if (!result.error.empty()) {
      throw InputError(fmt::format("{}: the case '{}' has no result to keep: {}", source, result.id, result.error));
    }
    result.clients.clear();
    result.weapons.clear();
    result.limits.clear();
    if (result.groups.size() == 1) result.groups[0].per_seed.clear();
  }
  return results;
}

}  // namespace fairshot::harness
