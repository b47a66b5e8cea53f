#include "score/scoring/response_meter.hpp"

#include <algorithm>

namespace fairshot::harness {
namespace {

/// A press or a touch that has had no answer for this long had no effect.
constexpr double longest_response_s = 10;

}  // namespace

void ResponseMeter::add_frame(const FrameReport& report, const Scene& step, bool scored, Histogram& responses_ms) {
  if (last_tick_ && report.pressed && scored) stimuli_.push_back({report.now_s, *last_tick_ + 1, *last_tick_ + 1});
  if (last_tick_ != step.tick()) add_touches(report, step, scored);
  last_tick_ = step.tick();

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
  last_tick_ = tick - 1;
}

/// Two entities touch while they are no further apart than their half-widths.
void ResponseMeter::add_touches(const FrameReport& report, const Scene& step, bool scored) {
  const std::span<const Mover> movers = step.movers();
  const auto own =
      std::ranges::find_if(movers, [&](const Mover& mover) { return mover.owner == report.client && mover.hittable; });
  if (own == movers.end()) return;
  for (const Mover& other : movers) {
    const double reach_m = rules_.types[own->type].half_width_m + rules_.types[other.type].half_width_m;
    const Vec3d gap = other.to.position - own->to.position;
    if (dot(gap, gap) > reach_m * reach_m || other.owner == report.client || !other.alive) continue;
    const auto ongoing = std::ranges::find_if(
        stimuli_, [&](const Stimulus& each) { return each.touched == other.id && each.last == last_tick_; });
    if (ongoing != stimuli_.end()) {
      ongoing->last = step.tick();
    } else if (scored) {
      stimuli_.push_back({report.now_s, step.tick(), step.tick(), other.id});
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
