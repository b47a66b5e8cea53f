#include "skirmish/features/lift.hpp"

namespace fairshot::sim {
namespace {

constexpr float deck_thickness_m = 0.2F;

bool is_over_deck(const SkirmishRules& rules, Vec3d local) {
  return std::max(std::abs(local.x), std::abs(local.y)) <= rules.figures.lift.half_width_m;
}

}  // namespace

EntityType lift_type(const SkirmishRules& rules) {
  const float half_m = rules.figures.lift.half_width_m;
  const int last_track = std::max(static_cast<int>(rules.map.lifts.size()) - 1, 1);
  EntityType type =
      entity_type<Lift>("lift",
                        {rules.position_field(&Lift::position), rules.velocity_field(&Lift::velocity_mps),
                         field("track", &Lift::track).range(0, last_track), field("rising", &Lift::rising),
                         field("waited", &Lift::waited_s).only_for(Audience::server),
                         field("wait", &Lift::wait_s).only_for(Audience::server)},
                        {Part::box(0, {0, 0, -deck_thickness_m / 2}, {half_m, half_m, deck_thickness_m / 2})});
  type.interaction = Interaction::neighbour;
  return type;
}

void step_lift(const SkirmishRules& rules, Step& step, const StepItem& item) {
  auto& lift = item.as<Lift>();
  if (lift.track >= rules.map.lifts.size()) return;
  const SkirmishMap::LiftTrack& track = rules.map.lifts[lift.track];
  const Vec3d to_stop = track.bottom + Vec3d(lift.rising ? track.travel_m : Vec3f{}) - lift.position;
  const double most_m = rules.figures.lift.speed_mps * step.dt_s;
  const Vec3d move = length(to_stop) <= most_m ? to_stop : normalised(to_stop) * most_m;
  lift.position += move;
  lift.velocity_mps = Vec3f(move) / step.dt_s;
  if (length(to_stop) <= most_m) lift.waited_s += step.dt_s;
}

void dispatch_lift(const SkirmishRules& rules, World& world, const EntityView& entity) {
  if (entity.as<Lift>().waited_s <= entity.as<Lift>().wait_s) return;
  auto& lift = *world.edit_as<Lift>(entity.id);
  Random random({world.seed(), entity.id.value(), static_cast<std::uint64_t>(world.moment().tick)});
  lift.rising = !lift.rising;
  lift.waited_s = 0;
  lift.wait_s = static_cast<float>(random.uniform(rules.figures.lift.least_wait_s, rules.figures.lift.most_wait_s));
}

void board_lift(const TrooperStep& now) {
  constexpr double step_up_m = 0.3;
  Trooper& self = now.self;
  for (const EntityView& other : now.step.neighbours(now.item, 1)) {
    if (other.type != skirmish_type::lift) continue;
    const auto& lift = other.as<Lift>();
    // At the bottom the deck is part of the ground, and those who only cross it need no parent.
    if (lift.position.z < 0.01) continue;
    const Vec3d local = self.position - lift.position;
    const bool meets_deck = local.z <= 0.01 && now.before.position.z - lift.position.z >= -step_up_m;
    if (!meets_deck || !is_over_deck(now.rules, local)) continue;
    self.parent = other.id;
    self.local_position = level(local);
    self.local_velocity_mps = level(self.velocity_mps);
    self.contact_normal = {};
    return;
  }
}

void ride_lift(const TrooperStep& now) {
  static const InfantryMap deck{.half_x_m = 8, .half_y_m = 8};
  Trooper& self = now.self;
  Soldier walker = self;
  walker.position = self.local_position;
  walker.velocity_mps = self.local_velocity_mps;
  move_soldier(walker, now.rules.soldier, deck, now.step.dt_s);
  self.crouch = walker.crouch;
  self.eye_rise_m = walker.eye_rise_m;
  if (is_over_deck(now.rules, walker.position)) {
    self.local_position = walker.position;
    self.local_velocity_mps = walker.velocity_mps;
  } else if (!now.is_extrapolated()) {
    self.velocity_mps += walker.velocity_mps;
    self.position += Vec3d(self.velocity_mps * now.step.dt_s);
    self.parent = {};
    self.local_position = {};
    self.local_velocity_mps = {};
  }
}

}  // namespace fairshot::sim
