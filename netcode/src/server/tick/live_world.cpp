#include "server/tick/live_world.hpp"

namespace fairshot::detail {

LiveWorld::LiveWorld(const MatchContext& context, Game& game, EntityStore& store, const Connections& connections,
                     EventLog& events, TimeScale& time_scale, PlaybackSender& playbacks)
    : context_(context),
      game_(game),
      store_(store),
      connections_(connections),
      events_(events),
      time_scale_(time_scale),
      playbacks_(playbacks),
      no_input_(context),
      messages_(game, Senders::server, context.memory),
      queried_(context, store) {}

std::span<const EntityView> LiveWorld::entities_of(TypeId type) const {
  lists_[type].clear();
  std::ranges::copy_if(entities(), std::back_inserter(lists_[type]),
                       [&](const EntityView& each) { return each.type == type; });
  return lists_[type];
}

std::span<const EntityView> LiveWorld::entities_near(TypeId type, Vec3d centre, double radius_m) const {
  lists_.back().clear();
  std::ranges::copy_if(entities(), std::back_inserter(lists_.back()), [&](const EntityView& each) {
    return each.type == type && length(context_.types[type].roles.position(each.state) - centre) <= radius_m;
  });
  return lists_.back();
}

std::optional<EntityView> LiveWorld::find(EntityId id) const {
  const Entity* entity = store_.find_live(id);
  return entity != nullptr ? std::optional(store_.view(*entity, store_.tick())) : std::nullopt;
}

void* LiveWorld::edit(EntityId id) {
  Entity* entity = store_.find_live(id);
  return entity != nullptr ? store_.edit(*entity) : nullptr;
}

void LiveWorld::change(EntityId id, ChangeFunction function, Bytes argument) {
  assert(function != nullptr);
  if (Entity* entity = store_.find_live(id)) store_.change(*entity, function, argument);
}

EntityId LiveWorld::spawn(TypeId type, const void* state, ClientId owner) {
  const Entity* entity =
      type < context_.types.size() ? store_.spawn(context_.types[type], state, owner, store_.tick()) : nullptr;
  return entity != nullptr ? entity->id : EntityId{};
}

void LiveWorld::remove(EntityId id) {
  if (Entity* entity = store_.find_live(id)) remove_at(*entity, store_.tick());
}

void LiveWorld::remove_at(Entity& entity, Tick tick) {
  // Events can name an entity after it has gone, when the game could no longer say who sees it.
  if (entity.is_live() && hides_entities()) {
    for (Connection* each : connections_.all()) {
      if (is_visible(*each, entity.id)) each->replication().mark_seen_at_removal(entity.id);
    }
  }
  store_.remove(entity, tick);
}

void LiveWorld::set_owner(EntityId id, ClientId owner) {
  if (Entity* entity = store_.find_live(id)) store_.set_controller(*entity, owner);
}

void LiveWorld::teleport(EntityId id) {
  if (Entity* entity = store_.find_live(id)) store_.teleport(*entity);
}

void LiveWorld::set_viewpoint(ClientId client, const Viewpoint& viewpoint) {
  if (Connection* connection = connections_.find(client)) connection->set_viewpoint(viewpoint);
}

const void* LiveWorld::input(ClientId client) const {
  const Connection* connection = connections_.find(client);
  return connection != nullptr ? connection->inputs().world_input() : no_input_.data();
}

void LiveWorld::emit(EntityId source, const Effect& effect) {
  // Counted down from 255, clear of the effects that steps count up from 0.
  const int index = last_effect_.tick == store_.tick() ? last_effect_.index - 1 : 255;
  last_effect_ = {source, store_.tick(), static_cast<std::uint8_t>(index)};
  events_.push_back({KeyedEffect{last_effect_, effect}});
}

bool LiveWorld::send(ClientId client, ChannelId channel, Bytes message) {
  Connection* connection = connections_.find(client);
  return connection != nullptr && send_to({&connection, 1}, channel, message);
}

bool LiveWorld::broadcast(ChannelId channel, Bytes message) { return send_to(connections_.all(), channel, message); }

bool LiveWorld::send_to(std::span<Connection* const> clients, ChannelId channel, Bytes message) {
  const std::optional<Bytes> encoded = messages_.encode(channel, message);
  if (!encoded) return false;
  // The snapshot of this tick may have gone already.
  const SnapshotNumber after = context_.timing.snapshot_at(store_.tick()) + 1;
  bool is_queued = true;
  for (Connection* each : clients) is_queued &= each->send(channel, *encoded, after);
  return is_queued;
}

void LiveWorld::deliver_messages() {
  if (context_.description.channels.empty()) return;
  for (Connection* each : connections_.all()) each->deliver_messages(messages_, game_, *this);
}

std::span<const QueryHit> LiveWorld::query(const Ray& ray, ClientId viewer, Tick tick, float fraction,
                                           EntityId ignored) {
  if (!store_.remembers(tick)) return {};
  queried_.set_viewer(connections_.find(viewer));
  queried_.select(tick);
  return queried_.query(ray, fraction, ignored);
}

bool LiveWorld::is_visible(const Connection& viewer, EntityId id) const {
  if (!id || !hides_entities()) return true;
  const Entity* entity = store_.find_live(id);
  if (entity == nullptr) return viewer.replication().was_seen_at_removal(id);
  return entity->controller == viewer.id() || game_.visible(*this, viewer.id(), store_.view(*entity, store_.tick()));
}

}  // namespace fairshot::detail
