#include "client/prediction.hpp"

namespace fairshot::detail {

Prediction::Prediction(const MatchContext& context, EntityId id, const TypeInfo& type)
    : context_(context),
      id_(id),
      type_(type),
      states_(context.memory, type.state_bytes, 2 * context.timing.history),
      controls_(context),
      confirmed_(context.memory, type.state_bytes, 1),
      correction_(type.interpolator.offset_count(Interpolator::Scope::correction), context.memory) {}

void Prediction::confirm(Tick tick, std::uint8_t teleports, const std::byte* packed) {
  type_.exact.unpack(packed, type_.reset(confirmed_[0]));
  confirmed_tick_ = tick;
  confirmed_teleports_ = teleports;
}

void Prediction::run(Step& step, const InputHistory& inputs) {
  inputs.recall(step.tick, controls_);
  const StepItem item = controls_.item(id_, type_.copy(states_.at_tick(step.tick), states_.at_tick(tick_)));
  context_.game.step(type_.id, step, {&item, 1});
  tick_ = step.tick;
  oldest_ = std::max(oldest_, tick_ - static_cast<Tick>(states_.size()) + 1);
}

// After a pause longer than the history, the entity waits out the excess and the server puts it right.
void Prediction::catch_up(Tick tick, const InputHistory& inputs) {
  const Tick first = std::max(tick_ + 1, tick - static_cast<Tick>(states_.size()) + 2);
  if (first > tick_ + 1) {
    AnyState held;
    type_.copy(&held, states_.at_tick(tick_));
    tick_ = oldest_ = first - 1;
    type_.copy(states_.at_tick(tick_), &held);
  }
  for (QuietStep replay(context_, first, Reason::replay); replay.tick <= tick; ++replay.tick) run(replay, inputs);
}

bool Prediction::reconcile(Tick tick, const InputHistory& inputs) {
  if (!confirmed_tick_ || *confirmed_tick_ > tick) return false;
  const Tick confirmed_tick = *std::exchange(confirmed_tick_, std::nullopt);
  const bool jumped = !started() || confirmed_teleports_ != teleports_;
  const bool remembered = confirmed_tick >= oldest_ && confirmed_tick <= tick_;
  if (!jumped && remembered && type_.exact.equal(states_.at_tick(confirmed_tick), confirmed_[0])) return false;

  const bool was_started = started();
  const bool fades = !jumped && tick_ == tick && context_.timing.fade > 1;
  AnyState shown;
  if (fades) draw(&shown);
  tick_ = oldest_ = confirmed_tick;
  teleports_ = confirmed_teleports_;
  type_.copy(states_.at_tick(tick_), confirmed_[0]);
  inputs.recall(tick_, controls_);
  catch_up(tick, inputs);
  fade_ticks_left_ = fades ? context_.timing.fade : 0;
  if (fades)
    type_.interpolator.difference(Interpolator::Scope::correction, states_.at_tick(tick_), &shown, correction_.data());
  return was_started;
}

bool Prediction::step(Step& live, const InputHistory& inputs) {
  const bool corrected = reconcile(live.tick - 1, inputs);
  if (!started()) return false;
  catch_up(live.tick - 1, inputs);
  run(live, inputs);
  if (fade_ticks_left_ > 0) --fade_ticks_left_;
  return corrected;
}

void Prediction::draw(void* state) const {
  type_.copy(state, states_.at_tick(tick_));
  if (fade_ticks_left_ > 0) {
    type_.interpolator.nudge(Interpolator::Scope::correction, correction_.data(),
                             static_cast<float>(fade_ticks_left_) / static_cast<float>(context_.timing.fade), state);
  }
}

}  // namespace fairshot::detail
