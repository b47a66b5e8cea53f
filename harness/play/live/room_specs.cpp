#include "play/live/room_specs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {
namespace {

std::vector<Case> room_cases(const std::string& source, std::span<const std::string> games,
                             const ScenarioOptions& options) {
  if (std::ranges::find(games, source) != games.end()) {
    return parse_cases(fmt::format("game = '{}'\n[[clients]]\ncount = 8\n", source), source, options);
  }
  const std::filesystem::path file = source;
  if (std::error_code ignored; !exists(file, ignored)) {
    throw InputError(fmt::format("'{}' is neither a game nor a scenario's file{}", source, suggestion(source, games)));
  }
  return load_cases({&file, 1}, options);
}

}  // namespace

std::vector<RoomSpec> read_room_specs(std::vector<std::string> words, const ScenarioOptions& options,
                                      std::size_t seats) {
  std::vector<std::string> games;
  for (const GameMaker& game : options.games) games.push_back(game.name);
  if (words.empty()) words = games;

  std::vector<RoomSpec> rooms;
  for (const std::string& word : words) {
    std::error_code ignored;
    const std::size_t equals = std::filesystem::exists(word, ignored) ? std::string::npos : word.find('=');
    const bool is_named = equals != std::string::npos;
    const std::string source = is_named ? word.substr(equals + 1) : word;
    std::vector<Case> cases = room_cases(source, games, options);
    if (cases.size() != 1) {
      throw InputError(
          fmt::format("{}: a room plays one case, and this has {}; give each swept key one value with --set", source,
                      cases.size()));
    }
    Case& only = cases.front();
    rooms.push_back({is_named ? word.substr(0, equals) : only.name, std::move(only.match), only.first_seed, seats});
  }
  return rooms;
}

}  // namespace fairshot::harness
