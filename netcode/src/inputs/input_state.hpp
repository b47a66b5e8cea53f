#pragma once

#include "inputs/input_codec.hpp"

namespace fairshot::detail {

/// A game's input struct for one tick, as a step is given it.
class InputState {
 public:
  explicit InputState(const MatchContext& context)
      : counters_(context.input_counters), state_(context.memory, context.description.input.initial_state.size(), 1) {
    copy(context.description.input.initial_state.data());
    guess();
  }

  const void* data() const { return state_[0]; }
  StepItem item(EntityId id, void* state) const { return {id, state, data(), guessed_, press_fraction_}; }

  void set(const InputCodec& codec, const WireInput& input, const WireInput& previous) {
    codec.release(input, previous, state_[0]);
    guessed_ = false;
    press_fraction_ =
        static_cast<float>(std::clamp(input.press_fraction, 0, press_fraction_steps - 1)) / press_fraction_steps;
  }
  /// The same controls held for another tick, with no press and no sum.
  void guess() {
    for (const InputCounter& counter : counters_) counter.write(state_[0], 0);
    guessed_ = true;
  }
  void copy(const void* other) { state_.copy(state_[0], other); }
  /// Takes the held controls of `newer`, and adds its presses and sums to those here.
  void accumulate(const void* newer) {
    AnyState older;
    state_.copy(&older, data());
    copy(newer);
    for (const InputCounter& counter : counters_) counter.write(state_[0], counter.read(&older) + counter.read(newer));
  }

 private:
  std::span<const InputCounter> counters_;
  StateArray state_;
  bool guessed_ = true;
  float press_fraction_ = 0;
};

}  // namespace fairshot::detail
