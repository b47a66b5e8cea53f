#include "judging/traced_rounds.hpp"

#include "judging/hull_geometry.hpp"
#include "judging/walls.hpp"

namespace fairshot::detail {
namespace {

/// A slower rebound is the last, or gravity would keep a round bouncing many times a step.
constexpr float resting_speed_mps = 1;

/// Keeps the speed. A velocity that points exactly away has no side to turn to.
Vec3f turned_toward(Vec3f velocity_mps, Vec3d wanted, double most_rad) {
  const Vec3d ahead = normalised(Vec3d(velocity_mps));
  const Vec3d aside = wanted - ahead * dot(wanted, ahead);
  if (length(aside) == 0) return velocity_mps;
  const double turn_rad = std::min(most_rad, std::atan2(length(aside), dot(wanted, ahead)));
  return Vec3f((ahead * std::cos(turn_rad) + normalised(aside) * std::sin(turn_rad)) * length(Vec3d(velocity_mps)));
}

}  // namespace

TracedRounds::TracedRounds(const MatchContext& context)
    : context_(context), areas_(context), flying_(context.memory), drawn_legs_(context.memory) {
  const auto is_flown_here = [](const RoundKind& kind) { return !kind.is_plain() && !kind.is_instant(); };
  if (std::ranges::none_of(context.description.rounds, is_flown_here)) return;
  constexpr std::size_t usual_rounds = 32;
  flying_.reserve(usual_rounds);
  drawn_legs_.reserve(2 * usual_rounds);
}

Hit TracedRounds::hit_by(const Round& round) {
  return {.round = round.fired.key,
          .kind = round.fired.kind,
          .order = round.victim_count,
          .wall_m = round.wall_m,
          .from = round.from};
}

void TracedRounds::strike_at_once(const FiredRound& fired, float fraction, HitScene& scene, ImpactListener& listener) {
  Round round(fired);
  const RoundKind& kind = kind_of(round);
  round.fraction = fraction;
  round.range_m = kind.instant_range_m;
  if (kind.instant_range_m == 0) return end(round, fired.origin, fraction, {scene, &listener});
  if (kind.swing_half_angle_rad == 0) return trace(round, {scene, &listener});
  Area swing{hit_by(round), round.approach, kind.instant_range_m, fired.velocity_mps, fired.key.entity, {}};
  swing.hit.strike = StrikeKind::swing;
  swing.hit.fraction = fraction;
  areas_.strike(swing, scene, listener);
}

void TracedRounds::advance(Tick tick, HitScene& scene, ImpactListener& listener) {
  drawn_legs_.clear();
  for (Round& round : flying_) {
    while (round.tick <= tick && !round.has_ended) fly_step(round, {scene, round.tick == tick ? &listener : nullptr});
  }
  std::erase_if(flying_, [](const Round& round) { return round.has_ended; });
}

void TracedRounds::fly_step(Round& round, const Surroundings& around) {
  const RoundKind& kind = kind_of(round);
  if (kind.homing_radps > 0 && !round.is_resting) steer(round, around.scene);
  trace(round, around);
  round.fraction = 0;
  if (++round.tick >= round.fired.key.tick + context_.life_ticks(kind) && !round.has_ended)
    end(round, round.position, 1, around);
}

void TracedRounds::steer(Round& round, HitScene& scene) const {
  round.from = round.position;
  if (const std::optional<Vec3d> goal = scene.centre_of(round.fired.target)) {
    const double most_rad = double{kind_of(round).homing_radps} * context_.timing.dt_s * (1 - round.fraction);
    round.velocity_mps = turned_toward(round.velocity_mps, *goal - round.position, most_rad);
  }
}

TracedRounds::Leg TracedRounds::next_leg(const Round& round) const {
  Leg leg{round.position, round.position, round.velocity_mps, round.velocity_mps, round.fraction};
  if (kind_of(round).is_instant()) {
    leg.to += normalised(Vec3d(round.velocity_mps)) * round.range_m;
    leg.fraction_to = round.fraction;
    leg.reach = context_.game.cast_world(leg.from, leg.to);
  } else if (!round.is_resting) {
    Vec3f& velocity = leg.velocity_to;
    context_.game.fly_rounds(round.fired.kind, context_.moment(round.tick, Reason::judge),
                             {1, &leg.from.x, &leg.from.y, &leg.from.z, &leg.fraction_from, &velocity.x, &velocity.y,
                              &velocity.z, &leg.to.x, &leg.to.y, &leg.to.z, &leg.reach});
  }
  return leg;
}

void TracedRounds::trace(Round& round, const Surroundings& around) {
  const RoundKind& kind = kind_of(round);
  for (int count = 1;; ++count) {
    const Leg leg = next_leg(round);
    if (around.listener != nullptr) {
      const std::optional<float> share = round.is_resting ? std::nullopt : hit_victims(round, leg, around);
      if (!kind.is_instant())
        drawn_legs_.push_back({round.fired.key, round.fired.kind, leg, share.value_or(leg.reach)});
      if (share) return end_on(round, leg, *share, around);
    }
    if (!(leg.reach < 1)) {
      round.position = leg.to;
      round.velocity_mps = leg.velocity_to;
      break;
    }
    if (count == max_legs || !meet_wall(round, leg)) {
      if (kind.blast_radius_m == 0 && around.listener != nullptr)
        around.listener->stopped(round.fired.key, round.fired.kind, leg.point(leg.reach));
      return end_on(round, leg, leg.reach, around);
    }
    if (kind.is_instant() && round.range_m <= 0) break;
  }
  if (kind.is_instant()) end(round, round.position, round.fraction, around);
}

std::optional<float> TracedRounds::hit_victims(Round& round, const Leg& leg, const Surroundings& around) {
  HitScene& scene = around.scene;
  ImpactListener& listener = *around.listener;
  const RoundKind& kind = kind_of(round);
  const Ray line{leg.from, leg.to, 0, kind.layers};
  while (const std::optional<Contact> contact =
             scene.first_contact(line, leg.fraction_from, kind.is_instant(), round.fired.key.entity,
                                 std::span(round.passed).first(round.passed_count))) {
    const float share = contact->fraction;
    if (share > leg.reach) break;
    Hit hit = hit_by(round);
    hit.point = leg.point(share);
    hit.velocity_mps = leg.velocity_mps(share);
    scene.describe(*contact, leg.fraction(share), hit);
    round.passed[round.passed_count++] = hit.target;
    if (scene.allows(hit, *contact, round.approach)) {
      std::swap(round.passed[round.victim_count++], round.passed[round.passed_count - 1]);
      const bool goes_on = listener.hit(hit, contact->part_index, scene.posed(contact->target, hit.tick).state);
      if (!goes_on || round.victim_count == kind.max_victims ||
          is_barrier(scene.targets()[contact->target].type->type, contact->part_index))
        return share;
      if (kind.blast_radius_m > 0 && listener.suppose_shielded(hit)) {
        Round stopped = round;
        end_on(stopped, leg, share, around);
        listener.end_supposition();
      }
    }
    if (round.passed_count == round.passed.size()) return share;
  }
  return std::nullopt;
}

bool TracedRounds::meet_wall(Round& round, const Leg& leg) const {
  const RoundKind& kind = kind_of(round);
  const bool can_bounce = round.bounces < kind.bounces;
  if (kind.penetration_m == 0 && !can_bounce) return false;
  const Vec3d point = leg.point(leg.reach), direction = leg.direction();
  const Surface wall = context_.game.surface_at(point, direction);
  round.velocity_mps = leg.velocity_mps(leg.reach);
  round.fraction = std::min(leg.fraction(leg.reach), 1 - 0x1p-20F);
  round.range_m -= length(point - leg.from);
  if (can_pass(wall, round.wall_m, kind.penetration_m)) {
    round.wall_m += wall.thickness_m;
    round.position = point + direction * (wall.thickness_m + surface_gap_m);
    round.range_m -= wall.thickness_m + surface_gap_m;
    return true;
  }
  if (!can_bounce || !std::isfinite(length(wall.normal))) return false;
  round.from = round.position = point - direction * surface_gap_m;
  if (round.bounces++ == 0) round.approach.first_stop = round.position;
  const Vec3f normal = normalised(wall.normal);
  round.velocity_mps -= normal * (2 * dot(round.velocity_mps, normal));
  if (kind.is_instant()) return true;
  round.velocity_mps = round.velocity_mps * kind.restitution;
  round.is_resting = length(round.velocity_mps) < resting_speed_mps;
  if (round.is_resting) round.velocity_mps = {};
  return true;
}

void TracedRounds::end_on(Round& round, const Leg& leg, float share, const Surroundings& around) {
  end(round, leg.point(share) - leg.direction() * surface_gap_m, leg.fraction(share), around);
}

void TracedRounds::end(Round& round, Vec3d centre, float fraction, const Surroundings& around) {
  const RoundKind& kind = kind_of(round);
  round.has_ended = true;
  if (kind.blast_radius_m == 0 || around.listener == nullptr) return;
  Area blast{
      hit_by(round), round.approach, kind.blast_radius_m, {}, {}, std::span(round.passed).first(round.victim_count)};
  blast.hit.strike = StrikeKind::blast;
  blast.hit.fraction = fraction;
  blast.hit.from = centre;
  if (kind.lifetime_s == 0) blast.absent = round.fired.key.entity;
  if (!blast.approach.first_stop) blast.approach.first_stop = centre;
  areas_.strike(blast, around.scene, *around.listener);
  around.listener->stopped(round.fired.key, round.fired.kind, centre);
}

void TracedRounds::note_hit(const Key& round) {
  const auto is_spent = [&](const Round& each) { return each.fired.key == round && kind_of(each).max_victims == 1; };
  if (std::erase_if(flying_, is_spent) > 0)
    std::erase_if(drawn_legs_, [&](const DrawnLeg& each) { return each.key == round; });
}

void TracedRounds::remove(const Key& round) {
  std::erase_if(flying_, [&](const Round& each) { return each.fired.key == round; });
}

void TracedRounds::draw(float fraction, Vector<DrawnRound>& drawn) const {
  for (const auto& [key, kind, leg, flown_share] : drawn_legs_) {
    if (fraction < leg.fraction_from || fraction >= leg.fraction(flown_share)) continue;
    const float share = (fraction - leg.fraction_from) / (1 - leg.fraction_from);
    drawn.push_back({key, kind, leg.point(share), leg.velocity_mps(share)});
  }
}

}  // namespace fairshot::detail
