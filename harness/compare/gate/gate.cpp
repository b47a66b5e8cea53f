#include "compare/gate/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "compare/gate/check.hpp"
#include "compare/results/worst_client.hpp"

namespace fairshot::harness {
namespace {

/// What each version of the metrics changed, from version 2 on.
constexpr auto metrics_changes = std::to_array<std::string_view>({
    "`contested` leaves out `overkill`, and a hit by an unseen shooter is unfair, which changes `score` and the "
    "agreements",
});

/// Empty if the two can be compared.
std::string stale_metrics_reason(int baseline, int current) {
  if (baseline == current) return "";
  std::string reason =
      fmt::format("the metrics' definitions are version {} in the baseline and {} in these results", baseline, current);
  for (int version = 2; version < 2 + std::ssize(metrics_changes); ++version) {
    if (version <= std::min(baseline, current) || version > std::max(baseline, current)) continue;
    reason += fmt::format(". Since version {}, {}", version, metrics_changes[version - 2]);
  }
  return reason + (baseline < current ? ". Play the baseline's code again with this release, and --update the baseline"
                                      : ". Play these cases again with the release that made the baseline");
}

std::vector<SeedValue> seed_values(const Measured& measured, Figures SeedFigures::*figures, std::string_view metric) {
  std::vector<SeedValue> values;
  for (const SeedFigures& seed : measured.per_seed) {
    if (const std::optional<double> value = find_figure(seed.*figures, metric)) values.push_back({seed.seed, *value});
  }
  std::sort(values.begin(), values.end());
  return values;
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
  Gate(const Thresholds& thresholds, std::string stale_metrics)
      : thresholds_(thresholds), stale_metrics_(std::move(stale_metrics)) {}

  /// Either may be null.
  void add_case(const CaseSummary* baseline, const CaseSummary* current) {
    const CaseSummary& known = baseline != nullptr ? *baseline : *current;
    result_.cases.push_back({.id = known.id, .name = known.name});
    currents_.push_back(current);
    if (current == nullptr) return fail(GateVerdict::stale, "the case is missing from the current results");
    if (baseline == nullptr) return fail(GateVerdict::stale, "the case is missing from the baseline");
    if (!stale_metrics_.empty()) return fail(GateVerdict::stale, stale_metrics_);
    if (baseline->conditions != current->conditions || baseline->groups.size() != current->groups.size()) {
      return fail(GateVerdict::stale, "its conditions (game, links, traces, bots or duration) have changed");
    }
    if (!baseline->error.empty()) return fail(GateVerdict::stale, "the baseline has no result: " + baseline->error);
    result_.cases.back().changed_settings = changed_settings(*baseline, *current);
    if (!current->error.empty()) {
      result_.cases.back().reproduce = current->reproduce;
      return fail(GateVerdict::regressed, "there is no longer a result: " + current->error);
    }
    if (!current->failure.empty()) {
      result_.cases.back().reproduce = current->reproduce;
      return fail(GateVerdict::regressed, current->failure);
    }
    compare(*baseline, *current);
  }

  void add_unplayed(const UnplayedCase& unplayed) {
    result_.cases.push_back({.id = unplayed.id, .name = unplayed.name});
    currents_.push_back(nullptr);
    fail(GateVerdict::inconclusive, "the run stopped before it finished this case; `fairshot run --resume` goes on");
  }

  GateResult finish() {
    result_.checks = samples_.size();
    result_.false_alarm_rate = thresholds_.false_alarm_rate;
    const double rate_of_each = thresholds_.false_alarm_rate / static_cast<double>(samples_.size());  // Bonferroni's
    CriticalValues critical;
    for (const auto& [index, samples] : samples_) {
      result_.cases[index].checks.push_back(judge_samples(samples, rate_of_each, critical));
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
  enum class Honesty { honest, cheating, mixed };

  void fail(GateVerdict verdict, std::string reason) {
    GateCase& judged = result_.cases.back();
    judged.verdict = std::max(judged.verdict, verdict);
    judged.reasons.push_back(std::move(reason));
  }

  void compare(const CaseSummary& baseline, const CaseSummary& current) {
    const MetricThresholds& gated = thresholds_.for_case(baseline.id, baseline.name);
    const std::size_t first = samples_.size();
    const auto cheats = static_cast<std::size_t>(
        std::ranges::count_if(current.groups, [](auto& group) { return !group.cheat.empty(); }));
    const Honesty all = cheats == 0                       ? Honesty::honest
                        : cheats == current.groups.size() ? Honesty::cheating
                                                          : Honesty::mixed;
    GateSamples scope{.mirrored = current.mirrored, .baseline_source = &baseline, .current_source = &current};
    bool same_seeds = gather(scope, all, gated);
    // Groups are paired by place, since a new name changes no condition.
    for (std::size_t place = 0; current.groups.size() > 1 && place < current.groups.size(); ++place) {
      const GroupSummary& group = current.groups[place];
      same_seeds &= gather({.group = group.name,
                            .mirrored = current.mirrored,
                            .baseline_source = &baseline.groups[place],
                            .current_source = &group},
                           group.cheat.empty() ? Honesty::honest : Honesty::cheating, gated);
    }
    scope.worst_client = true;
    same_seeds &= gather(scope, cheats == 0 ? Honesty::honest : Honesty::mixed, gated);
    const bool same_totals = std::all_of(gated.begin(), gated.end(), [&](const auto& entry) {
      return find_figure(baseline.metrics, entry.first) == find_figure(current.metrics, entry.first);
    });
    const std::size_t seeds = std::min(independent_seeds(baseline), independent_seeds(current));
    if (same_seeds && same_totals) {
      result_.cases.back().identical = true;
    } else if (seeds < thresholds_.min_seeds) {
      fail(GateVerdict::inconclusive,
           fmt::format("too few seeds to tell: the baseline has {} and the current results {}, and each needs {}{}",
                       independent_seeds(baseline), independent_seeds(current), thresholds_.min_seeds,
                       current.mirrored ? ", as a mirrored pair counts as one" : ""));
    } else if (same_seeds) {
      fail(GateVerdict::inconclusive, "the totals differ although no seed does, so one of the files was edited");
    } else if (samples_.size() == first) {
      fail(GateVerdict::inconclusive, "no gated metric was measured on both sides");
    }
  }

  /// Adds a check like `scope` for each gated metric. True if all are the same, seed for seed.
  bool gather(const GateSamples& scope, Honesty honesty, const MetricThresholds& gated) {
    const Measured &baseline = *scope.baseline_source, &current = *scope.current_source;
    const auto figures = scope.worst_client ? &SeedFigures::worst_client : &SeedFigures::metrics;
    bool same = true;
    for (const Metric& metric : metrics()) {
      const auto threshold = gated.find(threshold_key(metric.name, scope.worst_client));
      // Honest clients must not be taken for liars, and cheats must go on being found out.
      const bool counts_lies = metric.name == "violations";
      if (threshold == gated.end() || (counts_lies && honesty == Honesty::mixed)) continue;
      GateSamples samples = scope;
      samples.metric = &metric;
      samples.better = counts_lies && honesty == Honesty::cheating ? Better::higher : better_change(metric);
      samples.threshold = threshold->second;
      const bool shares_kills = metric.name == "kill_share";
      if (shares_kills && honesty == Honesty::cheating) samples.better = Better::lower;
      samples.needs_proof = shares_kills ? honesty == Honesty::cheating : scope.group.empty();
      samples.baseline = seed_values(baseline, figures, metric.name);
      samples.current = seed_values(current, figures, metric.name);
      if (samples.baseline.empty()) continue;
      same = same && samples.baseline == samples.current;
      if (!samples.current.empty()) {
        samples_.emplace_back(result_.cases.size() - 1, std::move(samples));
      } else if (!scope.worst_client && samples.baseline.size() == baseline.per_seed.size() &&
                 !current.per_seed.empty()) {
        fail(GateVerdict::inconclusive, fmt::format("{}{} is no longer measured", metric.name,
                                                    scope.group.empty() ? "" : " of group " + scope.group));
      }
    }
    return same;
  }

  const Thresholds& thresholds_;
  std::string stale_metrics_;
  GateResult result_;
  std::vector<const CaseSummary*> currents_;
  std::vector<std::pair<std::size_t, GateSamples>> samples_;  ///< With the place of their case.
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
  Gate gate(thresholds, stale_metrics_reason(baseline.metrics_version, current.metrics_version));
  std::set<std::string_view> unplayed;
  for (const UnplayedCase& one : current.unplayed) unplayed.insert(one.id);
  for (const CaseSummary& result : baseline.cases) {
    const auto match = unmatched.extract(result.id);
    if (match || !unplayed.contains(result.id)) gate.add_case(&result, match ? match.mapped() : nullptr);
  }
  for (const CaseSummary& result : current.cases) {
    if (unmatched.contains(result.id)) gate.add_case(nullptr, &result);
  }
  for (const UnplayedCase& one : current.unplayed) gate.add_unplayed(one);
  return gate.finish();
}

}  // namespace fairshot::harness
