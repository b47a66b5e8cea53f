#include "client/prediction.hpp"

namespace fairshot::detail {

Prediction::Prediction(const MatchContext& context)
    : context_(context), states_(context.memory), kept_(context.memory), fade_(context.memory) {}

void Prediction::reset(EntityId id, const TypeInfo& type) {
  id_ = id;
  type_ = &type;
  is_shared_ = false;
  states_.reset(type.state_bytes, 2 * static_cast<std::size_t>(context_.timing.history));
  tick_ = -1;
  removed_at_ = max_tick;
  unconfirmed_spawn_ = confirmed_tick_ = replayed_to_ = std::nullopt;
  kept_.reset(type.state_bytes, kept_count);
  fade_.reserve(type);
  fade_.stop();
}

void Prediction::confirm(Tick tick, std::uint8_t teleports, bool is_shared, const std::byte* packed) {
  type_->exact.unpack(packed, type_->reset(kept_[confirmed]));
  confirmed_tick_ = tick;
  confirmed_teleports_ = teleports;
  is_shared_ = is_shared;
  unconfirmed_spawn_.reset();
}

void Prediction::start(Tick tick, const void* state) {
  type_->copy(states_.record(tick, 0), state);
  unconfirmed_spawn_ = tick_ = oldest_ = tick;
}

void Prediction::start_replay() {
  if (!started() || replayed_to_) return;
  replayed_to_ = tick_;
  was_corrected_ = false;
  teleports_before_replay_ = draw(kept_[shown]).teleports;
  type_->copy(kept_[before_replay], newest_state());
}

bool Prediction::reconcile(Tick tick, CorrectionLog& log) {
  if (!confirmed_tick_ || *confirmed_tick_ > tick) return false;
  const Tick confirmed_tick = *std::exchange(confirmed_tick_, std::nullopt);
  const Posed server{kept_[confirmed], confirmed_teleports_};
  const Posed predicted = confirmed_tick >= oldest_ ? at(confirmed_tick) : Posed{};
  const bool lives_on = confirmed_tick >= removed_at_;
  if (predicted.state != nullptr && !lives_on && type_->is_same(predicted, server)) {
    oldest_ = confirmed_tick;
    return false;
  }
  const bool was_started = started();
  if (was_started) log.add(id_, *type_, confirmed_tick, lives_on ? Posed{} : predicted, server);
  start_replay();
  was_corrected_ = true;
  has_stepped_ = false;
  type_->copy(states_.record(confirmed_tick, server.teleports), server.state);
  tick_ = oldest_ = confirmed_tick;
  removed_at_ = max_tick;
  return was_started;
}

void Prediction::roll_back(Tick tick) {
  tick = std::max(tick, oldest_);
  if (tick >= tick_) return;
  start_replay();
  has_stepped_ = false;
  tick_ = tick;
  removed_at_ = max_tick;
}

void Prediction::finish_replay() {
  const std::optional<Tick> replayed_to = std::exchange(replayed_to_, std::nullopt);
  if (!replayed_to) return;
  const Posed before{kept_[before_replay], teleports_before_replay_}, now = at(tick_);
  if (!was_corrected_ && type_->is_same(before, now)) return;
  const bool fades = replayed_to == tick_ && type_->is_continuous(before, now) && context_.timing.fade > 1;
  fades ? fade_.start(*type_, now.state, kept_[shown], context_.timing.fade) : fade_.stop();
}

void Prediction::move_to(Tick tick) {
  if (!started() || is_removed()) return;
  AnyState held;
  const std::uint8_t teleports = at(tick_).teleports;
  type_->copy(&held, newest_state());
  states_.clear();
  type_->copy(states_.record(tick, teleports), &held);
  tick_ = oldest_ = tick;
  if (unconfirmed_spawn_) unconfirmed_spawn_ = std::min(*unconfirmed_spawn_, tick);
}

void* Prediction::begin_step() {
  assert(started() && !is_removed());
  has_stepped_ = true;
  const Posed before = states_.at(tick_++);
  oldest_ = std::max(oldest_, tick_ - 2 * Tick{context_.timing.history} + 1);
  return type_->copy(states_.record(tick_, before.teleports), before.state);
}

void Prediction::teleport() {
  states_.record(tick_, static_cast<std::uint8_t>(states_.at(tick_ - 1).teleports + 1));
  // What was fading belongs to the place that it has left. A replay decides that when it finishes.
  if (!replayed_to_) fade_.stop();
}

Posed Prediction::draw(void* state) const {
  assert(started());
  const Posed newest = states_.at(tick_);
  fade_.apply(*type_, type_->copy(state, newest.state));
  return {state, newest.teleports};
}

}  // namespace fairshot::detail
