#include "battle/vehicle.hpp"

#include <algorithm>

namespace fairshot::sim {

ShownDamage ShownDamage::of(const Layout& layout, const Condition& condition, const Fitness& fitness) {
  ShownDamage shown;
  for (std::size_t i = 0; i < layout.modules.size(); ++i) {
    if (condition.health[i] == 0) shown.words[i / 16] |= 1 << i % 16;
  }
  for (std::size_t i = 0; i < fitness.size(); ++i) {
    const int lost = fitness[i] > 0 ? std::min(static_cast<int>(std::ceil(15 * (1 - fitness[i]))), 14) : 15;
    shown.words[2 + i / 4] |= lost << i % 4 * 4;
  }
  if (condition.on_fire()) shown.words[3] |= fire_bit;
  return shown;
}

std::vector<Field> with_vehicle_fields(std::vector<Field> fields) {
  Field damage = field("damage", &ShownDamage::words);
  damage.offset += offsetof(Vehicle, damage);
  fields.insert(fields.end(), {field("alive", &Vehicle::alive).as(Role::alive), field("team", &Vehicle::team), damage,
                               field("extinguishers", &Vehicle::extinguishers).only_for(Audience::owner)});
  return fields;
}

}  // namespace fairshot::sim
