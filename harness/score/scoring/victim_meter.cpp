#include "score/scoring/victim_meter.hpp"

#include <algorithm>

#include "score/scoring/sight.hpp"

namespace fairshot::harness {
namespace {

/// The shooter must be drawn from this long before the shot, until this long after the victim learns of the hit.
constexpr double before_shot_s = 1, after_learning_s = 0.25;

/// Its first entity with a hull. A living one comes before a dead one, and what a step spawned comes last.
const Mover* viewer_in(const Scene& step, ClientId client, const ScoringRules& rules) {
  const Mover *dead = nullptr, *spawned = nullptr;
  for (const Mover& mover : step.movers()) {
    if (mover.owner != client || rules.types[mover.type].radius_m == 0) continue;
    if (rules.types[mover.type].is_spawned) {
      if (spawned == nullptr) spawned = &mover;
      continue;
    }
    if (mover.alive) return &mover;
    if (dead == nullptr) dead = &mover;
  }
  return dead != nullptr ? dead : spawned;
}

}  // namespace

void VictimMeter::look(const Scene& step, ClientId client, DrawnTick& drawn) {
  client_ = client;
  if (const Mover* viewer = viewer_in(step, client, rules_)) {
    drawn.viewer = viewer->id;
    eye_ = drawn.eye = step.eye_at_end(*viewer);
    const Outlook outlook{rules_, step, 1, drawn.eye, viewer->id};
    for (DrawnPose& seen : drawn.poses) {
      if (seen.own || rules_.types[seen.type].radius_m == 0) continue;
      seen.in_sight = outlook.reaches(step.eye_at_end(*step.find_at_end(seen.id)), seen.id);
      note_drawn(seen.id, step.tick(), seen.in_sight);
    }
  }
  look_for_shooters(step);
}

void VictimMeter::abandon_from(Tick tick) {
  for (Sighted& each : sighted_by_slot_.values()) {
    each = {each.id, std::min(each.drawn, tick - 1), std::min(each.in_sight, tick - 1)};
  }
}

void VictimMeter::note_drawn(EntityId id, Tick tick, bool in_sight) {
  Sighted& known = sighted_by_slot_[id.slot];
  if (known.id != id) known = {id};
  known.drawn = tick;
  if (in_sight) known.in_sight = tick;
}

VictimMeter::Sighted VictimMeter::sighted(EntityId id) const {
  const Sighted* known = sighted_by_slot_.find(id.slot);
  return known != nullptr && known->id == id ? *known : Sighted{};
}

void VictimMeter::recall_shooter(RoundRecord& round, Tick tick) const {
  const Sighted shooter = sighted(round.author.entity);
  if (shooter.in_sight >= tick) round.victim.saw_shooter = true;
  if (shooter.drawn >= tick ||
      interest_.hid_since(client_, round.author.entity, round.author.tick - rules_.ticks_in(before_shot_s))) {
    round.victim.knew_shooter = true;
  }
}

/// A shooter whose eye is hidden may still show another part. That takes many lines, so only these get them.
void VictimMeter::look_for_shooters(const Scene& step) {
  looked_for_.clear();
  for (const Watch& watch : watches_) {
    RoundRecord& round = *watch.round;
    if (round.victim.saw_shooter) continue;
    const EntityId id = round.author.entity;
    const Mover* shooter = step.find_at_end(id);
    if (shooter != nullptr && sighted(id).in_sight < step.tick() &&
        std::ranges::find(looked_for_, id) == looked_for_.end()) {
      looked_for_.push_back(id);
      const Mover* victim = step.find_at_end(round.registered->target);
      const std::optional<Vec3d> eye = victim != nullptr ? step.eye_at_end(*victim) : eye_;
      note_drawn(id, step.tick(),
                 eye && Outlook{rules_, step, 1, *eye, round.registered->target}.reaches_any_part(*shooter));
    }
    recall_shooter(round, step.tick());
  }
}

void VictimMeter::watch(RoundRecord& round) {
  if (closed_) return;
  round.victim.watched = true;
  recall_shooter(round, round.author.tick - rules_.ticks_in(before_shot_s));
  watches_.push_back({&round});
}

void VictimMeter::add_frame(const Scene& step, float fraction, double now_s, std::span<const HitEvent> hits) {
  for (const HitEvent& hit : hits) {
    if (hit.verdict != Verdict::confirmed) continue;
    const auto watch = std::ranges::find_if(watches_, [&](const Watch& each) {
      return each.round->key == hit.round && (!each.round->only_target || each.round->only_target == hit.target);
    });
    if (watch == watches_.end() || watch->learned_s) continue;
    watch->learned_s = now_s;
    learn(*watch->round, step, fraction);
  }
  std::erase_if(watches_, [&](const Watch& watch) {
    VictimView& victim = watch.round->victim;
    if (!watch.learned_s || (!victim.saw_shooter && now_s < *watch.learned_s + after_learning_s)) return false;
    victim.end_watch();
    return true;
  });
}

void VictimMeter::learn(RoundRecord& round, const Scene& step, float fraction) const {
  const RegisteredStrike& hit = *round.registered;
  const Mover* victim = step.find_at_end(hit.target);
  if (victim == nullptr || !round.server_shot) return;
  round.victim.felt_covered = !hit.lines_of_fire(rules_, round, step, fraction).reaches_any_part(*victim);
  round.victim.teleports_on_learning = victim->teleports;
}

void VictimMeter::give_up_through(Tick tick) {
  std::erase_if(watches_, [&](const Watch& watch) {
    if (watch.round->registered->tick > tick) return false;
    watch.round->victim.end_watch();
    return true;
  });
}

void VictimMeter::close() {
  closed_ = true;
  for (const Watch& watch : watches_) watch.round->victim.watched = false;
  watches_.clear();
}

}  // namespace fairshot::harness
