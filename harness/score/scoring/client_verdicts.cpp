// The part of `ClientScorer` that measures strikes against the truth, and turns each round into rows.
#include <algorithm>
#include <charconv>

#include "score/scoring/client_scorer.hpp"
#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

/// A number as text, for as long as this lives.
class Digits {
 public:
  std::string_view of(std::uint32_t number) {
    return {text_.data(), std::to_chars(text_.data(), text_.data() + text_.size(), number).ptr};
  }

 private:
  std::array<char, 10> text_{};
};

struct StrikeDigits {
  Digits target, part, outcome;

  ShotStrike of(const Strike& strike) {
    return {target.of(strike.target.value()), part.of(strike.part_id), outcome.of(strike.outcome)};
  }
};

template <typename AnyStrike>
bool was_protected(const std::optional<AnyStrike>& strike) {
  return strike && (strike->covered || strike->defended.value_or(false));
}

}  // namespace

/// True when none is left.
bool ClientScorer::measure_due_strikes(RoundRecord& round) const {
  const auto is_due = [&](const auto& strike) { return strike && !strike->measured && strike->tick <= final_tick_; };
  if (is_due(round.seen)) {
    measure(round, *round.seen);
    if (!round.registered) round.overkill_known_at = kills_.settled_at();
  }
  if (round.overkill_known_at && *round.overkill_known_at <= final_tick_) {
    round.overkill_known_at.reset();
    round.overkill = kills_.is_overkill(round, truth_);
  }
  if (is_due(round.registered)) {
    RegisteredStrike& hit = *round.registered;
    measure(round, hit);
    measure_firing(round, hit);
    if (const auto drawn = view_.drawn_pose(hit.target, hit.tick, hit.fraction)) {
      hit.off_view_m = length(drawn->to_world(hit.target_pose.to_local(hit.point)) - hit.point);
    }
  }
  return round.is_measured();
}

void ClientScorer::measure_firing(const RoundRecord& round, RegisteredStrike& hit) const {
  const Scene* at_impact = truth_.at(hit.tick);
  if (const Mover* met = at_impact != nullptr ? at_impact->find(hit.target) : nullptr)
    hit.true_teleports = met->teleports;
  if (!round.server_shot) return;
  const bool is_spawned = round.author.entity != round.key.entity;
  const auto [tick, fraction] = FiringTime(round.author.tick, is_spawned ? 1 : round.server_shot->fraction);
  const Scene* scene = truth_.at(tick);
  if (scene == nullptr) return;
  const Mover *shooter = scene->find(round.author.entity), *victim = scene->find(hit.target);
  if (shooter == nullptr || victim == nullptr) return;
  hit.shooter_has_hull = rules_.types[shooter->type].radius_m > 0;
  hit.fired_in_sight =
      Outlook{rules_, *scene, fraction, eye_of(*scene, *victim, fraction), victim->id}.reaches_eye(*shooter);
}

void ClientScorer::measure(const RoundRecord& round, Strike& strike) const {
  strike.measured = true;
  const Scene* scene = truth_.at(strike.tick);
  if (scene == nullptr) return;
  const Mover* victim = scene->find(strike.target);
  strike.shooter_ended = scene->has_ended(round.author.entity);
  strike.target_ended = victim == nullptr || scene->has_ended(strike.target) || !victim->continuous;
  if (victim == nullptr) return;

  const ScoringRules::Type& type = rules_.types[victim->type];
  strike.on_scenery = type.is_cover && victim->owner == no_client;
  HullMotion hull = scene->hull(*victim);
  const auto part = std::ranges::find(hull.parts_to, strike.part_id, &Part::id);
  if (part == hull.parts_to.end()) return;
  const Vec3d true_point = point_on_hull(hull, part - hull.parts_to.begin(), strike.point_in_part, strike.fraction);
  strike.ghost_m = length(true_point - strike.point);
  const Outlook lines = strike.lines_of_fire(rules_, round, *scene, strike.fraction);
  if (type.shield_layers != 0) {
    strike.on_shield = (part->layers & type.shield_layers) != 0;
    // A victim that this step killed may have dropped its shield for that very reason.
    if (!victim->alive) hull.parts_to = hull.parts_from;
    const Chord line{lines.from, true_point, strike.fraction, strike.fraction};
    strike.defended = !strike.on_shield && first_touch(line, hull, lines.layers, type.shield_layers);
  }
  strike.covered = !lines.reaches(true_point, victim->id);
}

bool ClientScorer::is_decided(const OpenRound& round) const {
  if (round.seen_flying || round.truth_flying) return false;
  if (final_tick_ < round.key.tick + rules_.lifetime_steps(round.kind) - 1) return false;
  const auto is_known = [this](const RoundRecord& each) {
    if (!each.is_measured() || each.victim.watched) return false;
    return !each.agreed_hit() || each.confirmed_s || frame_s_ - each.seen->shown_s > longest_confirmation_s;
  };
  return is_known(round) && std::ranges::all_of(round.victims, is_known);
}

/// Once the two sides differ about one victim, the round goes on or bursts differently. A later victim that has no
/// reason of its own takes that one's.
Cause ClientScorer::cause_of(const OpenRound& whole, const RoundRecord& round) const {
  const auto own_cause = [&](const RoundRecord& each) {
    return cause_of_disagreement(each, notes_, rules_.settings, rules_.description.rounds[each.kind].is_instant());
  };
  const Cause cause = own_cause(round);
  if (cause != Cause::graze && cause != Cause::view_error && cause != Cause::muzzle_mismatch) return cause;
  const auto place_on_path = [](const RoundRecord& each) {
    const Strike& strike = each.first_strike();
    return std::tuple(strike.ticks(), !strike.is_direct, length(strike.point - each.client_shot->origin));
  };
  const RoundRecord* parting = &round;
  for (const RoundRecord& other : whole.victims) {
    if (other.seen.has_value() == other.registered.has_value() || !other.first_strike().is_direct) continue;
    if (place_on_path(other) < place_on_path(*parting)) parting = &other;
  }
  return parting == &round ? cause : own_cause(*parting);
}

void ClientScorer::close(OpenRound& round) {
  if (!round.seen_path.empty()) {
    for (RoundObserver* observer : observers_) observer->round_flown(round.seen_path);
  }
  if (round.victims.empty()) return add_row(round, round);
  round.tell_victims();
  for (const RoundRecord& each : round.victims) add_row(round, each);
}

void ClientScorer::add_row(const OpenRound& whole, const RoundRecord& round) {
  const RoundKind& kind = rules_.description.rounds[round.kind];
  Digits shooter, true_target;
  StrikeDigits seen, registered;
  ShotRow row = blank_row_;
  row.shooter = shooter.of(round.key.entity.value());
  row.round = round.number();
  row.fire_tick = round.key.tick;
  row.weapon = kind.name;
  row.several_victims = whole.has_several_victims;
  row.is_further_victim = !whole.victims.empty() && &round != &whole.victims.front();
  row.client_fired = round.client_shot.has_value();
  row.server_fired = round.server_shot.has_value();
  if (round.true_target) row.truth.target = true_target.of(round.true_target.value());
  if (round.seen) {
    row.seen = seen.of(*round.seen);
    if (round.seen->outcome == unknown_outcome) row.seen.outcome = {};
  }
  row.overkill = round.overkill && !round.registered && !round.shooter_ended;
  if (round.registered) {
    row.registered = registered.of(*round.registered);
    const Strike& strike = round.agreed_hit() ? static_cast<const Strike&>(*round.seen) : *round.registered;
    row.ghost_m = strike.ghost_m;
    row.behind_cover = strike.covered;
    row.on_scenery = strike.on_scenery;
    if (round.registered->defended) {
      row.through_defence = !round.registered->on_shield && (*round.registered->defended || strike.defended == true);
    }
    const VictimView& victim = round.victim;
    if (round.registered->fired_in_sight && victim.saw_shooter) row.unseen_shooter = !*victim.saw_shooter;
    if (round.registered->shooter_has_hull && victim.knew_shooter == false) row.unseen_shooter = true;
    // After a respawn, the victim's screen no longer shows the place where it was hit.
    if (round.registered->true_teleports == victim.teleports_on_learning) row.felt_behind_cover = victim.felt_covered;
  }

  if (round.agreed_hit() && row.contested()) {
    const double waited_s = round.confirmed_s.value_or(frame_s_) - round.seen->shown_s;
    row.confirm_ms = 1000 * std::clamp(waited_s, 0.0, longest_confirmation_s);
    row.victim_covered = row.behind_cover == true || row.through_defence == true;
    row.cause = row.ghost_m ? row.victim_cause() : Cause::target_dead;
    if (round.seen->on_shield != round.registered->on_shield) row.cause = Cause::shield_mismatch;
  } else if (row.contested()) {
    row.victim_covered = was_protected(round.seen) || was_protected(round.registered);
    row.cause = cause_of(whole, round);
  }
  if (row.unseen_shooter == true) row.cause = Cause::unseen_shooter;
  if (round.repeated && row.contested()) row.cause = Cause::repeated;
  tally_.add(row);
  for (RoundObserver* observer : observers_) observer->round_scored(round, row);
}

}  // namespace fairshot::harness
