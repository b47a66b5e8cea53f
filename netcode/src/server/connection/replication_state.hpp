#pragma once

#include "description/timing.hpp"
#include "snapshots/introduced.hpp"
#include "snapshots/records.hpp"
#include "support/block_array.hpp"
#include "support/sliding_array.hpp"
#include "support/slot_table.hpp"

namespace fairshot::detail {

/// What one client has been sent of one entity slot.
struct Tracked {
  enum class Delivery : std::uint8_t { missing, on_its_way, acknowledged };
  static constexpr std::uint16_t none = 0xffff;

  bool is_candidate() const { return candidate != none; }
  /// Takes in the client's acknowledgements, which say nothing once they are old.
  void note_acknowledged(const SequenceWindow& snapshots) {
    acknowledged = std::max(acknowledged, records.all.shared_with(snapshots).last());
  }
  /// Of any record from snapshot `since` on. `heard` is the newest snapshot that the client has acknowledged.
  Delivery delivery(SnapshotNumber since, SnapshotNumber heard) const {
    if (acknowledged >= since) return Delivery::acknowledged;
    return records.all.newest() >= since && records.all.newest() > heard ? Delivery::on_its_way : Delivery::missing;
  }

  RecordLog records;
  SnapshotNumber acknowledged = -1;    ///< Its newest record that the client is known to have.
  SnapshotNumber gone_since = -1;      ///< The first of the removals sent since its last state.
  SnapshotNumber relevant_since = -1;  ///< -1 while it is not relevant.
  SnapshotNumber form_since = -1;      ///< When it last became relevant, predicted or no longer predicted.
  Tick corrected_tick = -1;            ///< Of the last exact state that was sent.
  EntityId id;
  std::uint16_t candidate = none;    ///< An index.
  bool client_may_draw : 1 = false;  ///< Something in this slot was sent, and no removal has been acknowledged since.
  bool seen_at_removal : 1 = false;  ///< The game let the client know of it when it was removed.
  bool is_predicted : 1 = false;
  bool is_hidden : 1 = false;      ///< It was live, but not relevant, at the last snapshot.
  bool is_in_range : 1 = false;    ///< Of the client's viewpoint.
  bool is_pinned : 1 = false;      ///< For this snapshot, it is relevant at any distance.
  bool is_named : 1 = false;       ///< An event for the client names it, so it is never background.
  bool is_veiled : 1 = false;      ///< The game hides it.
  bool has_rested : 1 = false;     ///< It needed no record when it was last reviewed.
  bool was_lost : 1 = false;       ///< A record that introduced it never arrived.
  bool is_background : 1 = false;  ///< It is being introduced, and only as background.
};

/// An entity that may need a record. This is all that a snapshot reads of most, so it is kept apart and lies densely.
struct Candidate {
  std::uint16_t slot = 0;
  std::uint16_t tracked = 0;  ///< An index.
  float priority = 0;         ///< Grows until the entity is sent, so that none starves.
  /// The entity's key in the `WorldCapture` while only nearness matters, and 0 while it needs a closer look.
  std::uint32_t routine_key = 0;
};

/// The entities that one client should have or may still have. Those that it has at rest, and those that it knows to be
/// gone, take no time. The rest are the candidates for its snapshots.
class ReplicationState {
 public:
  ReplicationState(const Timing& timing, Memory memory);

  void start_snapshot(SnapshotNumber number);
  const SequenceWindow& sent_snapshots() const { return sent_snapshots_; }

  /// Makes an entity a candidate, and has it looked at closely. It forgets the entity that had the slot before.
  Tracked& attend_to(EntityId id);
  /// The client is sent an event that names the entity, and holds that back until it has the entity too.
  void note_named(EntityId id);
  /// Null unless some entity of that slot is tracked.
  const Tracked* find(std::uint16_t slot) const {
    const std::uint16_t* index = indices_.find(slot);
    return index != nullptr ? &tracked_[*index] : nullptr;
  }
  /// Null if the client has had no need of the entity, or has long known that it is gone.
  const RecordLog* records(EntityId id) const { return find(id) != nullptr ? &find(id)->records : nullptr; }
  // `visit` must track no new slot.
  template <typename Visit>
  void for_each_tracked(Visit visit) const {
    indices_.for_each([&](std::uint16_t /*slot*/, std::uint16_t index) { visit(tracked_[index]); });
  }
  template <typename Visit>
  void for_each_slot(Visit visit) const {
    for_each_tracked([&](const Tracked& each) { visit(each.id.slot); });
  }
  std::span<Candidate> candidates() { return candidates_; }
  Tracked& operator[](const Candidate& candidate) { return tracked_[candidate.tracked]; }

  /// The client should have the entity, to predict or else to draw.
  void mark_relevant(const Candidate& candidate, bool is_predicted);
  /// It is removed, hidden or out of range. Returns whether the client may still be drawing it.
  bool mark_irrelevant(const Candidate& candidate, bool is_live);
  /// It needs no record until it is attended to again. The last candidate takes its place.
  void dismiss(Candidate& candidate);
  void note_record(Candidate& candidate, RecordKind kind);

  /// As of the last snapshot. An entity that is not tracked is hidden only if distance may be the reason.
  bool is_hidden(EntityId id, const EntityType& type) const {
    return find(id) != nullptr ? find(id)->is_hidden : type.relevance_m > 0;
  }
  bool is_relevant(EntityId id) const { return find(id) != nullptr && find(id)->relevant_since >= 0; }
  bool was_seen_at_removal(EntityId id) const { return find(id) != nullptr && find(id)->seen_at_removal; }

  /// After the snapshot's records are noted: what the client has once this snapshot arrives.
  Introduced introduced();

  std::optional<Error> validate(const SequenceWindow& acknowledged) const;

 private:
  /// An entry, and the snapshot at which something happened to it.
  struct Dated {
    std::uint16_t tracked;
    SnapshotNumber number;
  };

  const Tracked* find(EntityId id) const {
    const Tracked* found = find(id.slot);
    return found != nullptr && found->id == id ? found : nullptr;
  }
  std::uint16_t index_for(EntityId id);

  int kept_snapshots_;
  SequenceWindow sent_snapshots_;
  SlotTable<std::uint16_t> indices_;
  BlockArray<Tracked> tracked_;
  Vector<std::uint16_t> free_indices_;
  Vector<Candidate> candidates_;
  Vector<Dated> introductions_;     ///< Relevant and not yet acknowledged, oldest first.
  SlidingArray<Dated> departures_;  ///< Known to be gone, but kept while a past view may be rebuilt. Oldest first.
};

}  // namespace fairshot::detail
