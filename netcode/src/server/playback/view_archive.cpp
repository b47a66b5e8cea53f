#include "server/playback/view_archive.hpp"

namespace fairshot::detail {
namespace {

template <typename T, typename TickOf = Tick T::*>
void forget_older(SlidingArray<T>& log, Tick tick, TickOf tick_of = &T::tick) {
  auto first = log.begin();
  while (first < log.end() && std::invoke(tick_of, log[first]) < tick) ++first;
  log.drop_before(first);
}

template <typename T>
void append_to(SlidingArray<T>& log, const T& value) {
  log[log.append(1)] = value;
}

}  // namespace

Lane* StateLog::add(Tick tick, const Entity& entity) {
  const Index first_lane = lanes_.append(entity.type->codec.lane_count());
  append_to(entries_, {tick, entity.id, entity.type, first_lane});
  return &lanes_[first_lane];
}

void StateLog::forget_before(Tick tick) {
  forget_older(entries_, tick);
  lanes_.drop_before(entries_.holds(entries_.begin()) ? entries_[entries_.begin()].first_lane : lanes_.end());
}

// A playback is sent once its last input has settled, and its first view draws from snapshots that are older still.
ViewArchive::ViewArchive(const MatchContext& context, const EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      kept_ticks_(context.timing.ticks(1000 * context.description.playback_s) + context.timing.late_window +
                  context.timing.history),
      recycled_(context.memory),
      snapshots_(context.memory),
      logged_(context.memory),
      clients_(context.memory) {}

const ClientArchive* ViewArchive::find(ClientId client) const {
  Connection* connection = connections_.find(client);
  if (connection == nullptr || client >= clients_.size() || !clients_[client]) return nullptr;
  return clients_[client]->epoch == connection->handshake().epoch() ? &*clients_[client] : nullptr;
}

void ViewArchive::forget(ClientId client) {
  if (client < clients_.size()) clients_[client].reset();
}

ClientArchive& ViewArchive::archive_of(Connection& client) {
  if (find(client.id()) != nullptr) return *clients_[client.id()];
  clients_.resize(connections_.id_count());
  return clients_[client.id()].emplace(client.handshake().epoch(), client.inputs().settled_tick(), context_.memory,
                                       &recycled_);
}

void ViewArchive::add_tick() {
  const Tick oldest = store_.tick() - kept_ticks_;
  for (Connection* client : connections_.all()) {
    ClientArchive& archive = archive_of(*client);
    forget_records(archive, oldest);
    forget_older(archive.views, oldest), forget_older(archive.hits, oldest);
    forget_older(archive.fired, oldest, [](const FiredRound& round) { return round.key.tick; });
    forget_older(archive.past_sightings, oldest);
    archive.predicted.forget_before(oldest);
    add_views(*client, archive);
    if (context_.game.hides_entities()) add_sightings(*client, archive);
  }
  snapshots_.forget_before(oldest);
  const SnapshotNumber number = context_.timing.snapshot_at(store_.tick());
  if (context_.timing.tick_of(number) == store_.tick()) add_snapshot(number);
}

void ViewArchive::forget_records(ClientArchive& archive, Tick oldest) const {
  SlidingArray<ClientArchive::Sent>& log = archive.sent;
  for (auto first = log.begin(); log.holds(first) && log[first].tick < oldest; log.drop_before(++first)) {
    const ClientArchive::Sent& sent = log[first];
    const auto lanes = sent.state >= 0 ? snapshots_.lanes(snapshots_.entries()[sent.state]) : std::span<const Lane>();
    archive.standing.erase(sent.id.slot);
    if (lanes.empty() || !is_at_rest(lanes.data())) continue;
    const Memory memory = archive.standing.get_allocator().resource();
    archive.standing.emplace(
        sent.id.slot, ClientArchive::Standing{sent.tick, sent.id, sent.type, {lanes.begin(), lanes.end(), memory}});
  }
}

// Whatever was sent in a snapshot is still a candidate after it.
void ViewArchive::add_snapshot(SnapshotNumber number) {
  logged_.resize(store_.slots().size(), -1);
  const StateLog::Index first_entry = snapshots_.entries().end();
  for (Connection* client : connections_.all()) {
    ReplicationState& replication = client->replication();
    if (replication.sent_snapshots().newest() != number) continue;
    for (const Candidate& candidate : replication.candidates()) {
      const RecordLog& records = replication[candidate].records;
      if (records.all.newest() != number) continue;
      const Entity& entity = *store_.slots()[candidate.slot];
      const bool has_state = !records.stateless.contains(number);
      StateLog::Index& state = logged_[candidate.slot];
      if (has_state && state < first_entry) {
        std::copy_n(entity.snapshots.find(number), entity.type->codec.lane_count(),
                    snapshots_.add(store_.tick(), entity));
        state = snapshots_.entries().end() - 1;
      }
      append_to(clients_[client->id()]->sent, {store_.tick(), has_state ? state : -1, entity.id, entity.type->id});
    }
  }
}

// An entity stays relevant to a client until its next snapshot, which is how long the client goes on drawing it.
void ViewArchive::add_sightings(const Connection& client, ClientArchive& archive) const {
  const Tick tick = store_.tick();
  client.replication().for_each_tracked([&](const Tracked& each) {
    if (each.relevant_since >= 0)
      archive.open_sightings.try_emplace(each.id, ClientArchive::Sighting{each.id, tick - 1}).first->second.tick = tick;
  });
  std::erase_if(archive.open_sightings, [&](const auto& open) {
    if (open.second.tick < tick) append_to(archive.past_sightings, open.second);
    return open.second.tick < tick;
  });
}

// A client starts and stops predicting an entity when it hears that it should, unless its own step spawned the entity.
bool ViewArchive::was_predicted(const Connection& client, const Entity& entity, const View& view) const {
  if (!entity.id || view.tick < entity.spawn_tick || view.tick >= entity.last_tick) return false;
  const bool is_own = store_.journal().controller_at(entity, view.tick) == client.id();
  if (is_own && entity.is_spawn_slot) return true;
  const bool may_be_handed_over = entity.type->is_shared() || store_.remembers(entity.controlled_since);
  if (!is_own && !(may_be_handed_over && client.replication().is_relevant(entity.id))) return false;
  const RecordLog* records = client.replication().records(entity.id);
  return records != nullptr && records->stateless.contains(records->all.within(view.applied).last());
}

// A client goes on predicting an entity until it hears otherwise, and predicts its own spawns before they are sent.
void ViewArchive::list_predicted(const Connection& client, ClientArchive& archive) const {
  for (const auto members : {client.predicted().controlled(), client.predicted().shared()}) {
    for (const Entity* each : members) archive.lately_predicted[each->id.slot] = store_.tick();
  }
  const SpawnSlots spawn_slots = client.spawn_slots();
  for (std::uint16_t slot = spawn_slots.first; slot != SpawnSlots::none && spawn_slots.holds(slot); ++slot) {
    if (store_.remembers(std::min(store_.slots()[slot]->last_tick, store_.tick())))
      archive.lately_predicted[slot] = store_.tick();
  }
  std::erase_if(archive.lately_predicted, [&](const auto& each) { return !store_.remembers(each.second); });
}

void ViewArchive::add_views(const Connection& client, ClientArchive& archive) const {
  list_predicted(client, archive);
  // The newest tick can still be edited.
  while (archive.viewed_through < std::min(client.inputs().settled_tick(), store_.tick() - 1)) {
    const View& view = client.inputs().views().log()[++archive.viewed_through];
    if (view.applied.newest() < 0) continue;
    append_to(archive.views, view);
    for (const auto& [slot, until] : archive.lately_predicted) {
      const Entity* entity = store_.slots()[slot];
      if (!was_predicted(client, *entity, view)) continue;
      const Posed posed = entity->states.at(view.tick);
      Lane* lanes = archive.predicted.add(view.tick, *entity);
      std::fill_n(lanes, header_lanes, 0);
      lanes[teleports_lane] = posed.teleports;
      lanes[controller_lane] = static_cast<std::int16_t>(store_.journal().controller_at(*entity, view.tick));
      entity->type->quantise(posed.state, lanes + header_lanes);
    }
  }
}

void ViewArchive::add_shots(const TickOutput& output) {
  for (const FiredRound& round : output.fired) {
    if (find(round.client) != nullptr) append_to(clients_[round.client]->fired, round);
  }
  for (const Hit& hit : output.hits) {
    if (find(hit.client) != nullptr) append_to(clients_[hit.client]->hits, hit);
  }
}

}  // namespace fairshot::detail
