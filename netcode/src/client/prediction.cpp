#include "client/prediction.hpp"

namespace fairshot::detail {

Prediction::Prediction(const MatchContext& context, EntityId id, const TypeInfo& type)
    : context_(context),
      id_(id),
      type_(type),
      states_(context.memory, type.state_bytes, 2 * context.timing.history),
      controls_(context),
      confirmed_(context.memory, type.state_bytes, 1),
      correction_(context.memory) {
  correction_.reserve(type);
}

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

void Prediction::move_to(Tick tick) {
  if (!started()) return;
  AnyState held;
  type_.copy(&held, states_.at_tick(tick_));
  tick_ = oldest_ = tick;
  type_.copy(states_.at_tick(tick_), &held);
}

// After a pause longer than the history, the entity waits out the excess and the server puts it right.
void Prediction::catch_up(Tick tick, const InputHistory& inputs) {
  const Tick first = std::max(tick_ + 1, tick - static_cast<Tick>(states_.size()) + 2);
  if (first > tick_ + 1) move_to(first - 1);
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
  fades ? correction_.start(type_, states_.at_tick(tick_), &shown, context_.timing.fade) : correction_.stop();
  return was_started;
}

bool Prediction::step(Step& live, const InputHistory& inputs) {
  const bool corrected = reconcile(live.tick - 1, inputs);
  if (!started()) return false;
  catch_up(live.tick - 1, inputs);
  run(live, inputs);
  correction_.advance();
  return corrected;
}

void Prediction::draw(void* state) const {
  assert(started());
  correction_.apply(type_, type_.copy(state, states_.at_tick(tick_)));
}

}  // namespace fairshot::detail
