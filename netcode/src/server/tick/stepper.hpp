#pragma once

#include "match/keyed_step.hpp"
#include "server/connection/connections.hpp"

namespace fairshot::detail {

/// Runs the game's steps on the server, and decides when each is final.
///
/// A step is final once its input is settled and the step before it is final. Until then it is provisional: it moves
/// the entity, but its rounds and effects are dropped, because it will be run again.
class Stepper {
 public:
  /// A step that was first run on a guess, and whose input has now been settled.
  struct LateStep {
    const Entity* entity;
    Tick tick;
    Connection* controller;
  };

  Stepper(const MatchContext& context, EntityStore& store, const Connections& connections);

  /// Runs each entity again from its first step that the newly settled inputs bear on, up to the present.
  void resimulate();
  /// Runs the live tick.
  void step();

  // What the last of those two gave out, oldest first.
  std::span<const FiredRound> rounds() const { return rounds_; }
  std::span<const KeyedEffect> effects() const { return effects_; }
  std::span<const LateStep> late_steps() const { return late_steps_; }

  std::optional<Error> validate() const;

 private:
  struct Provisional {
    Entity* entity;
    /// Its first step that had no need of a guess, but followed one that did. It must be run again to be given out.
    Tick withheld_since = max_tick;
    Tick first_to_run = max_tick;  ///< In this resimulation.
  };

  Connection* controller_of_step(const Entity& entity, Tick tick) const {
    return connections_.find(store_.journal().controller_at(entity, tick - 1));
  }
  static StepItem item_for(const Connection* controller, const Entity& entity, Tick tick, void* state);
  void plan(Provisional& provisional);
  void run_again(Tick tick);
  void clear_output();
  void drop_provisional_output();

  const MatchContext& context_;
  EntityStore& store_;
  const Connections& connections_;
  Vector<Provisional> provisional_;
  Vector<StepItem> items_;
  Vector<FiredRound> rounds_;
  Vector<KeyedEffect> effects_;
  Vector<LateStep> late_steps_;
};

}  // namespace fairshot::detail
