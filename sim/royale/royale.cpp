#include "royale/royale.hpp"

namespace fairshot::sim {
namespace {

std::vector<Vec3d> shuffled_centres(std::span<const Circle> towns, std::uint64_t seed) {
  Random random({seed, Random::key("towns")});
  std::vector<Vec3d> centres;
  for (const Circle& town : towns) {
    centres.push_back(town.centre);
    std::swap(centres.back(), centres[random.below(centres.size())]);
  }
  return centres;
}

}  // namespace

Royale::Royale(const RoyaleConfig& config)
    : Royale(config, config.soldiers.catalogue->named_or_first<RoyaleMap>(config.soldiers.map)) {}

Royale::Royale(const RoyaleConfig& config, const RoyaleMap& map)
    : Infantry(config.soldiers, map),
      item_rules_{config.soldiers.catalogue->only<RoyaleFigures>(), figures(), map, weapons().size()},
      items_(config.items.value_or(map.items)),
      players_per_town_(config.players_per_town),
      start_(config.start),
      drop_towns_(shuffled_centres(map.towns, config.seed)),
      zone_plan_(map, config.seed, config.zone_pace),
      safe_(start_ == RoyaleStart::crowd ? zone_plan_.last_circle() : zone_plan_.first_circle()) {
  description_.name = "royale/" + map.name;
  description_.input = survivor_input_record();
  description_.types = {survivor_type(figures(), weapons(), map), item_type(item_rules_.figures, map), zone_type()};
}

void Royale::step(TypeId type, Step& step, std::span<const StepItem> items) const {
  if (type != royale_type::survivor) return;  // Only the server changes the rest.
  for (const StepItem& item : items) {
    auto& self = item.as<Survivor>();
    if (!self.alive) continue;
    const auto* input = item.input_as<SurvivorInput>();
    const Soldier before = self;
    if (input != nullptr) hold_controls(self, *input);
    move_soldier(self, figures(), map(), step.dt_s);
    if (input != nullptr) use_hands(item, before, figures(), weapons()[self.weapon], item_rules_.figures, step);
  }
}

void Royale::step_world(World& world) {
  if (!zone_) furnish(world);
  close_zone(world);
  Infantry::step_world(world);
  loot_.restock(world);
  for (const EntityView& survivor : world.entities_of(royale_type::survivor)) {
    if (survivor.owner == no_client) continue;
    // A soldier has no orientation, so the library must be told where it aims, to update its targets first in a crowd.
    const auto& self = survivor.as<Survivor>();
    world.set_viewpoint(survivor.owner, {.pose = Pose{self.position, Quat::about(up_axis, self.yaw_rad)}});
    const auto* input = static_cast<const SurvivorInput*>(world.input(survivor.owner));
    if (self.alive && input != nullptr && input->pick_up > 0) loot_.pick_up(world, survivor);
  }
}

void Royale::furnish(World& world) {
  const Moment moment = world.moment();
  const Zone zone = start_ == RoyaleStart::crowd ? zone_plan_.end(moment) : zone_plan_.begin(0, moment);
  zone_ = world.spawn(royale_type::zone, &zone);
  if (zone_) loot_.scatter(world, items_);
}

void Royale::close_zone(World& world) {
  const std::optional<EntityView> found = world.find(zone_);
  if (!found) return;
  const Moment moment = world.moment();
  Zone zone = found->as<Zone>();
  if (moment.tick >= zone.closed_at && !zone_plan_.is_last(zone)) {
    *world.edit_as<Zone>(zone_) = zone = zone_plan_.begin(zone.phase + 1, moment);
  }
  safe_ = zone.at(moment.tick);
  if (!is_lethal() || moment.tick % ticks_in(1, moment) != 0) return;
  for (const EntityView& each : world.entities_of(royale_type::survivor)) {
    const auto& survivor = each.as<Survivor>();
    if (!survivor.alive || safe_.contains(survivor.position)) continue;
    take_hit_points(world, each, {}, item_rules_.map.zone_phases[zone.phase].damage_per_s);
  }
}

std::uint8_t Royale::apply_hit(World& world, const Hit& hit, const void* /*judged_state*/) {
  const std::optional<EntityView> victim = world.find(hit.target);
  const int damage = weapons()[hit.kind].damage[hit.part_id];
  const int absorbed = std::min(victim ? victim->as<Survivor>().armour_points : 0,
                                static_cast<int>(static_cast<float>(damage) * item_rules_.figures.armour_share));
  const Wound wound = harm(world, hit, hit.round.entity, damage - absorbed);
  if (wound != Wound::none && absorbed > 0) world.edit_as<Survivor>(hit.target)->armour_points -= absorbed;
  return static_cast<std::uint8_t>(wound);
}

// A player drops into its own town for as long as the zone holds it, and then into the nearest that it does hold.
Infantry::Deployment Royale::deployment_of(const PlayerStart& player, std::uint64_t seed) const {
  const int towns_filled = (player.expected - 1) / players_per_town_ + 1;
  const int town_number =
      player.index < player.expected ? player.index % towns_filled : player.index / players_per_town_;
  const Vec3d home = drop_towns_[town_number % drop_towns_.size()];
  const double start_radius_m = map().start_radius_m;
  Circle drop = zone_plan_.last_circle();
  // Once the zone is not much wider than a drop, everybody drops all over what is left.
  if (safe_.radius_m > 2 * drop.radius_m) {
    for (const Vec3d town : drop_towns_) {
      const bool is_safe = length(town - safe_.centre) + start_radius_m <= safe_.radius_m;
      if (is_safe && length(town - home) <= length(drop.centre - home)) drop = {town, start_radius_m};
    }
  }
  Random random({seed, static_cast<std::uint64_t>(player.index), Random::key("drop")});
  return {drop.random_place(random), drop.centre};
}

EntityId Royale::spawn_soldier(World& world, const Soldier& soldier, ClientId client) const {
  const Survivor survivor = equipped(soldier);
  return world.spawn(royale_type::survivor, &survivor, client);
}

void Royale::respawn_soldier(World& world, EntityId id, const Soldier& soldier) const {
  world.respawn(id, equipped(soldier));
}

}  // namespace fairshot::sim
