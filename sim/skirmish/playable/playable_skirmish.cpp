#include "skirmish/playable/playable_skirmish.hpp"

#include <fmt/format.h>

#include "skirmish/playable/trooper_bot.hpp"

namespace fairshot::sim {
namespace {

SkirmishConfig read_skirmish_config(const MatchSetup& setup, Options& world) {
  SkirmishConfig config{read_soldiers_config(setup, world)};
  const std::vector<std::string> features(feature_names.begin(), feature_names.end());
  config.feature = static_cast<Feature>(world.choice("feature", features));
  const std::vector<std::string> extras(extra_names.begin(), extra_names.end());
  config.extra = static_cast<Extra>(world.choice("extra", extras));
  // The first choice is the default.
  std::vector<std::string> maps = names_of(config.soldiers.catalogue->all<SkirmishMap>());
  std::ranges::stable_partition(maps,
                                [&](const std::string& map) { return same_name(map, usual_map(config.feature)); });
  config.soldiers.map = maps[world.choice("map", maps)];
  return config;
}

}  // namespace

PlayableSkirmish::PlayableSkirmish(const MatchSetup& setup, Options& world)
    : PlayableInfantry(std::make_unique<Skirmish>(read_skirmish_config(setup, world))) {}

std::vector<std::string> PlayableSkirmish::bots() const {
  std::vector<std::string> names = PlayableInfantry::bots();
  names.emplace_back("spectator");
  return names;
}

std::unique_ptr<Bot> PlayableSkirmish::make_bot(std::size_t bot, Options& options, Random random) const {
  if (bot == soldier_bot_names.size()) return std::make_unique<SkirmishSpectator>(random);
  const auto kind = static_cast<SoldierBotKind>(bot);
  std::unique_ptr<SoldierBot> soldier = make_soldier_bot(game(), kind, options, Random({random.next()}));
  const bool is_ace = kind == SoldierBotKind::ace;
  const TrooperBot::Style style{is_ace, is_ace && options.flag("lines_up", false)};
  if (!soldier) return nullptr;
  return std::make_unique<TrooperBot>(skirmish(), std::move(soldier), style, random);
}

void PlayableSkirmish::unseat(World& world, ClientId client) {
  for (const EntityView& entity : world.entities()) {
    if (entity.type == skirmish_type::jeep && entity.owner == client) world.set_owner(entity.id, no_client);
  }
  PlayableInfantry::unseat(world, client);
}

std::uint8_t PlayableSkirmish::outcome(const Hit& hit, TypeId type, const void* state) const {
  return Skirmish::strikes_flesh(hit, type) ? PlayableInfantry::outcome(hit, type, state)
                                            : static_cast<std::uint8_t>(Wound::none);
}

void PlayableSkirmish::describe_round(RoundKindId kind, RoundSheet& sheet) const {
  const SkirmishRules& rules = skirmish().rules();
  if (kind < rules.weapons.size()) return PlayableInfantry::describe_round(kind, sheet);
  const ExplosiveFigures* explosive = skirmish().explosive_of(kind);
  if (explosive == nullptr) {
    sheet.facts = {{"reach", fmt::format("{:g} m", rules.figures.melee.range_m)}};
    sheet.icons = {{"kinetic", 2, fmt::format("{} hit points", rules.figures.melee.damage)}};
    return;
  }
  sheet.facts = {{"flight", fmt::format("{:g} m/s, for up to {:g} s", explosive->speed_mps, explosive->lifetime_s)}};
  const int grade = std::clamp(1 + 2 * explosive->damage / rules.soldier.hit_points, 1, 3);
  sheet.icons = {
      {"blast", grade,
       fmt::format("{} hit points at the centre, and none at {:g} m", explosive->damage, explosive->blast_radius_m)}};
}

void PlayableSkirmish::describe_scenery(Scenery& scenery) const {
  PlayableInfantry::describe_scenery(scenery);
  if (skirmish().rules().has(Feature::doors)) scenery.looks[skirmish_type::trooper].part_names.emplace_back("shield");
  scenery.looks[skirmish_type::jeep].part_names = {"body"};
  scenery.looks[skirmish_type::lift].part_names = {"deck"};
  scenery.looks[skirmish_type::door].part_names = {"leaf"};
  scenery.looks[skirmish_type::barricade].part_names = {"boards"};
  scenery.looks[skirmish_type::rocket].marker_radius_m = 0.12F;
}

}  // namespace fairshot::sim
