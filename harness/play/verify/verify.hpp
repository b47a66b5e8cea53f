// Checks games for integration mistakes, by playing them with every call watched.
#pragma once

#include <utility>

#include "describe/scenario/scenario.hpp"
#include "fairshot/harness.hpp"

namespace fairshot::harness {

/// The match that checks a game when no scenario is named. Throws `InputError`.
std::vector<Case> trial_cases(const GameMaker& game, ScenarioOptions options);

/// Plays every seed of every case. Gives one result for each game, in the order in which they come up.
std::vector<Verification> verify_cases(std::span<const Case> cases);

/// The call into a game that `verify_cases` is making on this thread, for the report of an exception or a crash.
struct GameCall {
  const char* function = nullptr;  ///< Null between calls.
  std::string type;
  Tick tick = 0;
};
GameCall& current_game_call();
inline constexpr const char* step_without_input = "step, with a null StepItem::input";

/// The note stays if `call` throws.
template <typename Call>
void noting_call(const char* function, const std::string& type, Tick tick, Call call) {
  GameCall& current = current_game_call();
  GameCall outer = std::exchange(current, {function, type, tick});
  call();
  current = std::move(outer);
}

}  // namespace fairshot::harness
