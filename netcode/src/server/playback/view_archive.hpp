#pragma once

#include <deque>
#include <map>

#include "server/connection/connections.hpp"
#include "server/tick/tick_output.hpp"

namespace fairshot::detail {

/// States as they are sent, oldest first.
class StateLog {
 public:
  using Index = std::int64_t;
  struct Entry {
    Tick tick = 0;
    EntityId id;
    const TypeInfo* type = nullptr;
    Index first_lane = 0;
  };

  explicit StateLog(Memory memory) : entries_(memory), lanes_(memory) {}

  /// Returns where to write the state's lanes.
  Lane* add(Tick tick, const Entity& entity);
  void forget_before(Tick tick);
  const SlidingArray<Entry>& entries() const { return entries_; }
  std::span<const Lane> lanes(const Entry& entry) const {
    return {&lanes_[entry.first_lane], entry.type->codec.lane_count()};
  }

 private:
  SlidingArray<Entry> entries_;
  SlidingArray<Lane> lanes_;
};

/// What one client was sent, drew and did. Each log is oldest first.
struct ClientArchive {
  /// A record of a snapshot.
  struct Sent {
    Tick tick = 0;
    StateLog::Index state = -1;  ///< Among the archive's snapshots, or -1 if it had none.
    EntityId id;
    TypeId type = 0;
  };
  /// The game let the client see an entity after tick `after`, and up to `tick`.
  struct Sighting {
    EntityId id;
    Tick after = 0, tick = 0;
  };
  /// A record of a state at rest that is older than the log, and was the last for its slot.
  struct Standing {
    Tick tick = 0;
    EntityId id;
    TypeId type = 0;
    Vector<Lane> lanes;
  };

  ClientArchive(std::uint32_t its_epoch, Tick settled, Memory memory, Memory recycled)
      : epoch(its_epoch),
        viewed_through(settled),
        sent(memory),
        standing(recycled),
        views(memory),
        predicted(memory),
        lately_predicted(recycled),
        fired(memory),
        hits(memory),
        past_sightings(memory),
        open_sightings(recycled) {}

  std::uint32_t epoch;
  Tick viewed_through;
  SlidingArray<Sent> sent;
  std::pmr::map<std::uint16_t, Standing> standing;
  SlidingArray<View> views;  ///< One a tick, from when the client began to play.
  StateLog predicted;
  std::pmr::map<std::uint16_t, Tick> lately_predicted;  ///< By slot: when it was last in the predicted set.
  SlidingArray<FiredRound> fired;
  SlidingArray<Hit> hits;
  SlidingArray<Sighting> past_sightings;
  std::pmr::map<EntityId, Sighting> open_sightings;  ///< Only a game that hides entities has sightings.
};

/// Keeps all that decided what each client drew, for as long as a playback may reach back. It draws nothing itself.
class ViewArchive {
 public:
  ViewArchive(const MatchContext& context, const EntityStore& store, const Connections& connections);

  /// After a tick has been replicated.
  void add_tick();
  void add_shots(const TickOutput& output);
  void forget(ClientId client);

  const StateLog& snapshots() const { return snapshots_; }
  /// Null if the client is not there, or has not yet been through a tick.
  const ClientArchive* find(ClientId client) const;

 private:
  ClientArchive& archive_of(Connection& client);
  void forget_records(ClientArchive& archive, Tick oldest) const;
  void add_snapshot(SnapshotNumber number);
  void add_sightings(const Connection& client, ClientArchive& archive) const;
  void list_predicted(const Connection& client, ClientArchive& archive) const;
  void add_views(const Connection& client, ClientArchive& archive) const;
  bool was_predicted(const Connection& client, const Entity& entity, const View& view) const;

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  Tick kept_ticks_;
  RecyclingMemory recycled_;
  StateLog snapshots_;
  Vector<StateLog::Index> logged_;                         ///< By slot: the entity's last entry in `snapshots_`.
  std::pmr::deque<std::optional<ClientArchive>> clients_;  ///< By id.
};

}  // namespace fairshot::detail
