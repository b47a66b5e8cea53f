#pragma once

#include "server/tick/neighbourhood.hpp"

namespace fairshot::detail {

/// The steps of some entities in one tick, with all that they give out. Batches can run at the same time.
class StepBatch {
 public:
  StepBatch(const MatchContext& context, const EntityStore& store, const Connections& connections);

  /// The entities are in order of type and slot, and their states of `tick` are those of the tick before. One that is
  /// held is stepped on a copy.
  void run(Tick tick, Reason reason, std::span<Entity* const> entities);

  // What the last `run` gave out.
  std::span<const FiredRound> rounds() const { return rounds_; }
  std::span<const KeyedEffect> effects() const { return effects_; }
  const StepActions& actions() const { return interactions_.actions; }
  /// Calls `visit` with each held entity and its stepped copy.
  template <typename Visit>
  void for_each_trial(Visit visit) const {
    for (const Trial& trial : trials_) visit(*trial.entity, &trial_words_[trial.first_word]);
  }

 private:
  struct Trial {
    Entity* entity;
    std::size_t first_word;
  };

  void copy_held(Tick tick, std::span<Entity* const> entities);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  Neighbourhood neighbourhood_;
  Interactions interactions_;
  Vector<StepItem> items_;
  Vector<FiredRound> rounds_;
  Vector<KeyedEffect> effects_;
  Vector<Trial> trials_;
  Vector<std::uint64_t> trial_words_;
};

}  // namespace fairshot::detail
