#include "battle/battle.hpp"

namespace fairshot::sim {

Battle::Battle(std::string name, Record input, Terrain terrain, BattleConfig config)
    : config_(std::move(config)),
      terrain_(std::move(terrain)),
      surroundings_{config_.wind_mps, 0},
      description_{.name = std::move(name), .version = config_.catalogue->version(), .input = std::move(input)} {}

RoundKindId Battle::add_round(std::string name, const Round& round, bool announced) {
  description_.rounds.push_back({.name = std::move(name), .lifetime_s = round.lifetime_s, .announced = announced});
  rounds_.push_back(&round);
  return static_cast<RoundKindId>(rounds_.size() - 1);
}

void Battle::add_model(std::unique_ptr<VehicleModel> model) {
  description_.types.push_back(model->entity_type());
  models_.push_back(std::move(model));
}

void Battle::step(TypeId type, Step& step, std::span<const StepItem> items) const { model(type).step(step, items); }

void Battle::pose_hull(TypeId type, const Moment& /*moment*/, const void* state, std::span<Part> parts) const {
  model(type).pose_hull(*static_cast<const Vehicle*>(state), parts);
}

void Battle::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  fly(round(kind).drag, surroundings_, moment.dt_s, rounds);
  if (terrain_.top_m() == 0) return;
  for (std::size_t i = 0; i < rounds.count; ++i) {
    rounds.reach[i] = terrain_.cast({rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]},
                                    {rounds.to_x[i], rounds.to_y[i], rounds.to_z[i]});
  }
}

Victim Battle::victim(TypeId type, const Vehicle& posed, const ModulePoints& health, HullBuffer& buffer) const {
  const Layout& layout = model(type).layout();
  const std::span parts(buffer.begin(), std::copy(layout.hull.begin(), layout.hull.end(), buffer.begin()));
  model(type).pose_hull(posed, parts);
  return {layout, parts, health};
}

StrikeResult Battle::strike_vehicle(const Hit& hit, TypeId type, const Vehicle& posed, const ModulePoints& health,
                                    Trace* trace) const {
  HullBuffer buffer;
  return strike(victim(type, posed, health, buffer), round(hit.kind), impact_of(hit, posed.velocity_mps),
                damage_key(hit.round), trace);
}

ModulePoints Battle::shown_health(TypeId type, const Vehicle& vehicle) const {
  ModulePoints health = intact(model(type).layout()).health;
  for (std::size_t i = 0; i < max_modules; ++i) {
    if (vehicle.damage.is_destroyed(i)) health[i] = 0;
  }
  return health;
}

std::uint8_t Battle::apply_hit(World& world, const Hit& hit, const void* judged_state) {
  const std::optional<EntityView> target = world.find(hit.target);
  // A late round may have struck the vehicle that this one replaced.
  if (!target || !target->as<Vehicle>().alive || hit.tick <= lives_[hit.target.slot].started) {
    return static_cast<std::uint8_t>(StrikeOutcome::none);
  }
  const StrikeResult result =
      strike_vehicle(hit, target->type, *static_cast<const Vehicle*>(judged_state), condition(hit.target).health);
  if (config_.lethal) inflict(world, *target, hit.round.entity, result.harm);
  return static_cast<std::uint8_t>(result.outcome);
}

void Battle::round_stopped(World& world, const Key& key, RoundKindId kind, Vec3d point) {
  if (!config_.lethal || !round(kind).warhead.charge) return;
  constexpr double largest_vehicle_m = 50;
  const Vec3d burst = terrain_.beside(point);
  const CastWorld cast = [this](Vec3d from, Vec3d to) { return terrain_.cast(from, to); };
  for (const EntityView& entity : world.entities()) {
    const auto& vehicle = entity.as<Vehicle>();
    if (!vehicle.alive || length(vehicle.position - burst) > burst_reach_m(round(kind)) + largest_vehicle_m) continue;
    HullBuffer buffer;
    const Victim near = victim(entity.type, vehicle, condition(entity.id).health, buffer);
    inflict(world, entity, key.entity,
            burst_near(near, vehicle.pose(), round(kind), burst, damage_key(key), cast).harm);
  }
}

void Battle::inflict(World& world, const EntityView& entity, EntityId shooter, const Harm& harm) {
  if (harm.damage == ModulePoints{} && harm.ignites == no_module) return;
  const std::optional<EntityView> attacker = world.find(shooter);
  const bool friendly = attacker && !are_enemies(attacker->as<Vehicle>().team, entity.as<Vehicle>().team);
  if (friendly && !config_.friendly_fire) return;
  Life& life = lives_[entity.id.slot];
  life.last_attacker = friendly || shooter == entity.id ? EntityId{} : shooter;
  suffer(life.condition, harm);
  take_stock(world, entity);
}

void Battle::take_stock(World& world, const EntityView& entity) {
  const VehicleModel& type = model(entity.type);
  const Condition& now = condition(entity.id);
  auto& vehicle = *world.edit_as<Vehicle>(entity.id);
  vehicle.damage = ShownDamage::of(type.layout(), now, type.fitness(now.health));
  vehicle.extinguishers = now.extinguishers;
  if (is_lost(type.layout(), now.health)) end_life(world, entity, destroyed);
}

void Battle::step_world(World& world) {
  constexpr double soonest_respawn_s = 1;
  const Moment moment = world.moment();
  for (const EntityView& entity : world.entities()) {
    const Requests requests =
        entity.owner == no_client ? Requests{} : model(entity.type).requests(world.input(entity.owner));
    if (entity.as<Vehicle>().alive) tend(world, entity, requests);
    if (entity.as<Vehicle>().alive) continue;
    Life& life = lives_[entity.id.slot];
    life.wants_respawn |= requests.respawn;
    const double wait_s = life.wants_respawn ? std::min(soonest_respawn_s, config_.respawn_s) : config_.respawn_s;
    if (moment.tick - life.ended >= std::max<Tick>(ticks_in(wait_s, moment), 1)) relaunch(world, entity.id);
  }
}

void Battle::tend(World& world, const EntityView& entity, Requests requests) {
  const VehicleModel& type = model(entity.type);
  const auto& vehicle = entity.as<Vehicle>();
  Condition& now = lives_[entity.id.slot].condition;
  const bool has_crashed = type.has_crashed(vehicle);
  if (has_crashed && config_.lethal) {
    end_life(world, entity, crashed);
  } else if (has_crashed || type.has_strayed(vehicle)) {
    relaunch(world, entity.id);
  } else if (requests.respawn && vehicle.damage.any()) {
    end_life(world, entity, abandoned);
  } else if (now.on_fire()) {
    if (requests.extinguish) extinguish(now);
    burn(type.layout(), now, world.moment().tick, world.moment().dt_s);
    take_stock(world, entity);
  }
}

void Battle::end_life(World& world, const EntityView& entity, EffectCode how) {
  world.edit_as<Vehicle>(entity.id)->alive = false;
  Life& life = lives_[entity.id.slot];
  life.ended = world.moment().tick;
  const std::optional<EntityView> killer = world.find(life.last_attacker);
  scoreboard_.count_death(entity.owner, killer ? killer->owner : no_client);
  world.emit(entity.id, {how, life.last_attacker});
}

Battle::Life Battle::launch(Vehicle& vehicle, const PlayerStart& player, std::uint64_t seed, Tick tick) const {
  const VehicleModel& type = *models_[player.loadout];
  const Life life{player, intact(type.layout()), tick};
  type.launch(vehicle, player, start_bearing(player, seed));
  vehicle.team = static_cast<std::uint16_t>(player.team);
  vehicle.extinguishers = life.condition.extinguishers;
  return life;
}

EntityId Battle::add_player(World& world, const PlayerStart& player) {
  std::vector<std::byte> state = description_.types[player.loadout].initial_state;
  const Life life = launch(*reinterpret_cast<Vehicle*>(state.data()), player, world.seed(), world.moment().tick);
  const EntityId id = world.spawn(static_cast<TypeId>(player.loadout), state.data(), player.client);
  if (!id) return id;
  if (id.slot >= lives_.size()) lives_.resize(id.slot + 1);
  lives_[id.slot] = life;
  if (player.client != no_client) scoreboard_.reset(player.client);
  return id;
}

void Battle::relaunch(World& world, EntityId id) {
  const Tick tick = world.moment().tick;
  const std::uint64_t seed = Random({world.seed(), static_cast<std::uint64_t>(tick)}).next();
  const PlayerStart player = lives_[id.slot].player;
  std::vector<std::byte> state = description_.types[player.loadout].initial_state;
  auto& vehicle = *reinterpret_cast<Vehicle*>(state.data());
  lives_[id.slot] = launch(vehicle, player, seed, tick);
  models_[player.loadout]->respawn(world, id, vehicle);
}

}  // namespace fairshot::sim
