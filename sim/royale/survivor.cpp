#include "royale/survivor.hpp"

#include <algorithm>

namespace fairshot::sim {

Record survivor_input_record() {
  std::vector<Field> fields = soldier_input_record().fields;
  fields.push_back(field("pick_up", &SurvivorInput::pick_up).as(Role::action));
  return record<SurvivorInput>(std::move(fields));
}

EntityType survivor_type(const SoldierFigures& figures, std::span<const InfantryWeapon> weapons, const RoyaleMap& map) {
  EntityType type = soldier_type(figures, map);
  std::vector<Field> fields = type.fields;
  fields.insert(fields.end(), {field("magazines", &Survivor::magazines).counted().only_for(Audience::owner),
                               field("armour_points", &Survivor::armour_points).counted().only_for(Audience::owner),
                               field("picking_up", &Survivor::picking_up_s).snapped().only_for(Audience::owner)});
  static_cast<Record&>(type) = record<Survivor>(std::move(fields));
  // Two who run at each other are each on the other's screen for this long before either is in range.
  constexpr float warning_s = 2;
  for (const InfantryWeapon& weapon : weapons) {
    type.relevance_m = std::max(type.relevance_m, weapon.reach_m() + 2 * figures.run_mps * warning_s);
  }
  return type;
}

void use_hands(const StepItem& item, const Soldier& before, const SoldierFigures& soldier, const InfantryWeapon& weapon,
               const RoyaleFigures& figures, Step& step) {
  auto& self = item.as<Survivor>();
  self.picking_up_s = std::max(self.picking_up_s - step.dt_s, 0.0F);
  if (item.input_as<SurvivorInput>()->pick_up > 0) {
    self.picking_up_s = figures.pick_up_s;
    step.emit(item, {royale_effect::reached_down});
  }
  // The weapon's timers run on while the hands are busy.
  const bool hands_are_free = self.picking_up_s == 0;
  const SoldierInput idle;
  StepItem gun_hand = item;
  if (!hands_are_free) gun_hand.input = &idle;
  if (work_weapon(gun_hand, before, soldier, weapon, step, hands_are_free && self.magazines > 0)) --self.magazines;
}

}  // namespace fairshot::sim
