#include "server/replication/replicator.hpp"

#include "server/replication/interest.hpp"

namespace fairshot::detail {

Replicator::Replicator(const MatchContext& context, const LiveWorld& world, EntityStore& store,
                       const Connections& connections, const Workers& workers)
    : context_(context),
      timing_(context.timing),
      most_extra_lead_ticks_(context.settings.equalise_ms * timing_.tick_hz / 1000),
      world_(world),
      store_(store),
      connections_(connections),
      workers_(workers),
      capture_(context, store, connections, workers),
      learner_(context),
      writers_(context.memory),
      due_(context.memory),
      buffers_(context.memory),
      packets_(context.memory) {
  while (writers_.size() < workers.count()) writers_.emplace_back(context, store, capture_, learner_);
}

void Replicator::list_predicted_sets() {
  const decltype(listed_revisions_) revisions(store_.control_revision(), connections_.revision());
  if (std::exchange(listed_revisions_, revisions) != revisions) {
    for (Connection* each : connections_.all()) each->predicted().clear_controlled(store_.tick());
    store_.for_each_controlled([&](const Entity& entity) {
      if (Connection* controller = connections_.find(entity.controller)) controller->predicted().add_controlled(entity);
    });
  }
  if (!context_.has_shared_bodies) return;
  for (Connection* each : connections_.all()) {
    if (!each->predicted().choose_shared(store_, [this, each](EntityId id) { return world_.is_visible(*each, id); }))
      each->count_group_overflow();
  }
}

// In batches that fit the stack, which are long enough for the call to cost nothing.
void Replicator::ask_visibility(Connection& client) {
  constexpr std::size_t batch_size = 256;
  std::array<EntityView, batch_size> entities;
  std::array<Tracked*, batch_size> entries;
  std::array<bool, batch_size> shown;
  ReplicationState& replication = client.replication();
  for (std::span<Candidate> rest = replication.candidates(); !rest.empty();) {
    std::size_t count = 0;
    for (; !rest.empty() && count < batch_size; rest = rest.subspan(1)) {
      Tracked& tracked = replication[rest.front()];
      const Entity* entity = store_.find_live(tracked.id);
      if (entity == nullptr) continue;
      if (entity->controller == client.id()) {
        tracked.is_veiled = false;
      } else {
        entities[count] = store_.view(*entity, store_.tick()), entries[count] = &tracked, shown[count++] = true;
      }
    }
    if (count > 0) world_.select_visible(client, std::span(entities).first(count), std::span(shown).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      if (entries[i]->is_veiled == shown[i]) replication.attend_to(entities[i].id).is_veiled = !shown[i];
    }
  }
}

Bytes Replicator::write_snapshot(Connection& client, SnapshotWriter& writer, bool is_paused, PacketBuffer& buffer) {
  SnapshotPacket packet = client.start_snapshot(capture_.number());
  const std::size_t event_bytes = packet.reliable.records.size();
  const std::size_t max_bytes = max_payload_bytes - event_bytes;
  const std::size_t budget_bytes = std::min(client.pacing().entity_budget_bytes(event_bytes), max_bytes);
  packet.entities = writer.write(client, budget_bytes, max_bytes);
  if (&client == teacher_) writer.teach(learner_);
  packet.introduced = client.replication().introduced();
  if (is_paused) packet.echo_hold = no_echo;
  return encode(packet, buffer);
}

// The game is asked what each client may see on the calling thread, between two rounds of jobs.
template <typename Finish>
void Replicator::write_snapshots(SnapshotNumber number, bool is_paused, Finish finish) {
  constexpr std::size_t least_clients = 16;
  if (due_.empty()) return;
  list_predicted_sets();
  capture_.capture(number);
  learner_.learn(store_.tick(), due_.size());
  teacher_ = due_[Random({static_cast<std::uint64_t>(number)}).next() % due_.size()];
  const std::size_t shares = Workers::share_count(due_.size(), least_clients);
  const bool hides = world_.hides_entities();
  if (hides) {
    workers_.for_each_share(due_.size(), shares, [&](const Share& share, std::size_t /*worker*/) {
      for (Connection* client : share.of(std::span(due_))) update_interest(context_, store_, capture_, true, *client);
    });
    for (Connection* client : due_) ask_visibility(*client);
  }
  const std::size_t first = packets_.size();
  packets_.resize(first + due_.size());
  make_buffers(packets_.size());
  workers_.for_each_share(due_.size(), shares, [&](const Share& share, std::size_t worker) {
    for (std::size_t i = share.first; i < share.end; ++i) {
      Connection& client = *due_[i];
      if (!hides) update_interest(context_, store_, capture_, false, client);
      packets_[first + i] = {client.id(), write_snapshot(client, writers_[worker], is_paused, buffers_[first + i])};
      finish(client, packets_[first + i].bytes);
    }
  });
}

void Replicator::make_buffers(std::size_t count) {
  if (buffers_.size() < count) buffers_.resize(count);
}

template <typename Write>
std::size_t Replicator::add_packet(ClientId client, Write write) {
  make_buffers(packets_.size() + 1);
  const Bytes packet = write(buffers_[packets_.size()]);
  if (!packet.empty()) packets_.push_back({client, packet});
  return packet.size();
}

std::size_t Replicator::welcome(Connection& client) {
  return add_packet(client.id(), [&](PacketBuffer& buffer) { return encode(client.handshake().welcome(), buffer); });
}

// A spectator's link must not slow the players. One who waits to respawn still counts, so that their delays hold.
double Replicator::slowest_round_trip() const {
  constexpr double longest_respawn_ms = 10'000;
  double slowest = 0;
  for (const Connection* each : connections_.all()) {
    if (each->predicted().has_controlled_since(store_.tick() - timing_.ticks(longest_respawn_ms)))
      slowest = std::max(slowest, each->round_trips().usual());
  }
  return slowest;
}

void Replicator::replicate() {
  const SnapshotNumber number = timing_.snapshot_at(store_.tick());
  if (timing_.tick_of(number) != store_.tick()) return;
  const double slowest = most_extra_lead_ticks_ > 0 ? slowest_round_trip() : 0;
  const std::span<Connection* const> all = connections_.all();
  constexpr std::size_t least_clients = 100;
  due_.assign(all.begin(), all.end());
  const auto is_answered = [](Connection* client) { return client->handshake().is_answered(); };
  std::atomic<bool> has_newcomers = false;
  workers_.for_each_share(all.size(), Workers::share_count(all.size(), least_clients),
                          [&](const Share& share, std::size_t /*worker*/) {
                            for (Connection*& client : share.of(std::span(due_))) {
                              client->round_trips().equalise(slowest, most_extra_lead_ticks_);
                              if (!client->is_due(number)) client = nullptr;
                              if (client != nullptr && !is_answered(client)) has_newcomers = true;
                            }
                          });
  std::erase_if(due_, [&](Connection* client) {
    if (client == nullptr || !has_newcomers || is_answered(client)) return client == nullptr;
    client->note_sent(number, welcome(*client));
    return true;
  });
  write_snapshots(number, false, [&](Connection& client, Bytes packet) { client.note_sent(number, packet.size()); });
}

void Replicator::admit_while_paused() {
  constexpr std::uint64_t beats_per_packet = 4;
  if (paused_beats_++ % beats_per_packet != 0) return;
  const SnapshotNumber number = timing_.snapshot_at(store_.tick());
  due_.clear();
  for (Connection* client : connections_.all()) {
    if (client->inputs().acknowledged().newest() >= 0) continue;
    if (!client->handshake().is_answered()) {
      client->count_sent(welcome(*client));
    } else if (client->replication().sent_snapshots().newest() < number) {
      due_.push_back(client);
    } else if (const Vector<std::byte>& kept = client->kept_packet(); !kept.empty()) {
      client->count_sent(add_packet(client->id(), [&](PacketBuffer& buffer) {
        return Bytes(buffer.data(), std::ranges::copy(kept, buffer.data()).out);
      }));
    }
  }
  write_snapshots(number, true, [](Connection& client, Bytes packet) {
    client.kept_packet().assign(packet.begin(), packet.end());
    client.count_sent(packet.size());
  });
}

void Replicator::send_bulletins(const ServerTime& now) {
  for (Connection* client : connections_.all()) {
    add_packet(client->id(), [&](PacketBuffer& buffer) { return client->next_pulse(now, buffer); });
    while (add_packet(client->id(), [&](PacketBuffer& buffer) { return client->next_parcel(now, buffer); }) > 0) {
    }
  }
}

void Replicator::clear_packets() {
  packets_.clear();
  // A snapshot each, and in a game with channels a parcel or two.
  const std::size_t usual_count = connections_.id_count() * (context_.description.channels.empty() ? 1 : 3) + 1;
  packets_.reserve(usual_count), due_.reserve(connections_.id_count());
  make_buffers(usual_count);
}

}  // namespace fairshot::detail
