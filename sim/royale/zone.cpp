#include "royale/zone.hpp"

#include <algorithm>

#include "rules/sides.hpp"

namespace fairshot::sim {

Circle Zone::at(Tick tick) const {
  if (tick >= closed_at) return next();
  if (tick <= closes_at) return {from_centre, from_radius_m};
  const double share = static_cast<double>(tick - closes_at) / static_cast<double>(closed_at - closes_at);
  return {lerp(from_centre, to_centre, share), std::lerp(from_radius_m, to_radius_m, share)};
}

EntityType zone_type() {
  EntityType type = entity_type<Zone>(
      "zone",
      {field("from_centre", &Zone::from_centre).snapped(), field("to_centre", &Zone::to_centre).snapped(),
       field("from_radius", &Zone::from_radius_m).snapped(), field("to_radius", &Zone::to_radius_m).snapped(),
       field("closes_at", &Zone::closes_at), field("closed_at", &Zone::closed_at), field("phase", &Zone::phase)});
  type.sleeps = true;
  return type;
}

ZonePlan::ZonePlan(const RoyaleMap& map, std::uint64_t seed, double pace)
    : phases_(map.zone_phases), pace_(pace), circles_(phases_.size() + 1) {
  Random random({seed, Random::key("zone")});
  const Vec3d drawn = Circle{{}, map.half_x_m / 2}.random_place(random);
  const Circle& town =
      *std::ranges::min_element(map.towns, {}, [&](const Circle& each) { return length(each.centre - drawn); });
  circles_.front() = {{}, std::hypot(map.half_x_m, map.half_y_m)};
  circles_.back() = {town.centre, phases_.back().radius_m};
  // The centres lie on the line from the middle of the map to the town, which keeps each circle inside the one before.
  const double whole_m = circles_.front().radius_m - circles_.back().radius_m;
  for (std::size_t phase = 0; phase + 1 < phases_.size(); ++phase) {
    const double radius_m = phases_[phase].radius_m;
    circles_[phase + 1] = {town.centre * ((circles_.front().radius_m - radius_m) / whole_m), radius_m};
  }
}

Zone ZonePlan::begin(std::size_t phase, const Moment& moment) const {
  const Circle &from = circles_[phase], &to = circles_[phase + 1];
  const Tick closes_at = moment.tick + ticks_in(phases_[phase].wait_s / pace_, moment);
  return {from.centre,
          to.centre,
          from.radius_m,
          to.radius_m,
          closes_at,
          closes_at + ticks_in(phases_[phase].close_s / pace_, moment),
          static_cast<std::uint8_t>(phase)};
}

Zone ZonePlan::end(const Moment& moment) const {
  Zone zone = begin(phases_.size() - 1, moment);
  zone.closes_at = zone.closed_at = moment.tick;
  return zone;
}

}  // namespace fairshot::sim
