#pragma once

#include "description/timing.hpp"
#include "snapshots/records.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// What one client has been sent of each entity, and how pressing each is.
class ReplicationState {
 public:
  /// What each snapshot looks at for every slot, kept apart so that it lies densely.
  struct PriorityAccumulator {
    float priority = 0;  ///< Grows until the entity is sent, so that none starves.
    /// The slot's key in the `Prioritiser` while only nearness matters, and 0 while it needs a closer look.
    std::uint32_t routine_key = 0;
  };

  explicit ReplicationState(Memory memory) : entities_(memory), accumulators_(memory), introductions_(memory) {}

  void start_snapshot(SnapshotNumber number, std::size_t slot_count);
  const SequenceWindow& sent_snapshots() const { return sent_snapshots_; }
  std::span<PriorityAccumulator> accumulators() { return accumulators_; }

  enum class Delivery : std::uint8_t { missing, on_its_way, acknowledged };
  /// The client should have the entity, to predict or else to draw. Returns whether it has it in that form.
  Delivery mark_relevant(EntityId id, bool is_predicted, const SequenceWindow& acknowledged);
  /// The entity is removed or hidden. Returns whether the client may still be drawing it.
  bool mark_irrelevant(EntityId id, bool is_hidden, const SequenceWindow& acknowledged);
  /// As of the last snapshot.
  bool is_hidden(EntityId id) const { return find(id) != nullptr && find(id)->is_hidden; }
  bool is_relevant(EntityId id) const { return find(id) != nullptr && find(id)->relevant_since >= 0; }
  /// The entity is about to be removed, and the client is allowed to know of it.
  void mark_seen_at_removal(EntityId id) { entry(id).seen_at_removal = true; }
  bool was_seen_at_removal(EntityId id) const { return find(id) != nullptr && find(id)->seen_at_removal; }

  /// Null if the client was never considered for this entity.
  const RecordLog* records(EntityId id) const { return find(id) != nullptr ? &find(id)->records : nullptr; }
  /// For an entity that has been marked for this snapshot, or needed no closer look.
  const RecordLog& records_in(std::uint16_t slot) const { return entities_[slot].records; }
  /// The tick of the last exact state that was sent.
  Tick corrected_tick(std::uint16_t slot) const { return entities_[slot].corrected_tick; }
  void prefetch(std::uint16_t slot) const;
  void note_record(const RecordHead& head);
  void note_correction(std::uint16_t slot, Tick tick) { entities_[slot].corrected_tick = tick; }

  /// After the snapshot's records are noted: with this snapshot, the client has all the entities that had become
  /// relevant by the snapshot returned.
  SnapshotNumber introduced_through(const SequenceWindow& acknowledged);

  std::optional<Error> validate(const SequenceWindow& acknowledged) const;

 private:
  struct ReplicatedEntity {
    RecordLog records;
    std::uint16_t generation = 0;
    bool client_may_draw = false;  ///< Something in this slot was sent, and no removal has been acknowledged since.
    bool seen_at_removal = false, is_predicted = false, is_hidden = false;
    SnapshotNumber gone_since = -1;      ///< The first of the removals sent since its last state.
    SnapshotNumber relevant_since = -1;  ///< -1 while it is not relevant.
    SnapshotNumber form_since = -1;      ///< When it last became relevant, predicted or no longer predicted.
    Tick corrected_tick = -1;
  };
  /// An entity that became relevant, until the client acknowledges it.
  struct Introduction {
    std::uint16_t slot;
    SnapshotNumber since;
  };

  const ReplicatedEntity* find(EntityId id) const {
    return id.slot < entities_.size() && entities_[id.slot].generation == id.generation ? &entities_[id.slot] : nullptr;
  }
  /// Forgets the entity that had the slot before.
  ReplicatedEntity& entry(EntityId id);

  Vector<ReplicatedEntity> entities_;
  Vector<PriorityAccumulator> accumulators_;
  Vector<Introduction> introductions_;  ///< Oldest first.
  SequenceWindow sent_snapshots_;
};

}  // namespace fairshot::detail
