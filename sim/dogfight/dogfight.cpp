#include "sim/dogfight/dogfight.hpp"

#include <algorithm>

#include "sim/dogfight/pilots.hpp"

namespace fairshot::sim {

Dogfight::Dogfight(const MatchSetup& setup, Options& world)
    : lethal_(setup.lethal),
      catalogue_(Catalogue::with(world.files("data"))),
      airframes_(catalogue_->all<Airframe>()),
      surroundings_{Vec3f(world.vector("wind", {}, 60)), 0},
      centre_{world.number("centre_x_m", 0, -5e5, 5e5), world.number("centre_y_m", 0, -5e5, 5e5),
              world.number("altitude_m", 1200, 100, 8000)},
      start_radius_m_(world.number("start_radius_m", 400, 50, 20000)),
      start_speed_mps_(static_cast<float>(world.number("start_speed_mps", 130, 50, 250))),
      respawn_s_(world.number("respawn_s", 3, 0, 1e6)),
      friendly_fire_(world.flag("friendly_fire", true)),
      description_{.name = "dogfight", .version = catalogue_->version(), .input = pilot_input_record()} {
  for (const Airframe& airframe : airframes_) {
    description_.types.push_back(aircraft_type(airframe));
    description_.rounds.push_back({airframe.name + "/" + airframe.gun->name, airframe.gun->round->lifetime_s});
  }
}

void Dogfight::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  const Airframe& airframe = airframes_[type];
  for (const StepItem& item : items) {
    auto& aircraft = item.as<Aircraft>();
    const PilotInput* input = aircraft.alive ? item.input_as<PilotInput>() : nullptr;
    if (input != nullptr) hold_controls(aircraft, *input);
    if (input != nullptr && input->trigger && !item.guessed) {
      const Aircraft before = aircraft;
      fly_aircraft(aircraft, airframe.flight, surroundings_, step.dt_s);
      fire_guns(airframe, type, before, item, step);
    } else {
      fly_aircraft(aircraft, airframe.flight, surroundings_, step.dt_s);
    }
  }
}

void Dogfight::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  fly(airframes_[kind].gun->round->drag, surroundings_, moment.dt_s, rounds);
}

float Dogfight::cast_world(Vec3d from, Vec3d to) const {
  if (from.z < 0) return 0;
  return to.z < 0 ? static_cast<float>(from.z / (from.z - to.z)) : 1;
}

void Dogfight::step_world(World& world) {
  constexpr double soonest_respawn_s = 1;
  const Moment moment = world.moment();
  for (const EntityView& entity : world.entities()) {
    const auto& aircraft = entity.as<Aircraft>();
    if (entity.id.slot >= sorties_.size()) sorties_.resize(entity.id.slot + 1);
    if (!aircraft.alive) {
      const auto* input =
          entity.owner == no_client ? nullptr : static_cast<const PilotInput*>(world.input(entity.owner));
      const double wait_s =
          input != nullptr && input->respawn > 0 ? std::min(soonest_respawn_s, respawn_s_) : respawn_s_;
      if (moment.tick - sorties_[entity.id.slot].ended >= ticks_in(wait_s, moment)) relaunch(world, entity.id);
    } else if (aircraft.position.z <= 0 && lethal_) {
      bring_down(world, entity, crashed);
    } else if (aircraft.position.z <= 0 || length(aircraft.position) > 0.99 * aircraft_range_m) {
      relaunch(world, entity.id);
    }
  }
}

int Dogfight::damage_of(const Hit& hit, TypeId type, const Aircraft& target) const {
  const Round& round = *airframes_[hit.kind].gun->round;
  const float speed_share = length(hit.velocity_mps - target.velocity_mps) / round.muzzle_speed_mps;
  return static_cast<int>(std::ceil(round.kinetic_damage * speed_share * airframes_[type].vulnerability[hit.part_id]));
}

std::uint8_t Dogfight::outcome(const Hit& /*hit*/, TypeId /*type*/, const void* state) const {
  return lethal_ && static_cast<const Aircraft*>(state)->alive ? damaged : harmless;
}

std::uint8_t Dogfight::apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) {
  const std::optional<EntityView> victim = world.find(hit.target);
  if (!victim || outcome(hit, victim->type, victim->state) == harmless) return harmless;
  Sortie& sortie = sorties_[hit.target.slot];
  // A late round struck the aircraft that this one replaced.
  if (hit.tick <= sortie.started) return harmless;
  const std::optional<EntityView> shooter = world.find(hit.round.entity);
  const bool friendly = shooter && !are_enemies(shooter->as<Aircraft>().team, victim->as<Aircraft>().team);
  if (friendly && !friendly_fire_) return harmless;

  auto& aircraft = *world.edit_as<Aircraft>(hit.target);
  aircraft.hit_points = std::max(0, aircraft.hit_points - damage_of(hit, victim->type, aircraft));
  sortie.last_attacker = friendly ? EntityId{} : hit.round.entity;
  if (aircraft.hit_points > 0) return damaged;
  bring_down(world, *victim, shot_down);
  return destroyed;
}

void Dogfight::bring_down(World& world, const EntityView& victim, EffectCode how) {
  auto& aircraft = *world.edit_as<Aircraft>(victim.id);
  aircraft.alive = false;
  aircraft.hit_points = 0;
  hold_controls(aircraft, {.stick = {1, -1, 0}, .throttle = 0});
  Sortie& sortie = sorties_[victim.id.slot];
  sortie.ended = world.moment().tick;
  const std::optional<EntityView> killer = world.find(sortie.last_attacker);
  scoreboard_.count_death(victim.owner, killer ? killer->owner : no_client);
  world.emit(victim.id, {how, sortie.last_attacker});
}

Aircraft Dogfight::launched(const Player& player, Vec3f bearing) const {
  // The ring grows to keep wing tips apart, and everyone passes to one side of its middle.
  constexpr double spacing_m = 40;
  const double radius_m = std::max(start_radius_m_, player.expected * spacing_m / (2 * pi));
  Aircraft aircraft;
  aircraft.position = player.spawn.value_or(centre_ + Vec3d(bearing) * radius_m);
  Vec3f heading = Vec3f(centre_ - aircraft.position);
  heading.z = 0;
  if (!player.spawn) heading += cross(up_axis, heading) * 0.3F;
  aircraft.orientation = facing(heading);
  aircraft.velocity_mps = rotate(aircraft.orientation, forward_axis) * start_speed_mps_ + surroundings_.wind_mps;
  aircraft.team = static_cast<std::uint16_t>(player.team);
  aircraft.hit_points = airframes_[player.vehicle].hit_points;
  return aircraft;
}

void Dogfight::seat(World& world, const Player& player) {
  const Aircraft aircraft = launched(player, start_bearing(player, world.seed()));
  const EntityId id = world.spawn(static_cast<TypeId>(player.vehicle), &aircraft, player.client);
  if (!id) return;
  if (id.slot >= sorties_.size()) sorties_.resize(id.slot + 1);
  sorties_[id.slot] = {player, world.moment().tick};
  if (player.client != no_client) scoreboard_.reset(player.client);
}

void Dogfight::relaunch(World& world, EntityId id) {
  Sortie& sortie = sorties_[id.slot];
  sortie = {sortie.player, world.moment().tick};
  const std::uint64_t seed = Random({world.seed(), static_cast<std::uint64_t>(sortie.started)}).next();
  *world.edit_as<Aircraft>(id) = launched(sortie.player, start_bearing(sortie.player, seed));
  world.teleport(id);
}

std::vector<std::string> Dogfight::vehicles() const {
  std::vector<std::string> names;
  for (const Airframe& airframe : airframes_) names.push_back(airframe.name);
  return names;
}

std::vector<std::string> Dogfight::bots() const { return {pilot_names.begin(), pilot_names.end()}; }

std::unique_ptr<Bot> Dogfight::make_bot(std::size_t bot, Options& options, Random random) const {
  return make_pilot(*this, static_cast<PilotKind>(bot), options, random);
}

}  // namespace fairshot::sim
