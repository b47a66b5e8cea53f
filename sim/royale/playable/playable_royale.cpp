#include "royale/playable/playable_royale.hpp"

#include "royale/playable/survivor_ace.hpp"

namespace fairshot::sim {
namespace {

RoyaleConfig read_royale_config(const MatchSetup& setup, Options& world) {
  RoyaleConfig config{read_soldiers_config(setup, world), setup.seed};
  const std::vector<RoyaleMap>& maps = config.soldiers.catalogue->all<RoyaleMap>();
  const RoyaleMap& map = maps[world.choice("map", names_of(maps))];
  config.soldiers.map = map.name;
  config.items = static_cast<int>(world.whole("items", map.items, 0, RoyaleMap::most_items));
  const std::vector<std::string> starts(royale_start_names.begin(), royale_start_names.end());
  config.start = static_cast<RoyaleStart>(world.choice("start", starts));
  config.players_per_town = static_cast<int>(world.whole("players_per_town", config.players_per_town, 1, max_clients));
  config.zone_pace = world.number("zone_pace", config.zone_pace, 0.01, 1000);
  return config;
}

}  // namespace

PlayableRoyale::PlayableRoyale(const MatchSetup& setup, Options& world)
    : PlayableInfantry(std::make_unique<Royale>(read_royale_config(setup, world))) {}

std::unique_ptr<Bot> PlayableRoyale::make_bot(std::size_t bot, Options& options, Random random) const {
  if (bot != 0) return make_soldier_bot(game(), SoldierBotKind::holder, options, random);
  std::unique_ptr<SoldierBot> soldier = make_soldier_bot(game(), SoldierBotKind::ace, options, Random({random.next()}));
  return std::make_unique<SurvivorAce>(royale(), std::move(soldier), random);
}

void PlayableRoyale::describe_scenery(Scenery& scenery) const {
  PlayableInfantry::describe_scenery(scenery);
  scenery.looks[royale_type::item].marker_radius_m = 0.2F;
}

}  // namespace fairshot::sim
