#pragma once

#include "server/tick/live_world.hpp"
#include "server/tick/resimulated_set.hpp"
#include "server/tick/step_batch.hpp"
#include "server/tick/waker.hpp"
#include "server/tick/workers.hpp"

namespace fairshot::detail {

/// Runs the game's steps on the server, and decides when each is final.
///
/// A step is final once its input is settled and the step before it is final. Until then it is provisional: it moves
/// its entity, but all else that it does is dropped, because it will be run again.
class Stepper {
 public:
  /// A step that was first run on a guess, and whose input has now been settled.
  struct LateStep {
    const Entity* entity;
    Tick tick;
    Connection* controller;
  };

  struct Spawned {
    Entity* entity;
    const Entity* source;
  };

  Stepper(const MatchContext& context, EntityStore& store, const Connections& connections, LiveWorld& world,
          const Workers& workers);

  /// Runs each entity again from its first step that the newly settled inputs bear on, up to the present, and with it
  /// the shared bodies that it touches.
  void resimulate();
  /// Runs the live tick.
  void step();

  // What the last of those two gave out, oldest first.
  std::span<const FiredRound> rounds() const { return rounds_; }
  std::span<const KeyedEffect> effects() const { return effects_; }
  std::span<const LateStep> late_steps() const { return late_steps_; }
  std::span<const Spawned> spawned() const { return spawned_; }

  std::optional<Error> validate() const;

 private:
  struct Provisional {
    Entity* entity;
    /// Its first step that had no need of a guess, but followed one that did. It must be run again to be given out.
    Tick withheld_since = max_tick;
  };

  Connection* controller_of_step(const Entity& entity, Tick tick) const {
    return connections_.find(store_.journal().controller_at(entity, tick - 1));
  }
  /// Moves its final tick on, and returns the first step that must be run again, or `max_tick`.
  Tick plan(Provisional& provisional);
  void run_again(Tick tick);
  /// Steps `stepped_`, and gives the batches that did so.
  std::span<StepBatch* const> run_steps(Tick tick, Reason reason);
  void clear_output();
  /// Keeps what the steps of a tick did for the first time in their final form, and carries it out.
  void give_out(Tick tick, std::span<StepBatch* const> batches);
  void push(const StepActions::Push& push, Tick tick);
  void remove(Entity& entity, Tick tick);
  void spawn(const StepActions::Spawn& spawn, const void* state, Tick tick);

  const MatchContext& context_;
  EntityStore& store_;
  const Connections& connections_;
  LiveWorld& world_;
  const Workers& workers_;
  Waker waker_;
  std::pmr::deque<StepBatch> batch_storage_;
  Vector<StepBatch*> batches_;
  Vector<Provisional> provisional_;
  ResimulatedSet rerun_;
  Vector<Entity*> stepped_;  ///< In order of type and slot.
  Vector<FiredRound> rounds_;
  Vector<KeyedEffect> effects_;
  Vector<LateStep> late_steps_;
  Vector<Spawned> spawned_;
};

}  // namespace fairshot::detail
