// One call of `Game::step`, kept so that it can be run again with something changed.
#pragma once

#include "fairshot/game.hpp"
#include "play/verify/state_bytes.hpp"

namespace fairshot::harness {

/// All that a step made of one entity.
struct Stepped {
  Tick tick = 0;
  TypeId type = 0;
  EntityId id;
  StateCopy state;
  std::vector<Shot> shots;
  std::vector<Effect> effects;
};

/// Runs the step for real, and also gives what came of each item.
std::vector<Stepped> watch_step(const Game& game, TypeId type, Step& step, std::span<const StepItem> items);

/// How `other` differs from `expected`, which is the same entity. See `state_difference`.
std::optional<FieldRemark> step_difference(const Description& description, const Stepped& expected,
                                           const Stepped& other, Audience narrowest = Audience::server);

struct StepCall {
  struct Item {
    StepItem given;  ///< Its pointers are not used.
    StateCopy state;
    StateCopy input;  ///< Empty for none.
  };

  StepCall(const Description& description, TypeId of_type, const Step& step, std::span<const StepItem> given);

  /// On copies. Its rounds and effects go nowhere.
  std::vector<Stepped> run(const Game& game) const;
  /// With no item but the subject.
  StepCall alone() const;

  TypeId type = 0;
  Moment moment;
  std::uint64_t seed = 0;
  std::vector<Item> items;
  std::size_t subject = 0;  ///< The place of the item that is being checked.

 private:
  StepCall() = default;
};

}  // namespace fairshot::harness
