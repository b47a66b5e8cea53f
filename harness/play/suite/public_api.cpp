// The public API, over the same functions that the command line calls.
#include "fairshot/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ostream>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "play/suite/runner.hpp"
#include "play/verify/verify.hpp"

namespace fairshot::harness {
namespace {

ScenarioOptions scenario_options(const GameMaker& game, const PlayOptions& options, bool one_seed_by_default) {
  if (!game.make) throw InputError(fmt::format("the game '{}' has no function to make it", game.name));
  if (options.seeds && (*options.seeds < 1 || *options.seeds > max_case_seeds)) {
    throw InputError(fmt::format("seeds must be from 1 to {}", max_case_seeds));
  }
  ScenarioOptions scenario{{&game, 1}, options.sets, options.seed, options.seeds};
  if (!options.seeds && (options.seed || one_seed_by_default)) scenario.seeds = 1;
  return scenario;
}

std::string broken_limit_text(const LimitVerdict& limit) {
  const std::string subject = fmt::format("{} ({})", limit.metric, limit.scope);
  if (!limit.value) return subject + " could not be measured";
  const bool is_low = limit.min && *limit.value < *limit.min;
  return fmt::format("{} is {}, {} of {}; seed {} is the worst", subject, *limit.value,
                     is_low ? "below its min" : "above its max", is_low ? *limit.min : *limit.max, limit.worst_seed);
}

ScenarioResult played_scenario(const std::vector<Case>& cases, unsigned jobs) {
  ScenarioResult result{std::vector<CaseResult>(cases.size())};
  const auto keep = [&](const FinishedCase& finished) {
    const CaseSummary& summary = finished.result;
    CaseResult& kept = result.cases[summary.index] = {summary.id, {summary.metrics}};
    for (const GroupSummary& group : summary.groups) kept.groups[group.name] = {group.metrics};
    if (!summary.error.empty()) kept.failures.push_back(summary.error);
    if (!summary.failure.empty()) kept.failures.push_back(summary.failure);
    for (const LimitVerdict& limit : summary.limits) {
      if (!limit.passed) kept.failures.push_back(broken_limit_text(limit));
    }
  };
  std::vector<std::size_t> all(cases.size());
  std::iota(all.begin(), all.end(), 0);
  play_cases(cases, all, {.jobs = jobs, .on_case = keep});
  return result;
}

template <typename Items, typename NameOf>
const auto& item_named(const Items& items, std::string_view what, std::string_view name, NameOf name_of) {
  std::vector<std::string> names;
  for (const auto& item : items) {
    if (names.emplace_back(name_of(item)) == name) return item;
  }
  throw InputError(fmt::format("there is no {} '{}'{}", what, name, suggestion(name, names)));
}

}  // namespace

double MetricValues::operator[](std::string_view name) const {
  item_named(metrics(), "metric", name, [](const Metric& metric) { return metric.name; });
  return find_figure(measured, name).value_or(std::numeric_limits<double>::quiet_NaN());
}

MetricValues CaseResult::group(std::string_view name) const {
  return item_named(groups, "group", name, [](const auto& group) { return group.first; }).second;
}

bool ScenarioResult::passed() const { return std::ranges::all_of(cases, &CaseResult::passed); }

CaseResult ScenarioResult::at(std::string_view id) const {
  return item_named(cases, "case", id, [](const CaseResult& one) { return one.id; });
}

CaseResult ScenarioResult::only() const {
  if (cases.size() != 1) throw InputError(fmt::format("there are {} cases, so pick one with `at`", cases.size()));
  return cases.front();
}

ScenarioResult run_file(const GameMaker& game, const std::filesystem::path& path, const PlayOptions& options) {
  return played_scenario(load_cases({&path, 1}, scenario_options(game, options, false)), options.jobs);
}

ScenarioResult run_text(const GameMaker& game, std::string_view scenario, const PlayOptions& options) {
  return played_scenario(parse_cases(scenario, "scenario", scenario_options(game, options, false)), options.jobs);
}

Verification verify(const GameMaker& game, const PlayOptions& options) {
  return verify_cases(trial_cases(game, scenario_options(game, options, true))).front();
}

Verification verify_file(const GameMaker& game, const std::filesystem::path& path, const PlayOptions& options) {
  return verify_cases(load_cases({&path, 1}, scenario_options(game, options, true))).at(0);
}

std::ostream& operator<<(std::ostream& out, const CaseResult& result) {
  std::string text = result.id + (result.passed() ? ": passed\n" : ": failed\n");
  for (const std::string& failure : result.failures) text += "  " + failure + '\n';
  return out << printable(text);
}

std::ostream& operator<<(std::ostream& out, const ScenarioResult& result) {
  for (const CaseResult& one : result.cases) out << one;
  return out;
}

std::ostream& operator<<(std::ostream& out, const Finding& finding) {
  std::string place = finding.type;
  if (!finding.field.empty()) place += (place.empty() ? "" : ", ") + finding.field;
  if (finding.offset) place += fmt::format(", byte {}", *finding.offset);
  return out << printable(fmt::format("[{}] {}{}tick {} of {}, seed {}: {}", finding.check, place,
                                      place.empty() ? "" : ", ", finding.tick, finding.case_id, finding.seed,
                                      finding.message));
}

std::ostream& operator<<(std::ostream& out, const Verification& verification) {
  const std::size_t count = verification.findings.size();
  out << printable(fmt::format("{}: {} finding{} in {} steps, {} rounds and {} hits\n", verification.game,
                               count == 0 ? "no" : std::to_string(count), count == 1 ? "" : "s", verification.steps,
                               verification.rounds, verification.hits));
  for (const Finding& finding : verification.findings) out << "  " << finding << '\n';
  for (const std::string& type : verification.unseen_types) {
    out << "  not checked: no entity had the type '" << printable(type) << "'\n";
  }
  return out;
}

}  // namespace fairshot::harness
