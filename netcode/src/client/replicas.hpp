#pragma once

#include <deque>

#include "client/frame_memory.hpp"
#include "client/replica.hpp"
#include "fairshot/client.hpp"
#include "inputs/input_codec.hpp"
#include "judging/hit_scene.hpp"
#include "learning/model_exchange.hpp"
#include "match/spawn_slots.hpp"
#include "support/recycling_memory.hpp"
#include "support/sliding_array.hpp"
#include "support/slot_table.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// A client's copy of the world, built from the entity records of snapshots.
class Replicas {
 public:
  explicit Replicas(const MatchContext& context, SpawnSlots spawn_slots = {});
  Replicas(const Replicas&) = delete;
  Replicas& operator=(const Replicas&) = delete;
  ~Replicas();

  /// Takes all of a snapshot's records, or none if it is malformed, or it or a baseline is too old to keep.
  bool add_snapshot(SnapshotNumber number, Bytes entities, Vector<FiringEvent>& firings);
  /// Worth calling before a tick.
  void prefetch() const { frame_memory_.prefetch(); }
  /// In order of type and slot.
  std::span<Prediction* const> predicted() const { return predicted_; }
  /// In slot order. A record makes its replica active.
  std::span<Replica* const> active() const { return active_; }
  /// Appends the slots of the dormant replicas that rounds or steps can meet, and whose hulls may reach into `area`.
  void append_dormant(const Box& area, Vector<std::uint16_t>& slots) const {
    dormant_.for_each_meeting(area, [&](std::uint16_t slot, const Box& /*box*/) { slots.push_back(slot); });
  }
  bool has_dormant() const { return dormant_.size() > 0; }
  /// The slot must be known.
  Replica& at(std::uint16_t slot) const { return **by_slot_.find(slot); }
  /// Null unless a state of the entity has arrived.
  const Replica* find(EntityId id) const;
  /// For an entity that a predicted step has spawned. Null if there is no room.
  Prediction* add_spawn(const TypeInfo& type, Tick tick);
  void cancel_spawn(EntityId id);
  /// Makes it dormant, in its pose of `tick`, and gives back the memory that only motion needs.
  void put_to_sleep(Replica& replica, Tick tick);
  void mark_departed(Replica& replica);
  /// After any calls of those two.
  void drop_inactive();
  /// For when the clock goes back, and ticks are drawn again.
  void forget_poses();

  std::optional<Error> validate() const;

 private:
  struct Record {
    EntityId id;
    RecordKind kind;
    const TypeInfo* type = nullptr;
    Tick tick = 0;  ///< Of an exact state, or of a removal.
    std::uint8_t teleports = 0;
    bool is_shared = false;
    std::size_t first_lane = 0;  ///< An exact state is staged in lanes too.
  };
  bool read_record(BitReader& in, SnapshotNumber number, int baseline_age, Record& record);
  struct Lapse {
    std::uint16_t slot;
    SnapshotNumber number;
  };

  Replica* known(std::uint16_t slot) const {
    Replica* const* found = by_slot_.find(slot);
    return found != nullptr ? *found : nullptr;
  }
  /// The type, if it is known, decides where a new replica is kept.
  Replica& activate(std::uint16_t slot, const TypeInfo* type);
  void note_lapse(const Replica& replica) { lapses_[lapses_.append(1)] = {replica.id.slot, newest_}; }
  /// Gives back what no snapshot can need any longer, of those that have fallen asleep or departed.
  void free_lapsed();
  SpawnSlots::Occupant occupant(std::uint16_t slot) const;
  void replace(Replica& replica, EntityId id);
  void set_type(Replica& replica, const TypeInfo& type);
  void reset_poses(Replica& replica);
  Prediction& start_prediction(Replica& replica);
  void end_prediction(Replica& replica);
  void commit(SnapshotNumber number, const Record& record, Vector<FiringEvent>& firings);

  const MatchContext& context_;
  SpawnSlots spawn_slots_;
  FrameMemory frame_memory_;
  RecyclingMemory often_read_, seldom_read_;  ///< The first is in `frame_memory_`, and has no sleepers.
  std::pmr::deque<Prediction> prediction_storage_;
  Vector<Prediction*> predicted_, spare_predictions_;
  SlotTable<Replica*> by_slot_;
  Vector<Replica*> active_;
  BoxGrid dormant_;
  SlidingArray<Lapse> lapses_;  ///< Oldest first.
  SnapshotNumber newest_ = -1;
  SnapshotNumber joining_until_ = -1;  ///< By then, the sleepers of its first snapshots have lapsed.
  Vector<Record> records_;
  Vector<Lane> staged_;
  ModelReceiver models_;
};

}  // namespace fairshot::detail
