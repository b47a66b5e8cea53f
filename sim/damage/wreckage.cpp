#include "damage/wreckage.hpp"

#include <algorithm>

namespace fairshot::sim {
namespace {

/// Evenly within the unit circle, in x and y. It needs no sine, which would differ between maths libraries.
Vec3d in_unit_disc(Random& random) {
  for (;;) {
    const Vec3d point{random.uniform(-1, 1), random.uniform(-1, 1), 0};
    if (dot(point, point) < 1) return point;
  }
}

/// Marsaglia's method.
Vec3d any_direction(Random& random) {
  const Vec3d disc = in_unit_disc(random);
  const double squared = dot(disc, disc);
  return disc * (2 * std::sqrt(1 - squared)) + Vec3d{0, 0, 1 - 2 * squared};
}

}  // namespace

Wreckage::Wreckage(const Victim& victim, std::uint64_t key, Trace* trace, CastWorld cast_world)
    : victim_(victim),
      key_(key),
      trace_(trace),
      cast_world_(std::move(cast_world)),
      interior_(victim.layout, victim.parts) {
  if (trace != nullptr) *trace = {};
}

void Wreckage::note(const TraceStep& step) const {
  if (trace_ != nullptr) trace_->steps.push_back(step);
}

void Wreckage::note(TraceLine::Of of, Vec3d from, Vec3d to) const {
  if (trace_ != nullptr) trace_->lines.push_back({of, Vec3f(from), Vec3f(to)});
}

void Wreckage::harm(std::uint8_t module, float points, float fire_chance) {
  if (module == no_module) return;
  points_[module] += points;
  fire_chance_[module] += (1 - fire_chance_[module]) * fire_chance;
}

void Wreckage::spall(const Round& round, const Obstacle& plate, Vec3d from, Vec3d direction, std::uint64_t ordinal) {
  const Material& material = *plate.material;
  const Splinters& splinters = round.warhead.spall;
  if (plate.thickness_mm < material.spall_from_mm) return;
  const float share = std::min(1.0F, plate.thickness_mm / (500 * round.calibre_m));
  const auto count = static_cast<int>(std::ceil(static_cast<float>(splinters.count) * material.spall_amount * share));
  if (count == 0) return;
  note({.event = TraceStep::Event::spall, .point = Vec3f(from), .splinters = count});

  const double spread = std::tan(round.warhead.spall_cone_rad * material.spall_spread);
  const Vec3d side = normalised(cross(direction, std::abs(direction.z) < 0.9 ? Vec3d{0, 0, 1} : Vec3d{1, 0, 0}));
  const Vec3d up = cross(side, direction);
  Random random({key_, Random::key("spall"), ordinal});
  for (int i = 0; i < count; ++i) {
    const Vec3d offset = in_unit_disc(random) * spread;
    const Line line{from, normalised(direction + side * offset.x + up * offset.y), splinters.radius_m};
    fly_splinter(splinters, line, TraceLine::Of::spall);
  }
}

void Wreckage::burst(const Charge& charge, Vec3d at) {
  note({.event = TraceStep::Event::burst, .point = Vec3f(at), .splinters = charge.fragments.count});
  Random random({key_, Random::key("fragments")});
  for (int i = 0; i < charge.fragments.count; ++i) {
    fly_splinter(charge.fragments, {at, any_direction(random), charge.fragments.radius_m}, TraceLine::Of::fragment);
  }
  for (std::size_t i = 0; i < victim_.layout.modules.size(); ++i)
    blast_module(charge.blast, at, static_cast<std::uint8_t>(i));
}

void Wreckage::fly_splinter(const Splinters& splinters, Line line, TraceLine::Of of) {
  const auto crossings = interior_.crossings(line, trace_ == nullptr);
  if (crossings.empty() && trace_ == nullptr) return;
  const double clear_m = cast_world_ ? line.length_m * cast_world_(line.from, line.at(line.length_m)) : line.length_m;
  double flown_m = clear_m;
  float penetration_mm = splinters.penetration_mm;
  for (const Interior::Crossing& crossing : crossings) {
    if (crossing.distance_m >= clear_m) break;
    const Shield shield = interior_.shield(line, crossing);
    const bool through = penetration_mm > shield.resistance_mm;
    if (through || shield.solid) harm(shield.module, splinters.damage * penetration_mm / splinters.penetration_mm);
    if (!through) {
      flown_m = crossing.distance_m;
      break;
    }
    penetration_mm -= shield.resistance_mm;
  }
  note(of, line.from, line.at(flown_m));
}

void Wreckage::blast_module(const Blast& blast, Vec3d at, std::uint8_t module) {
  const std::optional<Vec3d> nearest = interior_.nearest_point(module, at);
  if (!nearest) return;
  const Line line{at, normalised(*nearest - at), length(*nearest - at)};
  auto strength_mm = static_cast<float>(blast.armour_mm * (1 - line.length_m / blast.radius_m));
  if (strength_mm <= 0 || (cast_world_ && cast_world_(at, *nearest) < 1)) return;
  for (const Interior::Crossing& crossing : interior_.crossings(line)) {
    const Shield shield = interior_.shield(line, crossing);
    if (!shield.solid || shield.module != module) strength_mm -= shield.resistance_mm;
  }
  if (strength_mm > 0) harm(module, blast.damage * strength_mm / blast.armour_mm, blast.fire_chance);
}

StrikeResult Wreckage::result(StrikeOutcome outcome) const {
  StrikeResult result{outcome};
  ModulePoints health = victim_.health;
  Random random({key_, Random::key("fire")});
  for (std::size_t i = 0; i < victim_.layout.modules.size(); ++i) {
    result.harm.damage[i] = static_cast<std::uint16_t>(std::min<float>(health[i], std::round(points_[i])));
    health[i] -= result.harm.damage[i];
    const bool catches = random.chance(fire_chance_[i] * victim_.layout.modules[i].flammability);
    if (catches && result.harm.ignites == no_module) result.harm.ignites = static_cast<std::uint8_t>(i);
  }
  if (outcome == StrikeOutcome::none && health != victim_.health) result.outcome = StrikeOutcome::external;
  if (is_lost(victim_.layout, health) && !is_lost(victim_.layout, victim_.health)) result.outcome = StrikeOutcome::kill;
  return result;
}

}  // namespace fairshot::sim
