#include "play/match/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {
namespace {

std::size_t place_among(const NameChoice& choice, std::string_view what, const std::vector<std::string>& names) {
  if (choice.name.empty()) return 0;
  const auto found = std::ranges::find(names, choice.name);
  if (found != names.end()) return found - names.begin();
  throw InputError(
      fmt::format("{}: this game has no {} '{}'{}", choice.place, what, choice.name, suggestion(choice.name, names)));
}

/// Reverses whatever a game may place its players by: their order, their spawn points and the numbers of their teams.
void mirror_places(std::span<Entrant* const> players) {
  std::set<int> teams;
  for (const Entrant* entrant : players) teams.insert(entrant->player.team);
  teams.erase(0);
  for (std::size_t i = 0; i < players.size(); ++i) {
    Player& player = players[i]->player;
    player.index = player.expected - 1 - player.index;
    player.spawn = players[players.size() - 1 - i]->group->spawn;
    if (player.team != 0)
      player.team = *std::next(teams.rbegin(), std::distance(teams.begin(), teams.find(player.team)));
  }
}

class SpectatorBot final : public Bot {
  void play(const Client& /*client*/, double /*now_s*/, void* /*input*/) override {}
};

}  // namespace

std::uint64_t game_seed(const MatchSpec& spec, std::uint64_t seed) {
  return spec.mirror && seed % 2 == 0 ? seed - 1 : seed;
}

std::vector<Entrant> make_roster(const MatchSpec& spec, const Playable& game, std::uint64_t seed) {
  std::vector<Entrant> roster;
  for (std::size_t index = 0; index < spec.groups.size(); ++index) {
    const ClientGroup& group = spec.groups[index];
    const Player player{
        .team = group.team, .vehicle = place_among(group.vehicle, "vehicle", game.vehicles()), .spawn = group.spawn};
    roster.insert(roster.end(), group.count, {&group, index, player});
  }
  // Spectators are numbered last, so that they move no player.
  std::vector<Entrant*> places;
  places.reserve(roster.size());
  for (Entrant& entrant : roster) places.push_back(&entrant);
  const auto spectators =
      std::ranges::stable_partition(places, [](const Entrant* each) { return !each->group->spectator; });
  const std::span players(places.begin(), spectators.begin());
  // Of the places that are kept for guests, only the first is sure to be taken.
  const auto guests = std::ranges::count_if(players, [](const Entrant* each) { return each->group->guest; });
  const auto expected = std::ssize(players) - std::max<std::ptrdiff_t>(guests - 1, 0);
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i]->player.index = static_cast<int>(i);
    places[i]->player.expected = static_cast<int>(expected);
  }
  if (game_seed(spec, seed) != seed) mirror_places(players);
  return roster;
}

std::unique_ptr<Playable> make_match_game(const MatchSpec& spec, std::uint64_t seed) {
  TableOptions options(spec.world, "world");
  auto game = spec.game.make({.seed = game_seed(spec, seed), .lethal = spec.lethal}, options);
  options.finish();
  if (!game) throw InputError(fmt::format("the game '{}' could not be made", spec.game.name));
  return game;
}

std::unique_ptr<Bot> make_group_bot(const ClientGroup& group, const Playable& game, Random random) {
  if (group.spectator) return std::make_unique<SpectatorBot>();
  TableOptions options(group.bot_options, "bot_options");
  auto bot = game.make_bot(place_among(group.bot, "bot", game.bots()), options, random);
  options.finish();
  if (!bot) throw InputError(fmt::format("{}: the game could not make this group's bot", group.place));
  return bot;
}

}  // namespace fairshot::harness
