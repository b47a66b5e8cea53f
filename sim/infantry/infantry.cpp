#include "infantry/infantry.hpp"

#include "ballistics/flight.hpp"

namespace fairshot::sim {

Infantry::Infantry(const InfantryConfig& config)
    : Infantry(config, config.catalogue->named_or_first<InfantryMap>(config.map)) {}

Infantry::Infantry(InfantryConfig config, const InfantryMap& map)
    : config_(std::move(config)),
      figures_(config_.catalogue->only<SoldierFigures>()),
      weapons_(config_.catalogue->all<InfantryWeapon>()),
      map_(map) {
  description_ = {.name = "infantry/" + map_.name,
                  .version = config_.catalogue->version(),
                  .input = soldier_input_record(),
                  .types = {soldier_type(figures_, map_)}};
  for (const InfantryWeapon& weapon : weapons_) description_.rounds.emplace_back(weapon.round).name = weapon.name;
}

void Infantry::step(TypeId /*type*/, Step& step, std::span<const StepItem> items) const {
  for (const StepItem& item : items) {
    auto& soldier = item.as<Soldier>();
    if (!soldier.alive) continue;
    const auto* input = item.input_as<SoldierInput>();
    const Soldier before = soldier;
    if (input != nullptr) hold_controls(soldier, *input);
    move_soldier(soldier, figures_, map_, step.dt_s);
    if (input != nullptr) work_weapon(item, before, figures_, weapons_[soldier.weapon], step);
  }
}

void Infantry::pose_hull(TypeId /*type*/, const Moment& /*moment*/, const void* state, std::span<Part> parts) const {
  // A correction that is fading can carry a drawn crouch past its ends.
  std::ranges::copy(figures_.hull(std::clamp(static_cast<const Soldier*>(state)->crouch, 0.0F, 1.0F)), parts.begin());
}

void Infantry::fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const {
  fly(weapons_[kind].drag, {}, moment.dt_s, rounds);
  for (std::size_t i = 0; i < rounds.count; ++i) {
    rounds.reach[i] = cast_world({rounds.from_x[i], rounds.from_y[i], rounds.from_z[i]},
                                 {rounds.to_x[i], rounds.to_y[i], rounds.to_z[i]});
  }
}

void Infantry::step_world(World& world) {
  const Moment moment = world.moment();
  for (const EntityView& entity : world.entities_of(soldier_type_id)) {
    Life& life = lives_[entity.id.slot];
    if (entity.as<Soldier>().alive || moment.tick - life.changed_at < ticks_in(config_.respawn_s, moment)) continue;
    life.changed_at = moment.tick;
    respawn_soldier(world, entity.id, deployed(life.player, world.seed() + moment.tick));
  }
}

Wound Infantry::wound_from(const Hit& hit, const Soldier& victim) const {
  if (!config_.lethal || !victim.alive) return Wound::none;
  return hit.part_id == soldier_head ? Wound::head : Wound::body;
}

std::uint8_t Infantry::apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) {
  return static_cast<std::uint8_t>(harm(world, hit, hit.round.entity, weapons_[hit.kind].damage[hit.part_id]));
}

Wound Infantry::harm(World& world, const Hit& hit, EntityId attacker, int damage) {
  const std::optional<EntityView> victim = world.find(hit.target), shooter = world.find(attacker);
  if (!victim) return Wound::none;
  const Wound wound = wound_from(hit, victim->as<Soldier>());
  const bool friendly =
      shooter && attacker != hit.target && !are_enemies(shooter->as<Soldier>().team, victim->as<Soldier>().team);
  // A late round may have struck the soldier in its last life.
  if (wound == Wound::none || friendly || hit.tick <= lives_[hit.target.slot].changed_at) return Wound::none;
  return take_hit_points(world, *victim, attacker, damage) ? Wound::fatal : wound;
}

bool Infantry::take_hit_points(World& world, const EntityView& victim, EntityId attacker, int damage) {
  auto& soldier = *world.edit_as<Soldier>(victim.id);
  soldier.hit_points = std::max(0, soldier.hit_points - damage);
  if (soldier.hit_points > 0) return false;
  soldier.alive = false;
  soldier.velocity_mps = {};
  lives_[victim.id.slot].changed_at = world.moment().tick;
  const std::optional<EntityView> killer = attacker != victim.id ? world.find(attacker) : std::nullopt;
  scoreboard_.count_death(victim.owner, killer ? killer->owner : no_client);
  world.emit(victim.id, {soldier_killed, attacker});
  return true;
}

Soldier Infantry::deployed(const PlayerStart& player, std::uint64_t seed) const {
  const Deployment start = deployment_of(player, seed);
  const Vec3d position = map_.standing_room(player.spawn.value_or(start.place), figures_.torso_radius_m);
  return {.position = position,
          .yaw_rad = aim_along(Vec3f(-(position - start.faces))).yaw_rad,
          .weapon = static_cast<std::uint8_t>(player.loadout),
          .team = static_cast<std::uint16_t>(player.team),
          .hit_points = figures_.hit_points};
}

EntityId Infantry::add_player(World& world, const PlayerStart& player) {
  const EntityId id = spawn_soldier(world, deployed(player, world.seed()), player.client);
  if (!id) return id;
  if (id.slot >= lives_.size()) lives_.resize(id.slot + 1);
  lives_[id.slot] = {player, world.moment().tick};
  if (player.client != no_client) scoreboard_.reset(player.client);
  return id;
}

}  // namespace fairshot::sim
