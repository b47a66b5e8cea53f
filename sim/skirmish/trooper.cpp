#include "skirmish/trooper.hpp"

#include "ballistics/atmosphere.hpp"
#include "skirmish/features/barriers.hpp"
#include "skirmish/features/blink.hpp"
#include "skirmish/features/contacts.hpp"
#include "skirmish/features/grenade.hpp"
#include "skirmish/features/lift.hpp"
#include "skirmish/features/melee.hpp"
#include "skirmish/features/missile.hpp"
#include "skirmish/features/mouse.hpp"
#include "skirmish/features/rocket.hpp"
#include "skirmish/features/seats.hpp"
#include "skirmish/features/shield.hpp"

namespace fairshot::sim {
namespace {

/// Infantry's soldier keeps to the ground, so the fall is worked out beside its run.
void run_and_fall(const TrooperStep& now) {
  Trooper& self = now.self;
  const float dt_s = now.step.dt_s, rise_mps = self.velocity_mps.z - gravity_mps2 * dt_s;
  const double height_m = self.position.z + double{rise_mps} * dt_s;
  self.position.z = self.velocity_mps.z = 0;
  move_soldier(self, height_m > 0 ? now.rules.airborne : now.rules.soldier, now.rules.map, dt_s);
  if (height_m <= 0) return;
  self.position.z = height_m;
  self.velocity_mps.z = rise_mps;
}

void move_trooper(const TrooperStep& now) {
  if (!now.self.parent) {
    now.self.seat = Seat::none;
    run_and_fall(now);
    resolve_contacts(now);
    if (now.rules.has(Feature::lift)) board_lift(now);
  } else if (now.self.seat != Seat::none) {
    ride_in_seat(now);
  } else {
    ride_lift(now);
  }
}

void use_hands(const TrooperStep& now) {
  const SkirmishRules& rules = now.rules;
  for (float& left_s : now.self.ready_in_s) left_s = std::max(left_s - now.step.dt_s, 0.0F);
  if (now.input().use > 0 && !get_in_or_out(now)) reach_for_door(now);

  // The weapon's timers run on while the hands are full.
  const bool hands_are_free = now.self.seat != Seat::driver && !now.self.shielding;
  const SoldierInput idle;
  StepItem gun_hand = now.item;
  if (!hands_are_free) gun_hand.input = &idle;
  work_weapon(gun_hand, now.before, rules.soldier, rules.weapons[now.self.weapon], now.step);
  if (!hands_are_free) return;

  if (rules.has(Feature::grenade)) throw_grenade(now);
  if (rules.has(Feature::missile)) launch_missile(now), launch_rocket(now);
  if (rules.has(Feature::melee)) swing(now);
  if (rules.has(Feature::blink)) blink(now);
}

}  // namespace

bool TrooperStep::uses(Ability ability, std::uint8_t presses, float interval_s) const {
  if (presses == 0 || !self.is_ready(ability)) return false;
  self.ready_in_s[static_cast<std::size_t>(ability)] = interval_s;
  return true;
}

Record trooper_input_record(const SkirmishRules& rules) {
  std::vector<Field> fields = soldier_input_record().fields;
  fields.insert(
      fields.end(),
      {field("shield", &TrooperInput::shield), field("use", &TrooperInput::use).as(Role::action),
       field("grenade", &TrooperInput::grenade).as(Role::action),
       field("missile", &TrooperInput::missile).as(Role::action),
       field("rocket", &TrooperInput::rocket).as(Role::action), field("swing", &TrooperInput::swing).as(Role::action),
       field("blink", &TrooperInput::blink).as(Role::action)});
  if (rules.has(Extra::mouse)) aim_by_mouse(fields);
  return record<TrooperInput>(std::move(fields));
}

EntityType trooper_type(const SkirmishRules& rules) {
  EntityType type = soldier_type(rules.soldier, rules.map);
  std::vector<Field> fields = type.fields;
  for (Field& each : fields) {
    if (each.role == Role::position) each = rules.position_field(&Soldier::position);
    if (each.role == Role::velocity) each = rules.velocity_field(&Soldier::velocity_mps);
  }
  fields.insert(
      fields.end(),
      {field("parent", &Trooper::parent).as(Role::parent),
       field("local_position", &Trooper::local_position).as(Role::local_position).range(-8, 8).precision(1.0 / 512),
       field("local_velocity", &Trooper::local_velocity_mps).range(-32, 32).precision(1.0 / 32).snapped(),
       field("seat", &Trooper::seat).range(0, 2), field("shielding", &Trooper::shielding),
       field("contact_normal", &Trooper::contact_normal).range(-1, 1).precision(1.0 / 8).snapped(),
       field("touching", &Trooper::touching).only_for(Audience::owner),
       field("ready_in", &Trooper::ready_in_s).snapped().only_for(Audience::owner)});
  if (rules.has(Extra::mouse)) fields.push_back(look_field());
  static_cast<Record&>(type) = record<Trooper>(std::move(fields));
  type.interaction = Interaction::neighbour;
  type.spacing_m = trooper_spacing_m(rules);
  if (rules.has(Feature::doors)) add_shield(rules, type);
  return type;
}

void step_trooper(const SkirmishRules& rules, Step& step, const StepItem& given) {
  StepItem item = given;
  auto& self = item.as<Trooper>();
  if (!self.alive) return;
  TrooperInput aimed;
  if (item.input != nullptr && rules.has(Extra::mouse)) {
    aimed = turn_by_mouse(self, *item.input_as<TrooperInput>());
    item.input = &aimed;
  }
  TrooperStep now{rules, step, item, self, self};
  now.before.velocity_mps += self.local_velocity_mps;
  if (item.input != nullptr) {
    hold_controls(self, now.input());
    hold_shield(now);
  }
  move_trooper(now);
  if (item.input != nullptr) use_hands(now);
}

}  // namespace fairshot::sim
