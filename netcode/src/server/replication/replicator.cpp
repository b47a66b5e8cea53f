#include "server/replication/replicator.hpp"

namespace fairshot::detail {

Replicator::Replicator(const MatchContext& context, const LiveWorld& world, const EntityStore& store,
                       const Connections& connections)
    : timing_(context.timing),
      most_extra_lead_ticks_(context.settings.equalise_ms * timing_.tick_hz / 1000),
      has_shared_bodies_(context.has_shared_bodies),
      world_(world),
      store_(store),
      connections_(connections),
      writer_(context, world, store),
      packet_bytes_(context.memory),
      packets_(context.memory) {}

void Replicator::send_to(ClientId client, const Event& event) {
  EventBuffer buffer;
  if (Connection* connection = connections_.find(client))
    connection->channel().send_event(encode(event, buffer), store_.tick());
}

// An author has flown its own round already, but needs its own effect confirmed.
void Replicator::broadcast(const PendingEvent& pending) {
  const auto* effect = std::get_if<KeyedEffect>(&pending.event);
  const EntityId source = effect != nullptr ? effect->key.entity : std::get<FiredRound>(pending.event).key.entity;
  EventBuffer buffer;
  const Bytes record = encode(pending.event, buffer);
  for (Connection* each : connections_.all()) {
    // A round may still be flying when a client joins, but an effect is over.
    if (effect != nullptr && !each->handshake().is_answered()) continue;
    if (each->id() == pending.author ? effect == nullptr : !world_.is_visible(*each, source)) continue;
    if (effect == nullptr || world_.is_visible(*each, effect->effect.other)) {
      each->channel().send_event(record, store_.tick());
    } else {
      KeyedEffect anonymous = *effect;
      anonymous.effect.other = {};
      send_to(each->id(), anonymous);
    }
  }
}

void Replicator::commit(EventLog& events) {
  for (const PendingEvent& pending : events) {
    if (!std::holds_alternative<HitEvent>(pending.event)) {
      broadcast(pending);
      continue;
    }
    send_to(pending.author, pending.event);
    if (pending.victim != pending.author) send_to(pending.victim, pending.event);
  }
  events.clear();
}

void Replicator::list_predicted_sets() {
  for (Connection* each : connections_.all()) each->predicted().clear_controlled();
  for (const Entity* entity : store_.slots()) {
    if (Connection* controller = entity->is_live() ? connections_.find(entity->controller) : nullptr)
      controller->predicted().add_controlled(*entity, store_.tick());
  }
  if (!has_shared_bodies_) return;
  for (Connection* each : connections_.all()) {
    if (!each->predicted().choose_shared(store_, [this, each](EntityId id) { return world_.is_visible(*each, id); }))
      each->count_group_overflow();
  }
}

SnapshotPacket Replicator::snapshot_for(Connection& client, SnapshotNumber number) {
  SnapshotPacket packet = client.start_snapshot(number, store_.slots().size());
  const std::size_t event_bytes = packet.reliable.records.size();
  const std::size_t max_bytes = max_payload_bytes - event_bytes;
  const std::size_t budget_bytes = std::min(client.pacing().entity_budget_bytes(event_bytes), max_bytes);
  packet.entities = writer_.write(client, budget_bytes, max_bytes);
  packet.introduced_through = client.replication().introduced_through(client.inputs().acknowledged());
  return packet;
}

void Replicator::replicate() {
  const SnapshotNumber number = timing_.snapshot_at(store_.tick());
  if (timing_.tick_of(number) != store_.tick()) return;
  double slowest_round_trip = 0;
  // A spectator's link must not slow the players. One who waits to respawn still counts, so that their delays hold.
  constexpr double longest_respawn_ms = 10'000;
  for (const Connection* each : connections_.all()) {
    if (each->predicted().has_controlled_since(store_.tick() - timing_.ticks(longest_respawn_ms)))
      slowest_round_trip = std::max(slowest_round_trip, each->round_trips().usual());
  }
  for (Connection* each : connections_.all()) each->round_trips().equalise(slowest_round_trip, most_extra_lead_ticks_);

  bool captured = false;
  PacketBuffer buffer;
  for (Connection* client : connections_.all()) {
    if (!client->is_due(number)) continue;
    if (!std::exchange(captured, true)) {
      list_predicted_sets();
      writer_.capture(number, connections_);
    }
    const Handshake& handshake = client->handshake();
    const Bytes packet =
        handshake.is_answered() ? encode(snapshot_for(*client, number), buffer) : encode(handshake.welcome(), buffer);
    add_packet(client->id(), packet);
    client->note_sent(number, packet.size());
  }
}

void Replicator::admit_while_paused() {
  constexpr std::uint64_t beats_per_packet = 4;
  if (paused_beats_++ % beats_per_packet != 0) return;
  const SnapshotNumber number = timing_.snapshot_at(store_.tick());
  PacketBuffer buffer;
  for (Connection* client : connections_.all()) {
    if (client->inputs().acknowledged().newest() >= 0) continue;
    const bool is_answered = client->handshake().is_answered();
    Vector<std::byte>& kept = client->kept_packet();
    if (is_answered && client->replication().sent_snapshots().newest() < number) {
      list_predicted_sets();
      writer_.capture(number, connections_);
      SnapshotPacket snapshot = snapshot_for(*client, number);
      snapshot.echo_hold = no_echo;
      const Bytes bytes = encode(snapshot, buffer);
      kept.assign(bytes.begin(), bytes.end());
    }
    const Bytes packet = is_answered ? Bytes(kept) : encode(client->handshake().welcome(), buffer);
    if (packet.empty()) continue;
    add_packet(client->id(), packet);
    client->count_sent(packet.size());
  }
}

void Replicator::send_bulletins(const ServerTime& now) {
  PacketBuffer buffer;
  for (Connection* client : connections_.all()) {
    if (const Bytes pulse = client->next_pulse(now, buffer); !pulse.empty()) add_packet(client->id(), pulse);
    for (Bytes packet; !(packet = client->next_parcel(now, buffer)).empty();) add_packet(client->id(), packet);
  }
}

void Replicator::add_packet(ClientId client, Bytes packet) {
  packet_bytes_.insert(packet_bytes_.end(), packet.begin(), packet.end());
  packets_.push_back({client, packet});
}

void Replicator::clear_packets() {
  packets_.clear();
  packet_bytes_.clear();
  packet_bytes_.reserve(connections_.id_count() * max_packet_bytes);
}

// Only now has the buffer stopped moving.
void Replicator::finish_packets() {
  std::size_t offset = 0;
  for (OutgoingPacket& packet : packets_) {
    packet.bytes = Bytes(packet_bytes_).subspan(offset, packet.bytes.size());
    offset += packet.bytes.size();
  }
}

}  // namespace fairshot::detail
