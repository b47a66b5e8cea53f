// One call of `Game::step`, kept so that it can be run again with something changed.
#pragma once

#include "play/verify/step_reads.hpp"

namespace fairshot::harness {

/// All that a step made of one entity.
struct Stepped {
  Tick tick = 0;
  TypeId type = 0;
  EntityId id;
  StateCopy state;
  std::vector<Shot> shots;
  std::vector<Effect> effects;
  struct Spawn {
    TypeId type = 0;
    StateCopy state;  ///< Empty if a step may not spawn the type. The library is then not told.
  };
  std::vector<Spawn> spawns;
  std::vector<std::pair<EntityId, Vec3f>> pushes;
  bool removed = false, teleported = false;
  std::optional<TypeId> written_neighbour;  ///< It changed the state of an entity that it read.

  bool has_outputs() const {
    return !shots.empty() || !effects.empty() || !spawns.empty() || !pushes.empty() || removed || teleported;
  }
};

struct StepCall;

/// Runs the step for real, and also gives what came of each item. What each one read is added to `call`, if there is
/// one. The step reads copies, so that it cannot harm the match by writing to them.
std::vector<Stepped> watch_step(const Game& game, TypeId type, Step& step, std::span<const StepItem> items,
                                StepCall* call = nullptr);

/// How `other` differs from `expected`, which is the same entity. See `state_difference`.
std::optional<FieldRemark> step_difference(const Description& description, const Stepped& expected,
                                           const Stepped& other, Audience narrowest = Audience::server);

struct StepCall {
  struct Item {
    StepItem given;  ///< Its pointers are not used.
    StateCopy state;
    StateCopy input;  ///< Empty for none.
    StepReads reads;
  };

  StepCall(const Description& description, TypeId of_type, const Step& step, std::span<const StepItem> given);

  /// On copies. It reads what the real step read, and what it gives out goes nowhere.
  std::vector<Stepped> run(const Game& game) const;
  /// With no item but the subject.
  StepCall alone() const;

  TypeId type = 0;
  Moment moment;
  std::uint64_t seed = 0;
  std::vector<Item> items;
  std::size_t subject = 0;        ///< The place of the item that is being checked.
  bool spoils_old_reads = false;  ///< Each query overwrites the answer to the one before, as the library's may.

 private:
  StepCall() = default;
};

}  // namespace fairshot::harness
