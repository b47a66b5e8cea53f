#include "score/scoring/response_meter.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

/// A press or a touch that has had no answer for this long had no effect.
constexpr double longest_response_s = 10;
/// A shared body gives way when it gains this much speed, within this long of the end of the touch.
constexpr float least_push_mps = 0.1F;
constexpr double longest_push_s = 0.5;

}  // namespace

void ResponseMeter::add_drawn(const Scene& step, ClientId client) {
  for (const Change& change : step.changes()) {
    if (change.owner == client) shown_changes_.push_back({change, step.tick()});
  }
}

void ResponseMeter::add_true(const Scene& step, ClientId client) {
  for (const Change& change : step.changes()) {
    if (change.owner == client) true_changes_.push_back({change, step.tick()});
  }
}

/// A change that was not predicted is shown at a later tick than its own. The truth says which press it answers, so
/// that a slow answer is timed and not left out. A jump counts only at its own tick, since a late one may be a respawn.
void ResponseMeter::answer_changes(double now_s, Histogram& responses_ms) {
  if (shown_changes_.empty() && true_changes_.empty()) return;
  for (TimedChange& shown : shown_changes_) {
    if (shown.at_s) continue;
    shown.at_s = now_s;
    if (shown.change.kind != Change::Kind::jump) answer(shown.tick, {}, now_s, responses_ms);
  }
  for (TimedChange& real : true_changes_) real.at_s = real.at_s.value_or(now_s);
  const auto is_stale = [&](const TimedChange& each) { return now_s - *each.at_s > longest_response_s; };
  std::erase_if(true_changes_, [&](const TimedChange& real) {
    const bool is_jump = real.change.kind == Change::Kind::jump;
    const auto shown = std::ranges::find_if(
        shown_changes_, [&](const TimedChange& each) { return each.change == real.change && each.tick >= real.tick; });
    if (shown == shown_changes_.end()) return is_jump || is_stale(real);
    if (!is_jump || shown->tick == real.tick) answer(real.tick, {}, *shown->at_s, responses_ms);
    return true;
  });
  std::erase_if(shown_changes_, is_stale);
}

void ResponseMeter::answer_pushes(const Scene& step, double now_s, Histogram& responses_ms) {
  for (Stimulus& each : stimuli_) {
    if (each.answered || each.away == Vec3f{} || step.tick() > each.last + rules_.ticks_in(longest_push_s)) continue;
    const Mover* body = step.find_at_end(each.touched);
    if (body == nullptr || dot(body->velocity_to_mps, each.away) < each.away_mps + least_push_mps) continue;
    each.answered = true;
    responses_ms.add(1000 * (now_s - each.at_s));
  }
}

void ResponseMeter::add_frame(const FrameReport& report, const Scene& step, bool scored, Histogram& responses_ms) {
  if (last_tick_ && report.pressed && scored) stimuli_.push_back({report.now_s, *last_tick_ + 1, *last_tick_ + 1});
  if (last_tick_ != step.tick()) add_touches(report, step, scored);
  last_tick_ = step.tick();

  answer_changes(report.now_s, responses_ms);
  answer_pushes(step, report.now_s, responses_ms);
  for (const FiredRound& round : report.fired) answer(round.key.tick, {}, report.now_s, responses_ms);
  const auto is_own = [&](EntityId id) {
    const Mover* mover = step.find_at_end(id);
    return mover != nullptr && mover->owner == report.client;
  };
  for (const EffectEvent& event : report.effects) {
    if (event.verdict == Verdict::cancelled) continue;
    if (is_own(event.key.entity)) {
      answer(event.key.tick, event.effect.other, report.now_s, responses_ms);
    } else if (is_own(event.effect.other)) {
      answer(event.key.tick, event.key.entity, report.now_s, responses_ms);
    }
  }
  std::erase_if(stimuli_, [&](const Stimulus& each) {
    const bool is_touching = each.touched && each.last == step.tick();
    return !is_touching && (each.answered || report.now_s - each.at_s > longest_response_s);
  });
}

void ResponseMeter::abandon_from(Tick tick) {
  std::erase_if(stimuli_, [&](const Stimulus& each) { return each.first >= tick; });
  for (Stimulus& each : stimuli_) each.last = std::min(each.last, tick - 1);
  std::erase_if(shown_changes_, [&](const TimedChange& each) { return each.tick >= tick; });
  last_tick_ = tick - 1;
}

/// Two entities touch while they are no further apart than their half-widths.
void ResponseMeter::add_touches(const FrameReport& report, const Scene& step, bool scored) {
  const std::span<const Mover> movers = step.movers();
  const auto own = std::ranges::find_if(movers, [&](const Mover& mover) {
    return mover.owner == report.client && mover.hittable && !rules_.types[mover.type].is_spawned;
  });
  if (own == movers.end()) return;
  const double own_half_width_m = rules_.types[own->type].half_width_m;
  for (const Mover& other : movers) {
    const double reach_m = own_half_width_m + rules_.types[other.type].half_width_m;
    const Vec3d gap = other.to.position - own->to.position;
    if (dot(gap, gap) > reach_m * reach_m || other.owner == report.client || !other.alive) continue;
    const auto ongoing = std::ranges::find_if(
        stimuli_, [&](const Stimulus& each) { return each.touched == other.id && each.last == last_tick_; });
    if (ongoing != stimuli_.end()) {
      ongoing->last = step.tick();
    } else if (scored) {
      stimuli_.push_back({report.now_s, step.tick(), step.tick(), other.id});
      if (!rules_.types[other.type].is_shared) continue;
      const Vec3f away(normalised(other.from.position - own->from.position));
      if (dot(own->velocity_from_mps - other.velocity_from_mps, away) < least_push_mps) continue;
      stimuli_.back().away = away;
      stimuli_.back().away_mps = dot(other.velocity_from_mps, away);
    }
  }
}

void ResponseMeter::answer(Tick tick, EntityId other, double now_s, Histogram& responses_ms) {
  for (Stimulus& each : stimuli_) {
    if (each.answered || tick < each.first || tick > each.last || (each.touched && each.touched != other)) continue;
    each.answered = true;
    responses_ms.add(1000 * (now_s - each.at_s));
  }
}

}  // namespace fairshot::harness
