#include "skirmish/features/seats.hpp"

#include "skirmish/features/jeep.hpp"

namespace fairshot::sim {
namespace {

void leave_seat(Trooper& trooper) {
  trooper.parent = {};
  trooper.seat = Seat::none;
  trooper.local_position = {};
}

/// The trooper that keeps the seat: the one who has climbed furthest into it. Any other is put out.
std::optional<EntityView> keep_one_in(World& world, EntityId jeep, Seat seat, Vec3d seat_m) {
  const auto to_go_m = [&](const EntityView& rider) { return length(rider.as<Trooper>().local_position - seat_m); };
  std::optional<EntityView> kept;
  for (EntityView rider : world.entities()) {
    if (!sits_in(rider, jeep, seat)) continue;
    if (!kept) {
      kept = rider;
      continue;
    }
    if (to_go_m(rider) < to_go_m(*kept)) std::swap(rider, *kept);
    world.change_as<Trooper>(rider.id, jeep, [](Trooper& trooper, EntityId full) {
      if (trooper.parent == full) leave_seat(trooper);
    });
  }
  return kept;
}

}  // namespace

Vec3f seat_place_m(const SkirmishRules& rules, Seat seat) {
  return seat == Seat::driver ? rules.figures.jeep.driver_seat_m : rules.figures.jeep.gunner_seat_m;
}

bool sits_in(const EntityView& other, EntityId jeep, Seat seat) {
  if (other.type != skirmish_type::trooper) return false;
  const auto& trooper = other.as<Trooper>();
  return trooper.alive && trooper.parent == jeep && trooper.seat == seat;
}

bool get_in_or_out(const TrooperStep& now) {
  Trooper& self = now.self;
  if (self.seat != Seat::none) {
    now.step.emit(now.item, {skirmish_effect::got_out, self.parent});
    self.position += Vec3d(self.velocity_mps * now.step.dt_s);
    leave_seat(self);
    return true;
  }
  if (self.parent || !now.rules.has(Feature::jeep)) return false;

  const float reach_m = now.rules.figures.body.reach_m;
  const auto others = now.step.neighbours(now.item, reach_m + now.rules.figures.jeep.radius_m);
  double nearest_m = reach_m;
  for (const EntityView& jeep : others) {
    if (jeep.type != skirmish_type::jeep) continue;
    const Pose pose = jeep.as<Jeep>().pose();
    for (const Seat seat : {Seat::driver, Seat::gunner}) {
      const double distance_m = length(level(pose.to_world(seat_place_m(now.rules, seat)) - self.position));
      const auto takes_it = [&](const EntityView& other) { return sits_in(other, jeep.id, seat); };
      if (distance_m > nearest_m || std::ranges::any_of(others, takes_it)) continue;
      nearest_m = distance_m;
      self.parent = jeep.id;
      self.seat = seat;
      self.local_position = Vec3d(pose.to_local(now.before.position));
    }
  }
  if (!self.parent) return false;
  self.contact_normal = {};
  now.step.emit(now.item, {skirmish_effect::got_in, self.parent});
  return true;
}

void ride_in_seat(const TrooperStep& now) {
  Trooper& self = now.self;
  const Vec3d seat_m(seat_place_m(now.rules, self.seat)), to_go = seat_m - self.local_position;
  const double climb_m = now.rules.figures.jeep.climb_mps * now.step.dt_s;
  self.local_position = length(to_go) <= climb_m ? seat_m : self.local_position + normalised(to_go) * climb_m;
  self.crouching = self.seat == Seat::driver;
  move_crouch(self, now.rules.soldier, now.step.dt_s);
}

void settle_seats(const SkirmishRules& rules, World& world, const EntityView& jeep) {
  keep_one_in(world, jeep.id, Seat::gunner, Vec3d(seat_place_m(rules, Seat::gunner)));
  const EntityView driver =
      keep_one_in(world, jeep.id, Seat::driver, Vec3d(seat_place_m(rules, Seat::driver))).value_or(EntityView{});
  if (driver.id == jeep.as<Jeep>().driver) return;
  world.edit_as<Jeep>(jeep.id)->driver = driver.id;
  world.set_owner(jeep.id, driver.owner);
}

}  // namespace fairshot::sim
