#pragma once

#include "fairshot/playable_of.hpp"
#include "play/verify/step_call.hpp"

namespace fairshot::harness {

/// Passes on to another game every call that a match without a recording makes.
class WrappedGame : public PlayableOf<Playable> {
 public:
  using PlayableOf::PlayableOf;

  std::vector<std::string> vehicles() const override { return game().vehicles(); }
  std::vector<std::string> bots() const override { return game().bots(); }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override {
    return game().make_bot(bot, options, random);
  }
  void seat(World& world, const Player& player) override {
    is_server_ = true;
    game().seat(world, player);
  }
  void unseat(World& world, ClientId client) override { game().unseat(world, client); }
  PlayerRecord player_record(ClientId client) const override { return game().player_record(client); }
  double fair_distance_m() const override { return game().fair_distance_m(); }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    return game().outcome(hit, type, state);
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
