#include "score/scoring/round_record.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

/// Below this, two sides differ by no more than rounding and their geometry's tolerance.
constexpr double same_place_m = 2e-4;

}  // namespace

Outlook Strike::lines_of_fire(const ScoringRules& rules, const Firing& round, const Scene& scene,
                              double at_fraction) const {
  const RoundKind& kind = rules.description.rounds[round.kind];
  const std::optional<Shot>& shot = round.server_shot ? round.server_shot : round.client_shot;
  const Vec3d start = from.value_or(shot ? shot->origin : point);
  if (!is_direct) return {rules, scene, at_fraction, start, round.key.entity, kind.layers};
  return {rules,
          scene,
          at_fraction,
          cover_line_start(start, point, velocity_mps),
          round.key.entity,
          kind.layers,
          kind.penetration_m};
}

RoundRecord& OpenRound::record_for(EntityId target) {
  if (!has_several_victims) return *this;
  const auto found = std::ranges::find(victims, target, &RoundRecord::only_target);
  return found != victims.end() ? *found : victims.emplace_back(RoundRecord{Firing(*this), target});
}

void OpenRound::tell_victims() {
  for (Firing& each : victims) each = static_cast<const Firing&>(*this);
}

double drift_m(const RoundRecord& round, const Strike& strike, int tick_hz, bool is_instant) {
  const Shot &client = *round.client_shot, &server = *round.server_shot;
  const auto position = [&](const Shot& shot) {
    const Vec3d velocity_mps(shot.velocity_mps);
    if (is_instant) return shot.origin + normalised(velocity_mps) * length(strike.point - client.origin);
    const double flown_ticks = strike.ticks() - (static_cast<double>(round.key.tick - 1) + shot.fraction);
    return shot.origin + velocity_mps * (flown_ticks / tick_hz);
  };
  return length(position(client) - position(server));
}

void ServerNotes::forget_before(Tick tick) {
  while (!guessed_.empty() && *guessed_.begin() < tick) guessed_.erase(guessed_.begin());
  while (!clamps_.empty() && std::get<Tick>(*clamps_.begin()) < tick) clamps_.erase(clamps_.begin());
}

bool ServerNotes::clamped(const Strike& strike, Clamp::Cause cause) const {
  return std::ranges::any_of(std::array{strike.tick - 1, strike.tick, strike.tick + 1}, [&](Tick tick) {
    return clamps_.contains({tick, strike.target, cause});
  });
}

Cause cause_of_disagreement(const RoundRecord& round, const ServerNotes& notes, const Settings& settings,
                            bool is_instant) {
  if (!round.client_shot) return Cause::server_only;
  if (!round.server_shot) {
    if (round.abandoned) return Cause::input_lost;
    if (notes.refused_as_late(round.key)) return Cause::late_round;
    if (notes.guessed(round.author.tick)) return Cause::input_lost;
    return round.shooter_ended ? Cause::shooter_dead : Cause::not_fired;
  }

  const bool seen_first = round.seen_first();
  const Strike& strike = round.first_strike();
  if (seen_first && (strike.target_ended || notes.clamped(strike, Clamp::Cause::dead))) return Cause::target_dead;
  if (seen_first && strike.shooter_ended && !settings.kill_trades) return Cause::shooter_dead;
  if (seen_first && notes.clamped(strike, Clamp::Cause::unseen)) return Cause::late_round;
  if (seen_first && notes.clamped(strike, Clamp::Cause::cover)) return Cause::victim_covered;
  if (seen_first && notes.clamped(strike, Clamp::Cause::defence) && strike.defended == true) {
    return Cause::victim_defended;
  }
  const bool judges_view = settings.policy == Policy::rewind || settings.policy == Policy::reconstruct;
  if (judges_view && (notes.guessed(strike.tick) || notes.guessed(strike.tick - 1))) return Cause::view_guessed;

  // What is left is the round or the pose: whichever was further off.
  const double muzzle_m = drift_m(round, strike, settings.tick_hz, is_instant);
  if (notes.clamped(strike, Clamp::Cause::distance) || notes.clamped(strike, Clamp::Cause::age)) {
    // A clamp moves the drawn pose towards the truth, so no further than that.
    const std::optional<double> moved_m = seen_first ? strike.ghost_m : round.registered->off_view_m;
    return moved_m && muzzle_m > std::max(*moved_m, same_place_m) ? Cause::muzzle_mismatch : Cause::clamped;
  }
  double view_m = 0;
  if (!seen_first) {
    view_m = round.registered->off_view_m.value_or(std::numeric_limits<double>::infinity());
  } else {
    // A miss reports no pose. Unless that was the true one, all we know is that something moved by the hit's depth.
    view_m = strike.is_direct ? touch_depth_m(round.seen->part, round.seen->touch) : round.seen->margin_m;
    if (!judges_view) view_m = std::max(view_m, strike.ghost_m.value_or(0));
  }
  if (std::max(muzzle_m, view_m) <= same_place_m) return Cause::graze;
  return muzzle_m >= view_m ? Cause::muzzle_mismatch : Cause::view_error;
}

}  // namespace fairshot::harness
