#pragma once

#include "server/tick/neighbourhood.hpp"

namespace fairshot::detail {

/// The steps of some entities in one tick, with all that they give out. Batches can run at the same time.
class StepBatch {
 public:
  StepBatch(const MatchContext& context, const EntityStore& store, const Connections& connections);

  /// The entities are in order of type and slot. One that is held is stepped on a copy. A live step becomes final at
  /// once if its input is settled, and the step before it is final.
  void run(Tick tick, Reason reason, std::span<Entity* const> entities);

  // What the last `run` gave out.
  std::span<const FiredRound> rounds() const { return rounds_; }
  std::span<const KeyedEffect> effects() const { return effects_; }
  const StepActions& actions() const { return interactions_.actions; }
  /// Those whose live step is their first provisional one.
  std::span<Entity* const> newly_provisional() const { return newly_provisional_; }
  /// Those that are outside their boxes in the `PathIndex`.
  std::span<Entity* const> strayed() const { return strayed_; }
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

  void run_type(InteractingStep& step, std::span<Entity* const> entities);
  StepItem item_for(Entity& entity, const Moment& moment);

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  Neighbourhood neighbourhood_;
  Interactions interactions_;
  Vector<StepItem> items_;
  Vector<FiredRound> rounds_;
  Vector<KeyedEffect> effects_;
  Vector<Entity*> newly_provisional_, strayed_;
  Vector<Trial> trials_;
  Vector<std::uint64_t> trial_words_;
};

}  // namespace fairshot::detail
