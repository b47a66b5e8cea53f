#pragma once

#include "play/match/forwarding_game.hpp"
#include "play/verify/step_call.hpp"

namespace fairshot::harness {

/// A game whose steps are watched.
class WrappedGame : public ForwardingGame {
 public:
  using ForwardingGame::ForwardingGame;

  void seat(World& world, const Player& player) override {
    is_server_ = true;
    game().seat(world, player);
  }

 protected:
  /// Whether the step is one that makes the truth, and not a client's or a reconstruction of one's view.
  bool makes_truth(const Step& step) const { return is_server_ && step.reason != Reason::extrapolate; }
  /// Runs a step that is not checked. A mistake in it must still not reach the library.
  void pass_on_step(TypeId type, Step& step, std::span<const StepItem> items) const {
    if (step.reason == Reason::extrapolate) return game().step(type, step, items);
    watch_step(game(), type, step, items);
  }

 private:
  bool is_server_ = false;
};

}  // namespace fairshot::harness
