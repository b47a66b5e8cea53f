#include "compare/gate/thresholds.hpp"

#include <fnmatch.h>

#include "common/files.hpp"
#include "compare/results/worst_client.hpp"
#include "describe/scenario/scenario.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {
namespace {

void read_metric_threshold(const TomlValue& value, MetricThreshold& threshold) {
  constexpr double least_effect = 1e-9, most_effect = 1e9;
  if (const std::optional<double> effect = number_in(value)) {
    if (!(*effect >= least_effect && *effect <= most_effect)) refuse_value(value, "an effect above 0");
    threshold.effect = *effect;
    threshold.relative = 0;
    return;
  }
  if (!value.is_table()) refuse_value(value, "a number, a table or false");
  TableReader table(&value, value.key);
  if (const std::optional<double> effect = table.number("effect", least_effect, most_effect)) {
    threshold.effect = *effect;
    threshold.relative = 0;
  }
  threshold.relative = table.number("relative", 0, 100).value_or(threshold.relative);
  threshold.must_catch = table.number("must_catch", 0, 1000).value_or(threshold.must_catch);
  table.finish();
  if (threshold.effect == 0) value.refuse(value.key + " is not gated by default, so it needs an effect");
}

/// What is loosened or switched off for a case is so for its worst client too, unless the file names that.
void loosen_worst_client(const Metric& metric, MetricThresholds& thresholds) {
  const auto own = thresholds.find(metric.name), worst = thresholds.find(threshold_key(metric.name, true));
  if (worst == thresholds.end()) return;
  if (own == thresholds.end()) {
    thresholds.erase(worst);
  } else {
    worst->second.effect = std::max(worst->second.effect, own->second.effect);
    worst->second.relative = std::max(worst->second.relative, own->second.relative);
  }
}

void read_scope_thresholds(TableReader& table, bool worst_client, MetricThresholds& thresholds) {
  for (const Metric& metric : metrics()) {
    const TomlValue* value = table.any(metric.name);
    if (value == nullptr) continue;
    const std::string key = threshold_key(metric.name, worst_client);
    if (const bool* flag = std::get_if<bool>(&value->content); flag != nullptr && !*flag) {
      thresholds.erase(key);
    } else if (worst_client && better_change(metric) == Better::neither) {
      value->refuse(key + " cannot be gated: neither more nor less of it is worse");
    } else {
      read_metric_threshold(*value, thresholds[key]);
    }
    if (!worst_client) loosen_worst_client(metric, thresholds);
  }
  table.finish();
}

void read_metric_thresholds(const TomlValue* values, MetricThresholds& thresholds) {
  TableReader all(values, "[metrics]");
  TableReader worst(all.table("worst_client"), "[metrics.worst_client]");
  read_scope_thresholds(all, false, thresholds);
  read_scope_thresholds(worst, true, thresholds);
  if (thresholds.empty()) values->refuse("no metric is left to gate");
}

}  // namespace

std::string threshold_key(std::string_view metric, bool worst_client) {
  return (worst_client ? "worst_client." : "") + std::string(metric);
}

MetricThresholds default_metric_thresholds() {
  return {{"score", {.effect = 0.5, .relative = 0.2, .must_catch = 4}},
          {"agreement", {.effect = 0.005, .relative = 0.2, .must_catch = 4}},
          {"true_agreement", {0.01, 0.2}},
          {"ghost_p95_m", {0.03, 0.2}},
          {"behind_cover", {0.005, 0.2}},
          {"uncovered_agreement", {0.005, 0.2}},
          {"part_agreement", {0.01, 0.2}},
          {"outcome_agreement", {0.01, 0.2}},
          {"hit_parity", {0.05, 0}},
          {"inputs_applied", {0.002, 0.2}},
          {"confirm_p95_ms", {20, 0.1}},
          {"view_error_p95_m", {0.02, 0.2}},
          {"pop_p99_m", {0.01, 0.2}},
          {"disconnects", {0.25, 0.2}},
          {"contested", {2, 0.25}},
          {"hit_rate", {0.001, 0.2}},
          {"up_kbps", {2, 0.1}},
          {"down_kbps", {2, 0.1}},
          {"message_kbps", {1, 0.1}},
          {"score_quarter", {1, 0.2}},
          {"score_half", {1, 0.2}},
          {"score_double", {0.5, 0.2}},
          {"overkill", {5, 0.5}},
          {"unseen_hits", {0.005, 0.2}},
          {"through_defence", {0.005, 0.2}},
          {"felt_behind_cover", {0.01, 0.2}},
          {"off_path", {0.005, 0.2}},
          {"false_peeks_per_min", {0.2, 0.2}},
          {"starved", {0.005, 0.2}},
          {"corrections_per_min", {2, 0.25}},
          {"correction_p95_m", {0.05, 0.25}},
          {"response_p95_ms", {10, 0.1}},
          {"kill_share", {.effect = 0.02, .must_catch = 15}},
          {"violations", {0.25, 0.25}},
          {"link_trouble", {5, 0.5}},
          {"worst_client.score", {5, 0.25}},
          {"worst_client.agreement", {0.05, 0.25}},
          {"worst_client.ghost_p95_m", {0.1, 0.5}},
          {"worst_client.inputs_applied", {0.01, 0.25}},
          {"worst_client.confirm_p95_ms", {50, 0.25}},
          {"worst_client.view_error_p95_m", {0.1, 0.5}},
          {"worst_client.contested", {2, 0.5}},
          {"worst_client.hit_rate", {0.01, 0.5}},
          {"worst_client.up_kbps", {5, 0.25}},
          {"worst_client.down_kbps", {5, 0.25}}};
}

const MetricThresholds& Thresholds::for_case(const std::string& id, const std::string& name) const {
  for (const ForCases& some : cases) {
    if (some.match == id || some.match == name || fnmatch(some.match.c_str(), id.c_str(), 0) == 0) return some.metrics;
  }
  return metrics;
}

Thresholds read_thresholds(const std::filesystem::path& path) {
  const TomlValue document = parse_toml(read_file(path, max_scenario_bytes), path);
  TableReader root(&document, "a thresholds file");
  Thresholds thresholds;
  root.whole("format", 1, 1);
  thresholds.false_alarm_rate = root.number("false_alarm_rate", 1e-6, 0.2).value_or(thresholds.false_alarm_rate);
  if (const auto seeds = root.whole("min_seeds", 2, 1'000'000)) thresholds.min_seeds = static_cast<std::size_t>(*seeds);
  read_metric_thresholds(root.table("metrics"), thresholds.metrics);
  for (const TomlValue& item : root.tables("cases")) {
    TableReader some(&item, "[[cases]]");
    const TomlValue* match = some.any("match");
    MetricThresholds own = thresholds.metrics;
    read_metric_thresholds(some.table("metrics"), own);
    some.finish();
    if (match == nullptr || match->text() == nullptr) item.refuse("[[cases]] needs a match, such as \"ladder/*\"");
    thresholds.cases.push_back({*match->text(), std::move(own)});
  }
  root.finish();
  return thresholds;
}

}  // namespace fairshot::harness
