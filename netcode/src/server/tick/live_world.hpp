#pragma once

#include "server/connection/connections.hpp"
#include "server/judge/compensated_scene.hpp"
#include "server/playback/playback_sender.hpp"
#include "server/tick/event_log.hpp"
#include "server/tick/time_scale.hpp"

namespace fairshot::detail {

/// What the game sees of the server. It checks the game's arguments, and hands each call to the part that does it.
class LiveWorld final : public World {
 public:
  LiveWorld(const MatchContext& context, Game& game, EntityStore& store, const Connections& connections,
            EventLog& events, TimeScale& time_scale, PlaybackSender& playbacks);
  virtual ~LiveWorld() = default;

  Moment moment() const override { return context_.moment(store_.tick(), Reason::live); }
  std::uint64_t seed() const override { return context_.seed; }
  std::span<const EntityView> entities() const override { return store_.live_views(); }
  std::span<const EntityView> entities_of(TypeId type) const override;
  std::span<const EntityView> entities_near(TypeId type, Vec3d centre, double radius_m) const override;
  std::optional<EntityView> find(EntityId id) const override;
  void* edit(EntityId id) override;
  void change(EntityId id, ChangeFunction function, Bytes argument) override;
  EntityId spawn(TypeId type, const void* state, ClientId owner) override;
  void remove(EntityId id) override;
  void set_owner(EntityId id, ClientId owner) override;
  void teleport(EntityId id) override;
  void set_viewpoint(ClientId client, const Viewpoint& viewpoint) override;
  const void* input(ClientId client) const override;
  void emit(EntityId source, const Effect& effect) override;
  bool send(ClientId client, ChannelId channel, Bytes message) override;
  bool broadcast(ChannelId channel, Bytes message) override;
  void set_time_scale(double scale) override { time_scale_.request(scale); }
  double time_scale() const override { return time_scale_.scale(); }
  bool send_playback(ClientId receiver, ChannelId channel, const PlaybackRequest& request) override {
    return playbacks_.request(receiver, channel, request);
  }
  std::span<const QueryHit> query(const Ray& ray, ClientId viewer, Tick tick, float fraction,
                                  EntityId ignored) override;

  /// Gives the game the messages that have arrived.
  void deliver_messages();
  /// For a step, which may be resimulated.
  void remove_at(Entity& entity, Tick tick);
  bool hides_entities() const { return game_.hides_entities(); }
  /// Whether the game lets a client know of an entity. For a removed one, whether it did at the removal.
  bool is_visible(const Connection& viewer, EntityId id) const;
  void select_visible(const Connection& viewer, std::span<const EntityView> entities, std::span<bool> shown) const {
    game_.select_visible(*this, viewer.id(), entities, shown);
  }

 private:
  bool send_to(std::span<Connection* const> clients, ChannelId channel, Bytes message);

  const MatchContext& context_;
  Game& game_;
  EntityStore& store_;
  const Connections& connections_;
  EventLog& events_;
  TimeScale& time_scale_;
  PlaybackSender& playbacks_;
  InputState no_input_;
  MessageCodec messages_;
  CompensatedScene queried_;
  Key last_effect_;
  mutable Vector<std::uint16_t> near_slots_;
  mutable Vector<EntityView> near_;
};

}  // namespace fairshot::detail
