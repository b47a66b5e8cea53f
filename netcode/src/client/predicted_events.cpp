#include "client/predicted_events.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// The server may find the same hit a step or two after the client did.
constexpr Tick hit_grace_ticks = 3;

template <typename Shown>
Shown cancelled(Shown event) {
  event.verdict = Verdict::cancelled;
  return event;
}

}  // namespace

void PredictedEvents::predict(const Hit& hit) {
  hits_.push_back({.round = hit.round, .target = hit.target, .part_id = hit.part_id});
  open_hits_.push_back({hit.tick, hits_.back()});
}

void PredictedEvents::predict(const KeyedEffect& effect) {
  effects_.push_back({.key = effect.key, .effect = effect.effect});
  open_effects_.push_back(effects_.back());
}

void PredictedEvents::confirm(HitEvent hit) {
  const auto open = std::find_if(open_hits_.begin(), open_hits_.end(),
                                 [&](const OpenHit& each) { return each.event.round == hit.round; });
  if (open != open_hits_.end()) {
    hit.was_predicted = open->event.target == hit.target;
    if (!hit.was_predicted) hits_.push_back(cancelled(open->event));
    open_hits_.erase(open);
  }
  hits_.push_back(hit);
}

void PredictedEvents::confirm(const KeyedEffect& effect) {
  const auto open = std::find_if(open_effects_.begin(), open_effects_.end(), [&](const EffectEvent& each) {
    return each.key == effect.key && each.effect.code == effect.effect.code;
  });
  effects_.push_back({Verdict::confirmed, open != open_effects_.end(), effect.key, effect.effect});
  if (open != open_effects_.end()) open_effects_.erase(open);
}

void PredictedEvents::cancel_through(Tick tick) {
  auto hit = open_hits_.begin();
  for (; hit != open_hits_.end() && hit->tick + hit_grace_ticks <= tick; ++hit) hits_.push_back(cancelled(hit->event));
  open_hits_.erase(open_hits_.begin(), hit);
  auto effect = open_effects_.begin();
  for (; effect != open_effects_.end() && effect->key.tick <= tick; ++effect) effects_.push_back(cancelled(*effect));
  open_effects_.erase(open_effects_.begin(), effect);
}

std::optional<Error> PredictedEvents::validate() const {
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(open_effects_, {}, [](const EffectEvent& each) { return each.key.tick; }));
  // An instant round can strike in the step before the one in which another round has just struck.
  for (std::size_t i = 1; i < open_hits_.size(); ++i)
    FAIRSHOT_INVARIANT(open_hits_[i].tick >= open_hits_[i - 1].tick - 1);
  return std::nullopt;
}

}  // namespace fairshot::detail
