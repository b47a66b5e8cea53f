#include "client/predicted_events.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {

void PredictedEvents::predict(const Hit& hit, const MatchContext& context, const TypeInfo& victim,
                              std::uint8_t teleports) {
  const RoundKind& kind = context.description.rounds[hit.kind];
  const bool may_follow_shield = kind.max_victims > 1 && hit.order > 0 &&
                                 std::ranges::any_of(context.description.types, &EntityType::shield_layers);
  const Tick wait =
      victim.type.shield_layers != 0 || may_follow_shield ? context.timing.ticks(longest_defence_wait_ms) : 0;
  hits_.push_back({.round = hit.round, .target = hit.target, .part_id = hit.part_id});
  open_hits_.push_back({hit.tick + hit_grace_ticks + wait,
                        kind.max_victims == 1 && kind.blast_radius_m == 0,
                        {hit.round, hit.target, true, hit.kind, teleports, hit.part_id, hit.tick, hit.fraction}});
  reporter_.expect(hit.round);
}

void PredictedEvents::predict(const KeyedEffect& effect) {
  effects_.push_back({.key = effect.key, .effect = effect.effect});
  open_effects_.push_back(effects_.back());
}

void PredictedEvents::cancel(const HitClaim& seen) {
  hits_.push_back({.verdict = Verdict::cancelled, .round = seen.round, .target = seen.target, .part_id = seen.part_id});
  reporter_.add(seen);
}

void PredictedEvents::confirm(HitEvent hit, bool may_be_own) {
  const auto open = std::find_if(open_hits_.begin(), open_hits_.end(), [&](const OpenHit& each) {
    return each.seen.round == hit.round && (each.is_only || each.seen.target == hit.target);
  });
  if (open != open_hits_.end()) {
    hit.was_predicted = open->seen.target == hit.target;
    if (!hit.was_predicted) cancel(open->seen);
    open_hits_.erase(open);
  }
  if (!hit.was_predicted && may_be_own) reporter_.add({hit.round, hit.target});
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
  std::erase_if(open_hits_, [&](const OpenHit& hit) {
    if (hit.due_tick <= tick) cancel(hit.seen);
    return hit.due_tick <= tick;
  });
  auto effect = open_effects_.begin();
  for (; effect != open_effects_.end() && effect->key.tick <= tick; ++effect)
    effects_.push_back({Verdict::cancelled, false, effect->key, effect->effect});
  open_effects_.erase(open_effects_.begin(), effect);
}

std::optional<Error> PredictedEvents::validate() const {
  FAIRSHOT_INVARIANT(std::ranges::is_sorted(open_effects_, {}, [](const EffectEvent& each) { return each.key.tick; }));
  for (const OpenHit& each : open_hits_) FAIRSHOT_INVARIANT(each.due_tick >= each.seen.round.tick);
  return std::nullopt;
}

}  // namespace fairshot::detail
