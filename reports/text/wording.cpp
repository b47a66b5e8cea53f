#include "text/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "score/scoring/tally.hpp"

namespace fairshot::reports {
namespace {

using harness::CaseSummary;
using harness::Figures;
using harness::find_figure;

std::string number_text(double value, std::string_view name) {
  const harness::Metric* metric = harness::find_metric(name);
  if (metric == nullptr) return fmt::format("{:.6g}", value);
  // Rounding must not turn a flawed result into a perfect one.
  const double perfect = metric->unit == "points" ? 100 : 1;
  const bool is_bounded = metric->unit == "points" || metric->unit == "share";
  if (is_bounded && value < perfect) value = std::min(value, perfect - std::pow(10.0, -metric->decimals));
  return fmt::format("{:.{}f}", value, metric->decimals);
}

std::string main_cause(const harness::CauseCounts& causes) {
  const auto most =
      std::max_element(causes.begin(), causes.end(), [](auto& a, auto& b) { return a.second < b.second; });
  return most == causes.end() ? "" : most->first;
}

std::string limit_failure(const CaseSummary& result, const harness::LimitVerdict& limit) {
  std::string subject = limit.metric;
  const char* cause = "";
  if (limit.scope != "all") subject += " of " + std::string(limit.scope == "worst client" ? "the " : "") + limit.scope;
  for (const harness::ClientSummary& client : result.clients) {
    if (client.client != limit.client) continue;
    const std::string name = client.name.empty() ? std::to_string(client.client) : client.name;
    subject += fmt::format(" (client {}, in {})", name, client.group);
    if (find_figure(client.metrics, "agreement").value_or(0) == 0) cause = ": it landed no hit that it saw";
  }
  if (!limit.value) return subject + " has a limit, but could not be measured" + cause;
  const bool is_low = limit.min && *limit.value < *limit.min;
  const double bound = is_low ? *limit.min : limit.max.value_or(0);
  std::string value = fmt::format("{:.6g}", *limit.value);
  if (value == fmt::format("{:.6g}", bound)) value = fmt::format("{}", *limit.value);
  return fmt::format("{} is {}, {} of {}", subject, value, is_low ? "below the minimum" : "above the maximum", bound);
}

/// Everyone together always has the same share of kills and wins.
bool compares_sides(std::string_view metric) { return metric == "kill_share" || metric == "win_share"; }

/// Whether a metric earns a column. Some are nearly always 0, and worth one only when they are not.
bool is_telling(const CaseSummary& result, std::string_view metric) {
  const std::optional<double> value = find_figure(result.metrics, metric);
  if (!value) return false;
  if (compares_sides(metric)) return result.groups.size() > 1;
  if (metric == "off_path") return *value >= 0.01;
  return *value > 0 || (metric != "unseen_hits" && metric != "violations" && metric != "overkill");
}

/// As "49.8 (50.0)", or "30.1/169.8 (30.0/170.0)" for the two directions.
std::string link_cell(const harness::GroupSummary& group, const std::string& key, double scale) {
  const auto text = [&](const Figures& figures) {
    const auto one = [&](const std::string& name) {
      const std::optional<double> value = find_figure(figures, name);
      return value ? fmt::format("{:.1f}", *value * scale) : "-";
    };
    const std::string up = one("up_" + key), down = one("down_" + key);
    return key == "rtt_ms" ? one(key) : up == down ? up : up + "/" + down;
  };
  return fmt::format("{} ({})", text(group.link_achieved), text(group.link_requested));
}

}  // namespace

std::string figure_text(const Figures& figures, std::string_view metric) {
  const std::optional<double> value = find_figure(figures, metric);
  return value ? number_text(*value, metric) : "-";
}

std::string interval_text(const harness::Measured& measured, std::string_view metric) {
  const auto found = measured.intervals.find(metric);
  if (found == measured.intervals.end()) return "";
  return number_text(found->second.low, metric) + " to " + number_text(found->second.high, metric);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string verdict_text(const harness::Summary& summary) {
  const std::vector<CaseSummary>& cases = summary.cases;
  const auto failed = std::count_if(cases.begin(), cases.end(), [](auto& result) { return !result.passed; });
  const bool has_limits = std::any_of(cases.begin(), cases.end(), [](auto& result) { return !result.limits.empty(); });
  const std::string all = counted(cases.size(), "case");
  std::string text = failed > 0   ? fmt::format("{} of {} failed.", failed, all)
                     : has_limits ? all + " passed."
                                  : all + " scored, with no limits to check.";
  if (!summary.unplayed.empty()) {
    return fmt::format("The run is unfinished, with {} still to play. So far, {}",
                       counted(summary.unplayed.size(), "case"), text);
  }
  if (cases.size() < summary.suite_cases) text += fmt::format(" The whole suite has {}.", summary.suite_cases);
  return text;
}

std::vector<Failure> failures_of(const CaseSummary& result) {
  if (!result.error.empty()) return {{result.error, result.reproduce}};
  std::vector<Failure> failures;
  if (!result.failure.empty()) failures.push_back({result.failure, result.reproduce});
  for (const harness::LimitVerdict& limit : result.limits) {
    if (!limit.passed) failures.push_back({limit_failure(result, limit), limit.reproduce});
  }
  return failures;
}

ScoreTable::ScoreTable(std::string label_title, std::span<const CaseSummary> cases)
    : metrics_{"score", "agreement", "true_agreement", "ghost_p95_m"} {
  const auto any = [&](auto&& predicate) { return std::any_of(cases.begin(), cases.end(), predicate); };
  has_intervals_ = any([](const CaseSummary& result) { return result.intervals.contains("score"); });
  for (const std::string_view metric : {"unseen_hits", "off_path", "inputs_applied", "hit_parity", "kill_share",
                                        "win_share", "violations", "overkill", "contested"}) {
    if (any([&](const CaseSummary& result) { return is_telling(result, metric); })) metrics_.push_back(metric);
  }
  // A limit says that the scenario is about that figure. Counts are limited only as a guard.
  for (const harness::Metric& metric : harness::metrics()) {
    const auto is_limited = [&](const CaseSummary& result) {
      return std::ranges::count(result.limits, metric.name, &harness::LimitVerdict::metric) > 0;
    };
    if (metric.unit != "count" && std::ranges::count(metrics_, metric.name) == 0 && any(is_limited)) {
      metrics_.push_back(metric.name);
    }
  }
  table_.columns.push_back({std::move(label_title), Table::Align::left});
  for (const std::string_view metric : metrics_) {
    table_.columns.push_back({std::string(metric)});
    if (metric == "score" && has_intervals_) table_.columns.push_back({"+/-"});
  }
  table_.columns.push_back({"main cause", Table::Align::left});
}

void ScoreTable::add(const CaseSummary& result, const std::string& label, const std::string& group_prefix) {
  add_row(result, label + (result.passed ? "" : "  FAILED"), false);
  if (result.groups.size() < 2) return;
  for (const harness::GroupSummary& group : result.groups) add_row(group, group_prefix + group.name, true);
}

void ScoreTable::add_row(const harness::Measured& measured, const std::string& label, bool is_group) {
  std::vector<std::string>& row = table_.rows.emplace_back(1, label);
  for (const std::string_view metric : metrics_) {
    row.push_back(compares_sides(metric) && !is_group ? "" : figure_text(measured.metrics, metric));
    if (metric != "score" || !has_intervals_) continue;
    const auto interval = measured.intervals.find(metric);
    const std::optional<double> score = find_figure(measured.metrics, metric);
    const bool is_known = score && interval != measured.intervals.end();
    row.push_back(is_known
                      ? fmt::format("{:.2f}", std::max(*score - interval->second.low, interval->second.high - *score))
                      : "-");
  }
  row.push_back(main_cause(measured.causes));
}

bool is_one_scenario(std::span<const CaseSummary> cases) {
  return std::all_of(cases.begin(), cases.end(), [&](auto& result) { return result.name == cases.front().name; });
}

Table link_table(std::span<const CaseSummary> cases) {
  Table table{{{"link: achieved (requested)", Table::Align::left},
               {"rtt_ms"},
               {"jitter_ms up/down"},
               {"loss % up/down"},
               {"burst_packets up/down"},
               {"burst_ms up/down"}}};
  std::set<std::pair<std::string, Figures>> requests;
  const bool names_scenarios = !is_one_scenario(cases);
  for (const CaseSummary& result : cases) {
    for (const harness::GroupSummary& group : result.groups) {
      const std::string label = names_scenarios ? result.name + ": " + group.name : group.name;
      if (group.link_achieved.empty() || !requests.emplace(label, group.link_requested).second) continue;
      table.rows.push_back({label, link_cell(group, "rtt_ms", 1), link_cell(group, "jitter_ms", 1),
                            link_cell(group, "loss", 100), link_cell(group, "burst_packets", 1),
                            link_cell(group, "burst_ms", 1)});
    }
  }
  return table;
}

}  // namespace fairshot::reports
