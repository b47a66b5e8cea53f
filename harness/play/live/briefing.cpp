#include "play/live/briefing.hpp"

#include <nlohmann/json.hpp>

namespace fairshot::harness {
namespace {

constexpr int briefing_format = 1;

OptionValue briefed_option(const nlohmann::json& value) {
  OptionValue option{.place = "the host's briefing"};
  if (value.is_boolean()) {
    option.value = value.get<bool>();
  } else if (value.is_number_integer()) {
    option.value = value.get<std::int64_t>();
  } else if (value.is_number()) {
    option.value = value.get<double>();
  } else if (value.is_string()) {
    option.value = value.get<std::string>();
  } else {
    option.value = value.get<std::vector<double>>();
  }
  return option;
}

}  // namespace

std::string write_briefing(const RoomBriefing& briefing) {
  auto world = nlohmann::json::object();
  for (const auto& entry : briefing.world) {
    std::visit([&](const auto& value) { world[entry.first] = value; }, entry.second.value);
  }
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
  for (const auto& item : json.at("world").items()) briefing.world[item.key()] = briefed_option(item.value());
  return briefing;
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(std::string("the host's briefing is not that of `fairshot serve`: ") + error.what());
}

}  // namespace fairshot::harness
