// A C game's callbacks as a `Game`.
#pragma once

#include <vector>

#include "c/arguments.hpp"

namespace fairshot::detail::c {

/// Shared by the game's handle and all that play it, on any thread.
struct GameDefinition {
  Description description;
  std::uint64_t fingerprint = 0;
  // Only the callbacks and `user` of these are valid.
  fairshot_game_def game{};
  std::vector<fairshot_type_def> types;
  std::vector<fairshot_round_def> rounds;
};

}  // namespace fairshot::detail::c

struct fairshot_game {
  std::shared_ptr<const fairshot::detail::c::GameDefinition> definition;
};

struct fairshot_world {
  fairshot::detail::c::Handle& owner() const { return server; }

  fairshot::detail::c::Handle& server;
  const fairshot::Description& description;
  fairshot::World* live = nullptr;
};

namespace fairshot::detail::c {

/// One for each server and client. `world` is the server's, and a client has none.
class CallbackGame final : public Game {
 public:
  CallbackGame(const fairshot_game* game, Handle& owner, fairshot_world* world = nullptr);

  const Description& description() const override { return definition_->description; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;
  void round_stopped(World& world, const Key& round, RoundKindId kind, Vec3d point) override;
  bool visible(const World& world, ClientId viewer, const EntityView& entity) override;
  bool hides_entities() const override { return game_.visible != nullptr; }

  std::uint64_t fingerprint() const { return definition_->fingerprint; }

 private:
  std::shared_ptr<const GameDefinition> definition_;
  fairshot_game_def game_;
  const fairshot_type_def* types_;
  Handle& owner_;
  fairshot_world* world_;
};

}  // namespace fairshot::detail::c
