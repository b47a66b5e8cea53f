#include "score/scoring/round_paths.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

constexpr int most_legs_in_a_step = 16;
constexpr double rests_below_mps = 1;
constexpr std::size_t any_number_of_hits = std::numeric_limits<std::size_t>::max();

}  // namespace

void RoundPaths::launch(const Key& key, const Shot& shot, OpenRound& record) {
  const RoundKind& kind = rules_.description.rounds[shot.kind];
  const FiringTime fired(key.tick, shot.fraction);
  rounds_.push_back({.record = &record,
                     .kind = &kind,
                     .key = key,
                     .shot = shot,
                     .tick = fired.tick,
                     .fraction = fired.fraction,
                     .position = shot.origin,
                     .from = shot.origin,
                     .velocity_mps = shot.velocity_mps,
                     .range_m = kind.instant_range_m,
                     .bounces_left = kind.bounces});
  note_position(rounds_.back());
}

void RoundPaths::fly_through(Tick tick) {
  for (Round& round : rounds_) {
    for (; round.record != nullptr && std::max(round.tick, round.key.tick) <= tick; ++round.tick, round.fraction = 0) {
      run_step(round);
    }
  }
  std::erase_if(rounds_, [](const Round& round) { return round.record == nullptr; });
}

void RoundPaths::drop_all() {
  for (const Round& round : rounds_) events_.ended(*round.record);
  rounds_.clear();
}

void RoundPaths::run_step(Round& round) {
  const RoundKind& kind = *round.kind;
  const bool is_swing = kind.swing_half_angle_rad > 0;
  if (is_swing || (kind.is_instant() && kind.instant_range_m <= 0)) {
    strike_area(round,
                {round.position, is_swing ? kind.instant_range_m : kind.blast_radius_m, round.fraction, kind.layers,
                 Vec3d(round.velocity_mps), kind.swing_half_angle_rad, round.key.entity},
                is_swing ? kind.max_victims : any_number_of_hits);
    return events_.ended(*std::exchange(round.record, nullptr));
  }

  const Scene* scene = scenes_.at(round.tick);
  if (scene != nullptr && kind.homing_radps > 0 && !round.resting) steer(round, *scene);
  for (int legs = 1; !round.resting; ++legs) {
    if (kind.homing_radps > 0) round.from = round.position;
    const Leg leg = next_leg(round);
    if (scene != nullptr) strike_along(round, leg, *scene);
    if (round.record == nullptr) return;
    round.range_m -= length(leg.chord.to - leg.chord.from);
    round.position = leg.chord.to;
    round.fraction = leg.chord.to_fraction;
    round.velocity_mps = leg.end_velocity_mps;
    note_position(round);
    if (!leg.meets_wall) break;
    if (legs == most_legs_in_a_step || !pass_or_bounce(round, leg.direction)) {
      return end(round, round.position - leg.direction * surface_gap_m);
    }
    note_position(round);
  }
  if (!kind.is_instant() && round.tick < round.key.tick + rules_.lifetime_steps(round.shot.kind) - 1) return;
  if (round.resting) {
    round.fraction = 1;
    note_position(round);
  }
  end(round, round.position);
}

void RoundPaths::steer(Round& round, const Scene& scene) const {
  const Mover* target = scene.find_at_end(round.shot.target);
  if (target == nullptr || !target->alive) return;
  const Vec3d velocity_mps(round.velocity_mps);
  const Vec3d wanted = target->to.to_world(rules_.types[target->type].middle) - round.position;
  const Vec3d sideways = cross(cross(velocity_mps, wanted), velocity_mps);
  if (!(length(sideways) > 0)) return;
  const double turn_rad = std::min(angle_between_rad(velocity_mps, wanted),
                                   round.kind->homing_radps * (1 - round.fraction) / rules_.settings.tick_hz);
  round.velocity_mps =
      Vec3f(velocity_mps * std::cos(turn_rad) + normalised(sideways) * (length(velocity_mps) * std::sin(turn_rad)));
}

RoundPaths::Leg RoundPaths::next_leg(const Round& round) const {
  const Vec3d from = round.position;
  Vec3d to;
  Vec3f velocity = round.velocity_mps;
  float reach = 1;
  double to_fraction = round.fraction;
  if (round.kind->is_instant()) {
    to = from + normalised(Vec3d(velocity)) * std::max(0.0, round.range_m);
    reach = rules_.game.cast_world(from, to);
  } else {
    const auto start = static_cast<float>(round.fraction);
    rules_.game.fly_rounds(
        round.shot.kind, rules_.moment(round.tick),
        {1, &from.x, &from.y, &from.z, &start, &velocity.x, &velocity.y, &velocity.z, &to.x, &to.y, &to.z, &reach});
    to_fraction += reach * (1 - round.fraction);
  }
  return {{from, lerp(from, to, double{reach}), round.fraction, to_fraction},
          normalised(to == from ? Vec3d(velocity) : to - from),
          reach < 1,
          reach < 1 ? lerp(round.velocity_mps, velocity, reach) : velocity,
          velocity};
}

void RoundPaths::strike_along(Round& round, const Leg& leg, const Scene& scene) {
  impacts_.clear();
  scene.for_each_target_near(Box::around(leg.chord.from, leg.chord.to), [&](const Mover& target) {
    if (target.id == round.key.entity || std::ranges::count(round.victims, target.id) != 0) return;
    if (const auto touch = scene.touch(target, leg.chord, round.kind->layers)) {
      impacts_.push_back({&scene, &target, *touch, leg.chord.fraction_at(touch->share),
                          leg.chord.point_at(touch->share), leg.step_velocity_mps, StrikeKind::direct, round.from,
                          round.wall_m});
    }
  });
  std::ranges::sort(impacts_, {}, [](const Impact& each) { return std::pair(each.touch.share, each.target->id.slot); });
  for (Impact& impact : impacts_) {
    impact.order = round.hits;
    round.victims.at(round.hits++) = impact.target->id;
    events_.hit(*round.record, impact);
    const std::uint32_t layers = scene.hull(*impact.target).parts_to[impact.touch.part_index].layers;
    if (round.hits < round.kind->max_victims && (layers & rules_.types[impact.target->type].barrier_layers) == 0)
      continue;
    round.position = impact.point;
    round.fraction = impact.fraction;
    note_position(round);
    return end(round, round.position - leg.direction * surface_gap_m);
  }
}

/// The round is at a wall. Returns false if it ends there.
bool RoundPaths::pass_or_bounce(Round& round, Vec3d direction) const {
  const RoundKind& kind = *round.kind;
  if (kind.penetration_m <= 0 && round.bounces_left == 0) return false;
  const Surface surface = rules_.game.surface_at(round.position, direction);
  if (kind.penetration_m > 0 && round.wall_m + surface.thickness_m <= kind.penetration_m) {
    round.wall_m += surface.thickness_m;
    round.position += direction * (surface.thickness_m + surface_gap_m);
    round.range_m -= surface.thickness_m + surface_gap_m;
    return true;
  }
  if (round.bounces_left == 0) return false;
  --round.bounces_left;
  round.from = round.position -= direction * surface_gap_m;
  const Vec3d velocity_mps(round.velocity_mps), normal(surface.normal);
  const Vec3d mirrored_mps = velocity_mps - normal * (2 * dot(velocity_mps, normal));
  // A ray's velocity is only a direction, which it must keep however dead the bounce.
  round.velocity_mps = Vec3f(kind.is_instant() ? mirrored_mps : mirrored_mps * double{kind.restitution});
  round.resting = !kind.is_instant() && length(round.velocity_mps) < rests_below_mps;
  if (round.resting) round.velocity_mps = {};
  return true;
}

void RoundPaths::strike_area(Round& round, const Area& area, std::size_t most_hits) {
  const Scene* scene = scenes_.at(round.tick);
  if (scene == nullptr) return;
  find_in_area(rules_, *scene, area, impacts_);
  for (Impact& impact : std::span(impacts_).first(std::min(most_hits, impacts_.size()))) {
    impact.order = round.hits++;
    impact.wall_m = round.wall_m;
    events_.hit(*round.record, impact);
  }
}

void RoundPaths::note_position(const Round& round) const {
  events_.passed(*round.record,
                 {static_cast<double>(round.tick - 1) + round.fraction, round.position, round.velocity_mps});
}

void RoundPaths::end(Round& round, Vec3d burst_centre) {
  const RoundKind& kind = *round.kind;
  if (kind.blast_radius_m > 0) {
    strike_area(round, {burst_centre, kind.blast_radius_m, round.fraction, kind.layers, {}, 0, {}, round.victims},
                any_number_of_hits);
  }
  events_.ended(*std::exchange(round.record, nullptr));
}

}  // namespace fairshot::harness
