// Makes a plain `Game` playable without changing it, so that the game that ships knows nothing of bots or the harness.
//
//   class PlayableDuel final : public fairshot::PlayableOf<Duel> {
//    public:
//     PlayableDuel() : PlayableOf(std::make_unique<Duel>()) {}
//     void seat(World& world, const Player& player) override { game().add_player(world, player.client); }
//     // ... and vehicles, bots and make_bot.
//   };
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot {

/// Owns a game, and passes every callback of `Game` on to it.
template <typename GameType>
class PlayableOf : public Playable {
 public:
  explicit PlayableOf(std::unique_ptr<GameType> owned) : game_(std::move(owned)) {}

  GameType& game() { return *game_; }
  const GameType& game() const { return *game_; }

  const Description& description() const override { return game_->description(); }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override { game_->step(type, step, items); }
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override {
    game_->pose_hull(type, moment, state, parts);
  }
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override {
    game_->fly_rounds(kind, moment, rounds);
  }
  float cast_world(Vec3d from, Vec3d to) const override { return game_->cast_world(from, to); }
  Surface surface_at(Vec3d point, Vec3d direction) const override { return game_->surface_at(point, direction); }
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
  void select_visible(const World& world, ClientId viewer, std::span<const EntityView> entities,
                      std::span<bool> shown) override {
    game_->select_visible(world, viewer, entities, shown);
  }
  bool hides_entities() const override { return game_->hides_entities(); }
  void receive_message(World& world, const Message& message) override { game_->receive_message(world, message); }
  void while_paused(World& world, double paused_s) override { game_->while_paused(world, paused_s); }
  void message_refused(ChannelId channel, std::string_view why) const override { game_->message_refused(channel, why); }

 private:
  std::unique_ptr<GameType> game_;
};

}  // namespace fairshot
