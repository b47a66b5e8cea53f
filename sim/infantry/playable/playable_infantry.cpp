#include "infantry/playable/playable_infantry.hpp"

#include <fmt/format.h>

#include "infantry/playable/soldier_bots.hpp"
#include "playable/data_option.hpp"
#include "playable/round_sheet.hpp"

namespace fairshot::sim {

InfantryConfig read_soldiers_config(const MatchSetup& setup, Options& world) {
  InfantryConfig config{.catalogue = read_catalogue(world), .lethal = setup.lethal};
  config.respawn_s = world.number("respawn_s", config.respawn_s, 0, 1e6);
  return config;
}

namespace {

InfantryConfig read_infantry_config(const MatchSetup& setup, Options& world) {
  InfantryConfig config = read_soldiers_config(setup, world);
  const std::vector<std::string> maps = names_of(config.catalogue->all<InfantryMap>());
  config.map = maps[world.choice("map", maps)];
  return config;
}

}  // namespace

PlayableInfantry::PlayableInfantry(const MatchSetup& setup, Options& world)
    : PlayableSim(std::make_unique<Infantry>(read_infantry_config(setup, world))) {}

std::vector<std::string> PlayableInfantry::vehicles() const {
  std::vector<std::string> names = names_of(game().weapons());
  names.insert(names.begin(), "mixed");
  return names;
}

std::size_t PlayableInfantry::loadout_of(const Player& player) const {
  return player.vehicle > 0 ? player.vehicle - 1 : player.index % game().weapons().size();
}

std::vector<std::string> PlayableInfantry::bots() const { return {soldier_bot_names.begin(), soldier_bot_names.end()}; }

std::unique_ptr<Bot> PlayableInfantry::make_bot(std::size_t bot, Options& options, Random random) const {
  return make_soldier_bot(game(), static_cast<SoldierBotKind>(bot), options, random);
}

std::uint8_t PlayableInfantry::outcome(const Hit& hit, TypeId /*type*/, const void* state) const {
  return static_cast<std::uint8_t>(game().wound_from(hit, *static_cast<const Soldier*>(state)));
}

void PlayableInfantry::describe_round(RoundKindId kind, RoundSheet& sheet) const {
  const InfantryWeapon& weapon = game().weapons()[kind];
  sheet.facts = {
      {"fire", fmt::format("{}, {:.0f} a minute", weapon.automatic ? "automatic" : "single", 60 / weapon.interval_s)},
      {"magazine", std::to_string(weapon.magazine)}};
  if (weapon.hitscan()) {
    sheet.facts.push_back({"flight", fmt::format("strikes at once, to {:g} m", weapon.round.instant_range_m)});
  } else {
    describe_flight(weapon.drag, weapon.muzzle_speed_mps, weapon.round.lifetime_s, sheet);
  }
  const int hit_points = game().figures().hit_points;
  const auto [head, torso, legs] = weapon.damage;
  const int grade = 1 + int{4 * torso >= hit_points} + int{2 * torso >= hit_points};
  sheet.icons = {{"kinetic", grade,
                  fmt::format("{} hit points to the head, {} to the torso and {} to the legs, of {}", head, torso, legs,
                              hit_points)}};
}

void PlayableInfantry::describe_scenery(Scenery& scenery) const {
  scenery.ground.emplace();
  scenery.field_half_size_m = {game().map().half_x_m, game().map().half_y_m, 0};
  show_walls(game().map().walls, scenery);
  scenery.looks[0].part_names = {"head", "torso", "legs"};
  scenery.looks[0].eye = [this](const void* state) {
    const auto& soldier = *static_cast<const Soldier*>(state);
    return Pose{{0, 0, game().figures().eye_height_m(soldier.crouch)},
                facing(direction_of({soldier.pitch_rad, soldier.yaw_rad}))};
  };
  scenery.outcome_names = {"no wound", "body wound", "head wound", "fatal"};
}

}  // namespace fairshot::sim
