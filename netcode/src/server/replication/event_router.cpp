#include "server/replication/event_router.hpp"

#include "server/replication/relevance_index.hpp"

namespace fairshot::detail {

EventRouter::EventRouter(const MatchContext& context, const LiveWorld& world, const EntityStore& store,
                         const Connections& connections)
    : context_(context), world_(world), store_(store), connections_(connections), listeners_(context.memory) {}

void EventRouter::send_to(ClientId client, const Event& event) {
  EventBuffer buffer;
  if (Connection* connection = connections_.find(client)) send(*connection, event, encode(event, buffer));
}

void EventRouter::send(Connection& client, const Event& event, Bytes record) const {
  client.channel().send_event(record, store_.tick());
  for (const EntityId id : entities_named_by(event)) {
    if (store_.find_live(id) != nullptr) client.replication().note_named(id);
  }
}

// A round counts along the straight line that it would fly, so a shell from out of range is seen as it lands.
std::optional<EventRouter::Reach> EventRouter::reach_of(const Event& event, EntityId source) const {
  const Entity* entity = store_.find(source);
  if (entity == nullptr || entity->type->type.relevance_m == 0) return std::nullopt;
  const double relevance_m = entity->type->type.relevance_m;
  if (const auto* round = std::get_if<FiredRound>(&event)) {
    const RoundKind& kind = context_.description.rounds[round->kind];
    const Vec3d velocity_mps(round->velocity_mps);
    return Reach{round->origin,
                 kind.is_instant() ? normalised(velocity_mps) * kind.instant_range_m : velocity_mps * kind.lifetime_s,
                 relevance_m};
  }
  const Posed posed = store_.truth(*entity, std::min(store_.tick(), entity->last_tick));
  return posed.state != nullptr ? std::optional(Reach{entity->type->roles.position(posed.state), {}, relevance_m})
                                : std::nullopt;
}

// An author has flown its own round already, but needs its own effect confirmed.
void EventRouter::broadcast(const PendingEvent& pending) {
  const auto* effect = std::get_if<KeyedEffect>(&pending.event);
  const EntityId source = effect != nullptr ? effect->key.entity : std::get<FiredRound>(pending.event).key.entity;
  const std::optional<Reach> reach = reach_of(pending.event, source);
  const double furthest_m = reach ? RelevanceRange(reach->relevance_m).furthest_m() : 0;
  const double per_way = reach && reach->way != Vec3d{} ? 1 / dot(reach->way, reach->way) : 0;
  const auto controller_of = [&](EntityId id) {
    const Entity* entity = store_.find(id);
    return entity != nullptr ? entity->controller : no_client;
  };
  const std::array concerned = {pending.author, controller_of(source),
                                effect != nullptr ? controller_of(effect->effect.other) : no_client};
  const auto is_in_reach = [&](const Listener& listener) {
    const double along = std::clamp(dot(listener.position - reach->from, reach->way) * per_way, 0.0, 1.0);
    const Vec3d nearest = reach->from + reach->way * along;
    return is_within(listener.position, nearest, furthest_m) &&
           (is_within(listener.position, nearest, reach->relevance_m) ||
            listener.client->replication().is_relevant(source));
  };

  EventBuffer buffer;
  const Bytes record = encode(pending.event, buffer);
  for (const Listener& listener : listeners_) {
    if (reach && !is_in_reach(listener) && std::ranges::find(concerned, listener.id) == concerned.end()) continue;
    Connection& client = *listener.client;
    // A round may still be flying when a client joins, but an effect is over.
    if (effect != nullptr && !client.handshake().is_answered()) continue;
    if (listener.id == pending.author ? effect == nullptr : !world_.is_visible(client, source)) continue;
    if (effect == nullptr || world_.is_visible(client, effect->effect.other)) {
      send(client, pending.event, record);
    } else {
      KeyedEffect anonymous = *effect;
      anonymous.effect.other = {};
      send_to(listener.id, anonymous);
    }
  }
}

void EventRouter::commit(EventLog& events) {
  listeners_.clear();
  listeners_.reserve(connections_.id_count());
  for (const PendingEvent& pending : events) {
    if (std::holds_alternative<HitEvent>(pending.event)) {
      send_to(pending.author, pending.event);
      if (pending.victim != pending.author) send_to(pending.victim, pending.event);
      continue;
    }
    if (listeners_.empty()) {
      for (Connection* each : connections_.all()) listeners_.push_back({each->lookout().position, each, each->id()});
    }
    broadcast(pending);
  }
  events.clear();
}

}  // namespace fairshot::detail
