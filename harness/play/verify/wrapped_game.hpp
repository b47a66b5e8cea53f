#pragma once

#include "fairshot/playable.hpp"

namespace fairshot::harness {

/// Passes on to another game every call that a match without a recording makes.
class WrappedGame : public Playable {
 public:
  explicit WrappedGame(std::unique_ptr<Playable> game) : game_(std::move(game)) {}

  const Description& description() const override { return game_->description(); }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override { game_->step(type, step, items); }
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override {
    game_->pose_hull(type, moment, state, parts);
  }
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override {
    game_->fly_rounds(kind, moment, rounds);
  }
  float cast_world(Vec3d from, Vec3d to) const override { return game_->cast_world(from, to); }
  void step_world(World& world) override { game_->step_world(world); }
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override {
    return game_->apply_hit(world, hit, judged_state);
  }
  void round_stopped(World& world, const Key& round, RoundKindId kind, Vec3d point) override {
    game_->round_stopped(world, round, kind, point);
  }
  bool visible(const World& world, ClientId viewer, const EntityView& entity) override {
    return game_->visible(world, viewer, entity);
  }
  bool hides_entities() const override { return game_->hides_entities(); }

  std::vector<std::string> vehicles() const override { return game_->vehicles(); }
  std::vector<std::string> bots() const override { return game_->bots(); }
  std::unique_ptr<Bot> make_bot(std::size_t bot, Options& options, Random random) const override {
    return game_->make_bot(bot, options, random);
  }
  void seat(World& world, const Player& player) override {
    is_server_ = true;
    game_->seat(world, player);
  }
  void unseat(World& world, ClientId client) override { game_->unseat(world, client); }
  PlayerRecord player_record(ClientId client) const override { return game_->player_record(client); }
  double fair_distance_m() const override { return game_->fair_distance_m(); }
  std::uint8_t outcome(const Hit& hit, TypeId type, const void* state) const override {
    return game_->outcome(hit, type, state);
  }

 protected:
  /// Whether the step is one that makes the truth, and not a client's or a reconstruction of one's view.
  bool makes_truth(const Step& step) const { return is_server_ && step.reason != Reason::extrapolate; }

  std::unique_ptr<Playable> game_;

 private:
  bool is_server_ = false;
};

}  // namespace fairshot::harness
