#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <map>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "network/links/shorthands.hpp"

namespace fairshot::harness {
namespace {

const std::map<std::string, std::vector<LinkSetting>>& link_presets() {
  // Typical of each kind of access, to a server in the same region; docs/reference/links.md lists them.
  // clang-format off
  static const std::map<std::string, std::vector<LinkSetting>> presets{
      {"fibre", {{"rtt_ms", 12.0}, {"jitter_ms", 0.5}, {"reorder", false}}},
      {"wifi", {{"rtt_ms", 30.0}, {"jitter_ms", 6.0}, {"jitter_shape", "pareto"}, {"reorder", false},
                {"loss", 0.01}, {"burst_packets", 2.0}}},
      {"lte", {{"up.delay_ms", 40.0}, {"down.delay_ms", 25.0}, {"jitter_ms", 12.0}, {"jitter_shape", "pareto"},
               {"reorder", false}, {"loss", 0.005}, {"burst_packets", 3.0},
               {"up.rate_kbps", 5000.0}, {"down.rate_kbps", 20000.0}}},
      {"starlink", {{"rtt_ms", 45.0}, {"jitter_ms", 6.0}, {"reorder", false}, {"loss", 0.005}, {"burst_packets", 2.0},
                    {"phases.0.at_s", 12.0}, {"phases.0.for_s", 0.15}, {"phases.0.every_s", 15.0},
                    {"phases.0.extra_rtt_ms", 60.0},
                    {"phases.1.at_s", 27.0}, {"phases.1.for_s", 0.5}, {"phases.1.every_s", 60.0},
                    {"phases.1.outage", true}}},
      {"intercontinental", {{"rtt_ms", 180.0}, {"jitter_ms", 3.0}, {"loss", 0.005}}},
  };
  // clang-format on
  return presets;
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  names.reserve(link_presets().size());
  for (const auto& [name, settings] : link_presets()) names.push_back(name);
  return names;
}

std::vector<LinkSetting> preset_settings(std::string_view name, const std::string& place) {
  const auto& presets = link_presets();
  std::string key = boost::to_lower_copy(std::string(name));
  std::erase(key, '-');
  const auto preset = presets.find(key == "fiber" ? "fibre" : key);
  if (preset == presets.end()) {
    throw InputError(fmt::format("{}: there is no link preset '{}'{}", place, name, suggestion(key, preset_names())));
  }
  std::vector<LinkSetting> settings = preset->second;
  for (LinkSetting& setting : settings) setting.place = place;
  return settings;
}

}  // namespace fairshot::harness
