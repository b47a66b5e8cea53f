#include "skirmish/features/barriers.hpp"

namespace fairshot::sim {
namespace {

Part upright_slab(Vec3f half_size_m, float along_m = 0) {
  return Part::box(0, {along_m, 0, half_size_m.z}, half_size_m);
}

template <typename Barrier>
EntityType barrier_type(const SkirmishRules& rules, std::string name, Vec3f half_size_m, std::vector<Field> fields) {
  fields.push_back(rules.position_field(&Barrier::position));
  fields.push_back(field("orientation", &Barrier::orientation).as(Role::orientation));
  EntityType type = entity_type<Barrier>(std::move(name), std::move(fields), {upright_slab(half_size_m)});
  type.interaction = Interaction::neighbour;
  type.is_cover = true;
  return type;
}

Wall wall_of(const auto& barrier, const Part& slab) {
  const Vec3d half(rotate(barrier.orientation, slab.size_m));
  return Wall::around(Pose{barrier.position, barrier.orientation}.to_world(slab.centre),
                      Vec3d{std::abs(half.x), std::abs(half.y), half.z} * 2.0);
}

bool can_work(const SkirmishRules& rules, const Trooper& trooper, const Door& door) {
  return trooper.alive && !trooper.parent && length(trooper.position - door.position) <= rules.figures.body.reach_m;
}

}  // namespace

EntityType door_type(const SkirmishRules& rules) {
  EntityType type = barrier_type<Door>(
      rules, "door", rules.figures.door.half_size_m,
      {field("open", &Door::open).range(0, 1).precision(1.0 / 256), field("opening", &Door::opening)});
  const Part leaf = door_leaf(rules, {.open = 1});
  type.articulated_radius_m = length(leaf.centre) + leaf.radius_m();
  return type;
}

EntityType barricade_type(const SkirmishRules& rules) {
  return barrier_type<Barricade>(rules, "barricade", rules.figures.barricade.half_size_m,
                                 {field("standing", &Barricade::standing).as(Role::alive),
                                  field("damage", &Barricade::damage).counted().only_for(Audience::server),
                                  field("broken", &Barricade::broken_s).only_for(Audience::server)});
}

Part door_leaf(const SkirmishRules& rules, const Door& door) {
  const Vec3f half_size_m = rules.figures.door.half_size_m;
  return upright_slab(half_size_m, 2 * half_size_m.x * std::clamp(door.open, 0.0F, 1.0F));
}

std::optional<Wall> barrier_wall(const SkirmishRules& rules, const EntityView& entity) {
  if (entity.type == skirmish_type::door) return wall_of(entity.as<Door>(), door_leaf(rules, entity.as<Door>()));
  if (entity.type != skirmish_type::barricade || !entity.as<Barricade>().standing) return std::nullopt;
  return wall_of(entity.as<Barricade>(), upright_slab(rules.figures.barricade.half_size_m));
}

void step_door(const SkirmishRules& rules, Step& step, const StepItem& item) {
  auto& door = item.as<Door>();
  door.open = std::clamp(door.open + (door.opening ? step.dt_s : -step.dt_s) / rules.figures.door.slide_s, 0.0F, 1.0F);
}

void reach_for_door(const TrooperStep& now) {
  for (const EntityView& other : now.step.neighbours(now.item, now.rules.figures.body.reach_m)) {
    if (other.type == skirmish_type::door && can_work(now.rules, now.self, other.as<Door>())) {
      now.step.emit(now.item, {skirmish_effect::used_door, other.id});
    }
  }
}

void work_door(const SkirmishRules& rules, World& world, const EntityView& door) {
  const bool is_used = std::ranges::any_of(world.entities(), [&](const EntityView& user) {
    if (user.type != skirmish_type::trooper || user.owner == no_client) return false;
    const auto* input = static_cast<const TrooperInput*>(world.input(user.owner));
    return input != nullptr && input->use > 0 && can_work(rules, user.as<Trooper>(), door.as<Door>());
  });
  if (is_used) world.edit_as<Door>(door.id)->opening = !door.as<Door>().opening;
}

void damage_barricade(const SkirmishRules& rules, World& world, EntityId id, int damage) {
  auto& barricade = *world.edit_as<Barricade>(id);
  if (!barricade.standing) return;
  barricade.damage += damage;
  barricade.standing = barricade.damage < rules.figures.barricade.hit_points;
}

void rebuild_barricade(const SkirmishRules& rules, World& world, const EntityView& entity) {
  if (entity.as<Barricade>().standing) return;
  auto& barricade = *world.edit_as<Barricade>(entity.id);
  barricade.broken_s += world.moment().dt_s;
  if (barricade.broken_s >= rules.figures.barricade.rebuild_s) barricade = {barricade.position, barricade.orientation};
}

}  // namespace fairshot::sim
