#include "royale/loot.hpp"

#include <algorithm>
#include <numeric>

#include "rules/sides.hpp"

namespace fairshot::sim {
namespace {

/// An item's effect, with its limits, in the form that `World::change` keeps for resimulation.
struct Gain {
  void apply_to(Survivor& survivor) const {
    const auto top_up = [this](std::int32_t& held) { held = std::min(held + amount, most); };
    if (kind == ItemKind::ammunition) top_up(survivor.magazines);
    if (kind == ItemKind::armour) top_up(survivor.armour_points);
    if (kind == ItemKind::medkit && survivor.alive) top_up(survivor.hit_points);
    if (kind != ItemKind::weapon) return;
    survivor.weapon = static_cast<std::uint8_t>(amount);
    survivor.reloading_s = survivor.rounds_spent = 0;
  }

  ItemKind kind;
  int amount = 0, most = 0;
};

Gain gain_from(const Item& item, const ItemRules& rules) {
  const RoyaleFigures& figures = rules.figures;
  if (item.kind == ItemKind::ammunition) return {item.kind, figures.box_magazines, figures.most_magazines};
  if (item.kind == ItemKind::armour) return {item.kind, figures.vest_points, figures.most_armour_points};
  if (item.kind == ItemKind::medkit) return {item.kind, figures.medkit_points, rules.soldier.hit_points};
  return {item.kind, item.weapon};
}

}  // namespace

EntityType item_type(const RoyaleFigures& figures, const RoyaleMap& map) {
  EntityType type = entity_type<Item>(
      "item",
      {field("position", &Item::position).as(Role::position).range(-map.half_x_m, map.half_x_m).precision(0.125),
       field("kind", &Item::kind).range(0, std::ssize(item_kind_names) - 1), field("weapon", &Item::weapon),
       field("in_stock", &Item::in_stock).as(Role::alive)});
  type.relevance_m = figures.item_relevance_m;
  type.sleeps = true;
  return type;
}

bool ItemRules::is_useful(const Item& item, const Survivor& survivor) const {
  if (!item.in_stock) return false;
  if (item.kind == ItemKind::ammunition) return survivor.magazines < figures.most_magazines;
  if (item.kind == ItemKind::armour) return survivor.armour_points < figures.most_armour_points;
  if (item.kind == ItemKind::medkit) return survivor.hit_points < soldier.hit_points;
  return item.weapon != survivor.weapon || survivor.rounds_spent > 0;
}

bool ItemRules::is_in_view(const Item& item, const Survivor& survivor) const {
  constexpr Vec3d ankle{0, 0, 0.1};
  return map.cast(survivor.position + ankle, item.position + ankle) >= 1;
}

Item Loot::random_item(Vec3d position, Random& random) const {
  const auto& weights = rules_.figures.item_weights;
  double left = random.uniform(0, std::accumulate(weights.begin(), weights.end(), 0.0));
  std::size_t kind = 0;
  for (; kind + 1 < weights.size() && left >= weights[kind]; ++kind) left -= weights[kind];
  Item item{position, static_cast<ItemKind>(kind)};
  if (item.kind == ItemKind::weapon) item.weapon = static_cast<std::uint8_t>(random.below(rules_.weapons));
  return item;
}

void Loot::scatter(World& world, int count) {
  constexpr double clearance_m = 0.5;
  const RoyaleMap& map = rules_.map;
  Random random({world.seed(), Random::key("items")});
  taken_.resize(count);
  for (int index = 0; index < count; ++index) {
    const Vec3d place = random.chance(map.town_items_share)
                            ? map.towns[index % map.towns.size()].random_place(random)
                            : Vec3d{random.uniform(-1, 1) * map.half_x_m, random.uniform(-1, 1) * map.half_y_m, 0};
    const Item item = random_item(map.standing_room(place, clearance_m), random);
    world.spawn(royale_type::item, &item);
  }
}

void Loot::pick_up(World& world, const EntityView& survivor) {
  const auto& self = survivor.as<Survivor>();
  std::optional<EntityView> nearest;
  double least_m = HUGE_VAL;
  for (const EntityView& each : world.entities_near(royale_type::item, self.position, rules_.figures.reach_m)) {
    const auto& item = each.as<Item>();
    const double distance_m = length(item.position - self.position);
    if (distance_m >= least_m || !rules_.is_useful(item, self) || !rules_.is_in_view(item, self)) continue;
    least_m = distance_m;
    nearest = each;
  }
  if (!nearest) return;
  const Gain gain = gain_from(nearest->as<Item>(), rules_);
  world.change_as<Survivor>(survivor.id, gain, [](Survivor& state, const Gain& gained) { gained.apply_to(state); });
  world.edit_as<Item>(nearest->id)->in_stock = false;
  world.emit(survivor.id, {royale_effect::picked_up, nearest->id, static_cast<std::int32_t>(gain.kind)});
  const Moment moment = world.moment();
  taken_[takings_++ % taken_.size()] = {nearest->id, moment.tick + ticks_in(rules_.figures.restock_s, moment)};
}

void Loot::restock(World& world) {
  for (const Tick tick = world.moment().tick; restockings_ < takings_; ++restockings_) {
    const Taken& taken = taken_[restockings_ % taken_.size()];
    if (taken.due > tick) return;
    Random random({world.seed(), restockings_, Random::key("restock")});
    if (auto* item = world.edit_as<Item>(taken.id)) *item = random_item(item->position, random);
  }
}

}  // namespace fairshot::sim
