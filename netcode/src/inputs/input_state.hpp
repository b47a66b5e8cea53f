#pragma once

#include "inputs/input_codec.hpp"

namespace fairshot::detail {

/// A game's input struct for one tick, as a step is given it.
class InputState {
 public:
  explicit InputState(const MatchContext& context)
      : input_(context.description.input), state_(context.memory, input_.initial_state.size(), 1) {
    state_.copy(state_[0], input_.initial_state.data());
  }

  const void* data() const { return state_[0]; }
  StepItem item(EntityId id, void* state) const { return {id, state, data(), guessed_, press_fraction_}; }

  void set(const InputCodec& codec, const WireInput& input, const WireInput& previous) {
    codec.release(input, previous, state_[0]);
    guessed_ = false;
    press_fraction_ =
        static_cast<float>(std::clamp(input.press_fraction, 0, press_fraction_steps - 1)) / press_fraction_steps;
  }
  /// The same controls held for another tick, with no press.
  void guess() {
    for_each_action([&](std::uint32_t at) { store<std::uint8_t>(state_[0], at, 0); });
    guessed_ = true;
  }
  /// Takes the held controls of `newer`, and adds its presses to those here.
  void accumulate(const void* newer) {
    AnyState older;
    state_.copy(&older, data());
    state_.copy(state_[0], newer);
    add_presses(&older);
  }
  void add_presses(const void* other) {
    for_each_action([&](std::uint32_t at) {
      const int presses = load<std::uint8_t>(data(), at) + load<std::uint8_t>(other, at);
      store(state_[0], at, static_cast<std::uint8_t>(std::min(presses, 255)));
    });
  }
  bool has_press() const {
    bool pressed = false;
    for_each_action([&](std::uint32_t at) { pressed |= load<std::uint8_t>(data(), at) != 0; });
    return pressed;
  }

 private:
  template <typename Visit>
  void for_each_action(Visit visit) const {
    for (const Field& each : input_.fields) {
      if (each.role == Role::action) visit(each.offset);
    }
  }

  const Record& input_;
  StateArray state_;
  bool guessed_ = true;
  float press_fraction_ = 0;
};

}  // namespace fairshot::detail
