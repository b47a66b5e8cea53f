// A C game's callbacks as a `Game`.
#pragma once

#include <bitset>
#include <vector>

#include "c/arguments.hpp"

namespace fairshot::detail::c {

class CallbackGame;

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
  fairshot::World& cpp() const { return *live; }

  fairshot::detail::c::Handle& server;
  const fairshot::detail::c::CallbackGame& game;
  /// Null for a server that C did not make, whose seats only it knows.
  const std::bitset<fairshot::max_clients>* open_seats = nullptr;
  fairshot::World* live = nullptr;
};

namespace fairshot::detail::c {

inline ClientId given_seat(const fairshot_world* world, fairshot_client_id client) {
  require(client < max_clients && (world->open_seats == nullptr || (*world->open_seats)[client]),
          "the client has no seat", FAIRSHOT_NOT_FOUND);
  return client;
}

/// One for each server, client, playback and playable.
class CallbackGame final : public Game {
 public:
  CallbackGame(std::shared_ptr<const GameDefinition> definition, Handle& owner);

  /// Makes this a server's game, whose callbacks get `world`.
  void serve(fairshot_world& world) { world_ = &world; }

  const Description& description() const override { return definition_->description; }
  void step(TypeId type, Step& step, std::span<const StepItem> items) const override;
  void pose_hull(TypeId type, const Moment& moment, const void* state, std::span<Part> parts) const override;
  void fly_rounds(RoundKindId kind, const Moment& moment, const RoundBatch& rounds) const override;
  float cast_world(Vec3d from, Vec3d to) const override;
  void step_world(World& world) override;
  std::uint8_t apply_hit(World& world, const Hit& hit, const void* judged_state) override;
  void round_stopped(World& world, const Key& round, RoundKindId kind, Vec3d point) override;
  void select_visible(const World& world, ClientId viewer, std::span<const EntityView> entities,
                      std::span<bool> shown) override;
  bool hides_entities() const override { return game_.visible != nullptr || game_.select_visible != nullptr; }
  Surface surface_at(Vec3d point, Vec3d direction) const override;
  void receive_message(World& world, const Message& message) override;
  void while_paused(World& world, double paused_s) override;
  void message_refused(ChannelId channel, std::string_view why) const override;

  /// `send` returns whether it queued a message. If it did not, the C function fails with the cause.
  template <typename Send>
  void require_sent(Send send) const {
    refusal_.clear();
    if (send()) return;
    if (!refusal_.empty()) refuse(refusal_);
    refuse("the channel's queue is full", FAIRSHOT_FULL);
  }

  const std::shared_ptr<const GameDefinition>& definition() const { return definition_; }
  /// The handle for a callback that is given `world`. The owner's phase says whether C may change it.
  fairshot_world* handle_of(const World& world) const {
    world_->live = const_cast<World*>(&world);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    return world_;
  }

 private:
  std::shared_ptr<const GameDefinition> definition_;
  fairshot_game_def game_;
  const fairshot_type_def* types_;
  Handle& owner_;
  fairshot_world* world_ = nullptr;
  mutable std::string refusal_;
};

}  // namespace fairshot::detail::c

struct fairshot_step {
  const fairshot::detail::c::Handle& owner() const { return player; }

  const fairshot::detail::c::Handle& player;
  const fairshot::detail::c::CallbackGame& game;
  fairshot::TypeId type;
  fairshot::Step& step;
  std::span<const fairshot::StepItem> items;
};
