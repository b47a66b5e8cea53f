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
      queried_(context, store),
      near_slots_(with_room<std::uint16_t>(64, context.memory)),
      near_(with_room<EntityView>(64, context.memory)) {}

std::span<const EntityView> LiveWorld::entities_of(TypeId type) const {
  return type < context_.types.size() ? store_.live_views(context_.types[type]) : std::span<const EntityView>();
}

std::span<const EntityView> LiveWorld::entities_near(TypeId type, Vec3d centre, double radius_m) const {
  store_.paths().list_near(centre, near_slots_, [&](const TypeInfo& each) {
    return each.id == type && each.roles.has_position() && radius_m >= 0 ? std::optional(radius_m) : std::nullopt;
  });
  near_.clear();
  for (const std::uint16_t slot : near_slots_) {
    const Entity& entity = *store_.slots()[slot];
    if (!entity.is_live()) continue;
    const EntityView view = store_.view(entity, store_.tick());
    if (is_within(entity.type->roles.position(view.state), centre, radius_m)) near_.push_back(view);
  }
  return near_;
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
      const bool is_in_range = entity.type->type.relevance_m == 0 || each->replication().records(entity.id) != nullptr;
      if (is_in_range && is_visible(*each, entity.id)) each->replication().attend_to(entity.id).seen_at_removal = true;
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
  if (entity->controller == viewer.id()) return true;
  const EntityView view = store_.view(*entity, store_.tick());
  bool is_shown = true;
  select_visible(viewer, {&view, 1}, {&is_shown, 1});
  return is_shown;
}

}  // namespace fairshot::detail
