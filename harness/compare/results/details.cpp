#include "compare/results/details.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/files.hpp"
#include "messages/errors.hpp"

namespace fairshot {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSheet::Fact, label, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSheet::Icon, name, grade, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSheet::AtRange, range_m, speed_mps, time_s, drop_m, penetration_mm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSheet, name, facts, icons, ranges)

namespace harness {
namespace {

constexpr int details_format = 1;
constexpr std::size_t max_details_bytes = std::size_t{1} << 30;

/// Tells these results from others of the same case, which a stale or copied file may describe.
std::string results_digest(const CaseSummary& result) {
  std::string text = result.conditions;
  for (const auto& [name, value] : result.metrics) text += fmt::format(",{}={}", name, value);
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

Timeline stored_timeline(const nlohmann::json& json) {
  Timeline timeline{json.at("seed"), json.at("bin_s"), json.at("warmup_s")};
  for (const nlohmann::json& stored : json.at("lanes")) {
    Timeline::Lane& lane = timeline.lanes.emplace_back(Timeline::Lane{stored.at("label")});
    for (const auto& series : stored.at("series").items()) {
      std::vector<double>& values = lane.series[series.key()];
      for (const nlohmann::json& value : series.value()) values.push_back(value.is_null() ? NAN : value.get<double>());
    }
  }
  return timeline;
}

CaseDetails stored_details(const nlohmann::json& json) {
  CaseDetails details;
  if (json.contains("timeline")) details.timeline = stored_timeline(json["timeline"]);
  json.at("rounds").get_to(details.rounds);
  return details;
}

}  // namespace

nlohmann::json stored_json(const Timeline& timeline) {
  nlohmann::json lanes = nlohmann::json::array();
  for (const Timeline::Lane& lane : timeline.lanes) {
    nlohmann::json series = nlohmann::json::object();
    for (const auto& [name, values] : lane.series) {
      nlohmann::json& list = series[name] = nlohmann::json::array();
      for (const double value : values) {
        // Most are whole, and half as long without ".0".
        const bool is_whole = std::abs(value) < 0x1p53 && value == std::floor(value);
        list.push_back(is_whole ? nlohmann::json(static_cast<std::int64_t>(value)) : nlohmann::json(value));
      }
    }
    lanes.push_back({{"label", lane.label}, {"series", std::move(series)}});
  }
  return {
      {"seed", timeline.seed}, {"bin_s", timeline.bin_s}, {"warmup_s", timeline.warmup_s}, {"lanes", std::move(lanes)}};
}

nlohmann::json stored_json(const RoundSheet& sheet) { return sheet; }

std::string details_json(const Summary& summary, const Details& details) {
  std::string text = fmt::format(R"({{"format":{},"cases":[)", details_format);
  for (const CaseSummary& result : summary.cases) {
    const auto found = details.find(result.id);
    if (found == details.end()) continue;
    const CaseDetails& own = found->second;
    nlohmann::json json = {{"id", result.id}, {"results", results_digest(result)}, {"rounds", own.rounds}};
    if (own.timeline) json["timeline"] = stored_json(*own.timeline);
    text += text.back() == '[' ? "\n" : ",\n";
    text += json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  return text + "]}\n";
}

Details read_details(const std::filesystem::path& folder, const Summary& summary) {
  const std::filesystem::path path = folder / "details.json";
  if (!exists(path)) return {};
  std::map<std::string, std::string> digests;
  for (const CaseSummary& result : summary.cases) digests[result.id] = results_digest(result);
  Details details;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(path, max_details_bytes));
    if (json.at("format").get<int>() > details_format) {
      throw InputError(path.string() + ": a later release of Fairshot wrote it");
    }
    for (const nlohmann::json& stored : json.at("cases")) {
      const auto digest = digests.find(stored.at("id"));
      if (digest != digests.end() && stored.at("results") == digest->second) {
        details[digest->first] = stored_details(stored);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{}: it is damaged, and removing it loses only the report's timelines and replays: {}",
                                 path.string(), error.what()));
  }
  return details;
}

}  // namespace harness
}  // namespace fairshot
