#include "play/live/briefing.hpp"

#include <nlohmann/json.hpp>

namespace fairshot::harness {
namespace {

constexpr int briefing_format = 1;

TomlValue briefed_option(const nlohmann::json& value) {
  TomlValue option{.place = "the host's briefing"};
  if (value.is_boolean()) {
    option.content = value.get<bool>();
  } else if (value.is_number_integer()) {
    option.content = value.get<std::int64_t>();
  } else if (value.is_number()) {
    option.content = value.get<double>();
  } else if (value.is_string()) {
    option.content = value.get<std::string>();
  } else {
    option.content = TomlValue::List{};
    for (const double number : value.get<std::vector<double>>()) option.items.push_back({.content = number});
  }
  return option;
}

}  // namespace

std::string write_briefing(const RoomBriefing& briefing) {
  const auto world = nlohmann::json::parse(briefing.world.values.json());
  return nlohmann::json{{"format", briefing_format},       {"game", briefing.game}, {"seed", briefing.setup.seed},
                        {"lethal", briefing.setup.lethal}, {"world", world},        {"playing", briefing.playing}}
      .dump();
}

RoomBriefing read_briefing(std::string_view text) try {
  const auto json = nlohmann::json::parse(text);
  if (json.at("format") != briefing_format) throw std::runtime_error("the host's briefing is of another release");
  if (!json.at("seed").is_number_unsigned() || !json.at("playing").is_number_unsigned() ||
      json.at("playing") > max_clients) {
    throw std::runtime_error("the host's briefing has a seed or a count out of range");
  }
  RoomBriefing briefing{json.at("game"), {json.at("seed"), json.at("lethal")}, {}, json.at("playing")};
  for (const auto& item : json.at("world").items()) briefing.world.set(item.key(), briefed_option(item.value()));
  return briefing;
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(std::string("the host's briefing is not that of `fairshot serve`: ") + error.what());
}

}  // namespace fairshot::harness
