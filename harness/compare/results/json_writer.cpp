#include <cmath>
#include <nlohmann/json.hpp>

#include "compare/results/summary.hpp"
#include "compare/results/timing.hpp"

namespace fairshot::harness {
namespace {

using Written = nlohmann::ordered_json;

/// Counts are written without a fraction, for readers that tell integers from reals.
Written written(double value) {
  const bool is_whole = std::abs(value) < 0x1p53 && value == std::floor(value);
  return is_whole ? Written(static_cast<std::int64_t>(value)) : Written(value);
}

Written written(const Figures& figures) {
  Written json = Written::object();
  for (const auto& [name, value] : figures) json[name] = written(value);
  return json;
}

void write_measured(Written& json, const Measured& measured) {
  json["metrics"] = written(measured.metrics);
  Written& intervals = json["intervals"] = Written::object();
  for (const auto& [name, interval] : measured.intervals) {
    intervals[name] = {{"low", written(interval.low)}, {"high", written(interval.high)}};
  }
  json["causes"] = measured.causes;
  Written& seeds = json["per_seed"] = Written::array();
  for (const SeedFigures& seed : measured.per_seed) {
    seeds.push_back({{"seed", seed.seed}, {"metrics", written(seed.metrics)}, {"causes", seed.causes}});
    if (!seed.worst_client.empty()) seeds.back()["worst_client"] = written(seed.worst_client);
  }
}

Written written(const LimitVerdict& limit) {
  Written json = {{"scope", limit.scope}, {"metric", limit.metric}};
  if (limit.min) json["min"] = written(*limit.min);
  if (limit.max) json["max"] = written(*limit.max);
  if (limit.value) json["value"] = written(*limit.value);
  if (limit.client) json["client"] = *limit.client;
  json["passed"] = limit.passed;
  json["worst_seed"] = limit.worst_seed;
  if (!limit.reproduce.empty()) json["reproduce"] = limit.reproduce;
  return json;
}

Written written(const GroupSummary& group) {
  Written json = {{"name", group.name}};
  if (!group.cheat.empty()) json["cheat"] = group.cheat;
  json["link"] = {{"requested", written(group.link_requested)}, {"achieved", written(group.link_achieved)}};
  write_measured(json, group);
  return json;
}

Written written(const ClientSummary& client) {
  Written json = {{"client", client.client},
                  {"group", client.group},
                  {"metrics", written(client.metrics)},
                  {"causes", client.causes}};
  if (!client.name.empty()) json["name"] = client.name;
  return json;
}

Written written(const FieldCorrections& corrected) {
  return {{"type", corrected.type},
          {"field", corrected.field},
          {"unit", corrected.unit},
          {"count", corrected.count},
          {"per_min", written(corrected.per_min)},
          {"mean_size", written(corrected.mean_size)},
          {"largest_size", written(corrected.largest_size)}};
}

template <class Item>
Written written_list(const std::vector<Item>& items) {
  Written json = Written::array();
  for (const Item& item : items) json.push_back(written(item));
  return json;
}

Written written_case(const CaseSummary& result) {
  Written json = {{"id", result.id}, {"name", result.name}, {"parameters", Written::object()}};
  for (const CaseParameter& parameter : result.parameters) {
    json["parameters"][parameter.key] = Written::parse(parameter.json);
  }
  json["passed"] = result.passed;
  if (!result.error.empty()) json["error"] = result.error;
  if (!result.failure.empty()) json["failure"] = result.failure;
  if (!result.reproduce.empty()) json["reproduce"] = result.reproduce;
  json["index"] = result.index;
  json["game"] = result.game;
  json["conditions"] = result.conditions;
  json["command"] = result.command;
  if (result.lethal) json["lethal"] = *result.lethal;
  json["duration_s"] = written(result.duration_s);
  json["fair_distance_m"] = written(result.fair_distance_m);
  json["mirrored"] = result.mirrored;
  json["policy"] = result.policy;
  json["netcode"] = written(result.netcode);
  json["limits"] = written_list(result.limits);
  write_measured(json, result);
  json["groups"] = written_list(result.groups);
  json["clients"] = written_list(result.clients);
  Written& weapons = json["weapons"] = Written::object();
  for (const auto& [name, figures] : result.weapons) weapons[name] = written(figures);
  if (!result.corrections.empty()) json["corrections"] = written_list(result.corrections);
  return json;
}

std::string plain_text(const Written& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return written(value.get<double>()).dump();
  if (!value.is_structured()) return value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    if (!text.empty()) text += ',';
    text += (value.is_object() ? item.key() + "=" : "") + plain_text(item.value());
  }
  return value.is_object() ? "{" + text + "}" : "[" + text + "]";
}

std::string file_text(const Written& json) {
  // A path or a log may hold bytes that are not UTF-8.
  return json.dump(2, ' ', false, Written::error_handler_t::replace) + '\n';
}

}  // namespace

std::string parameter_text(const CaseParameter& parameter) { return plain_text(Written::parse(parameter.json)); }

std::string timing_json(const Timing& timing) {
  Written json = {{"format", 1},
                  {"jobs", timing.jobs},
                  {"wall_s", timing.wall_s},
                  {"writing_s", timing.writing_s},
                  {"cases", Written::array()}};
  for (const auto& [id, busy_s, simulated_s] : timing.cases) {
    json["cases"].push_back({{"id", id}, {"busy_s", busy_s}, {"simulated_s", written(simulated_s)}});
  }
  return file_text(json);
}

std::string summary_json(const Summary& summary) {
  Written json = {{"format", summary_format},   {"metrics_version", summary.metrics_version},
                  {"version", summary.version}, {"toolchain", summary.toolchain},
                  {"suite", summary.suite},     {"suite_cases", summary.suite_cases}};
  for (const auto& [id, name] : summary.unplayed) json["unplayed"].push_back({{"id", id}, {"name", name}});
  Written& cases = json["cases"] = Written::array();
  for (const CaseSummary& result : summary.cases) cases.push_back(written_case(result));
  return file_text(json);
}

}  // namespace fairshot::harness
