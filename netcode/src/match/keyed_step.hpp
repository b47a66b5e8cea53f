#pragma once

#include <bitset>

#include "match/context.hpp"
#include "wire/events.hpp"

namespace fairshot::detail {

/// False for a shot that no flight or sweep could make sense of.
inline bool is_sane(const Description& description, const Shot& shot) {
  constexpr double limit = 1e9;
  if (shot.kind >= description.rounds.size()) return false;
  const float earliest = description.rounds[shot.kind].is_instant() ? -1 : 0;
  return shot.fraction >= earliest && shot.fraction <= 1 && length(shot.origin) < limit &&
         length(shot.velocity_mps) < limit;
}

/// A step that keeps its rounds and effects, under the keys that the other side will give them too.
class KeyedStep : public QuietStep {
 public:
  KeyedStep(const MatchContext& context, Tick at, Reason why, Vector<FiredRound>& rounds, Vector<KeyedEffect>& effects)
      : QuietStep(context, at, why), description_(context.description), rounds_(rounds), effects_(effects) {}

  void fire(const StepItem& shooter, const Shot& shot) override {
    if (shooter.guessed || !is_sane(description_, shot)) return;
    if (const std::optional<Key> key = next_key(rounds_, shooter.id)) {
      rounds_.push_back({shot, *key});
      if (description_.rounds[shot.kind].homing_radps == 0) rounds_.back().target = {};
      // A fraction worked out in doubles can round up to 1.
      rounds_.back().fraction = std::min(shot.fraction, 1 - 0x1p-20F);
    }
  }
  void emit(const StepItem& source, const Effect& effect) override {
    if (source.guessed) return;
    if (const std::optional<Key> key = next_key(effects_, source.id)) effects_.push_back({*key, effect});
  }

 private:
  template <typename Keyed>
  std::optional<Key> next_key(const Vector<Keyed>& made, EntityId entity) {
    auto has_made = makers_[entity.slot % makers_.size()];
    if (!has_made) {
      has_made = true;
      return Key{entity, tick, 0};
    }
    for (auto last = made.rbegin(); last != made.rend() && last->key.tick == tick; ++last) {
      if (last->key.entity != entity) continue;
      if (last->key.index == 255) return std::nullopt;
      return Key{entity, tick, static_cast<std::uint8_t>(last->key.index + 1)};
    }
    return Key{entity, tick, 0};
  }

  const Description& description_;
  Vector<FiredRound>& rounds_;
  Vector<KeyedEffect>& effects_;
  std::bitset<max_clients> makers_;  ///< By slot. Spares each entity's first round a search through all the others.
};

}  // namespace fairshot::detail
