// Steps one entity of a game with no server, and keeps what it fires.
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::testing {

class Stepper final : public Step {
 public:
  explicit Stepper(const Game& game, int hz = 60) : game_(game) { dt_s = 1.0F / hz; }

  template <typename State>
  void run(State& state, const void* input, int ticks = 1) {
    const StepItem item{{0, 1}, &state, input};
    for (int i = 0; i < ticks; ++i) {
      ++tick;
      game_.step(0, *this, {&item, 1});
    }
  }
  double now_s() const { return tick * double{dt_s}; }

  void fire(const StepItem& /*shooter*/, const Shot& shot) override { shots.push_back(shot); }
  void emit(const StepItem& /*source*/, const Effect& /*effect*/) override {}

  std::vector<Shot> shots;

 private:
  const Game& game_;
};

}  // namespace fairshot::testing
