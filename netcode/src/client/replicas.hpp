#pragma once

#include <deque>

#include "client/frame_memory.hpp"
#include "client/prediction.hpp"
#include "fairshot/client.hpp"
#include "inputs/input_codec.hpp"
#include "judging/hit_scene.hpp"
#include "match/spawn_slots.hpp"
#include "views/view_sampler.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// What a client knows of one entity slot, and how it drew it.
struct Replica {
  Replica(const MatchContext& context, Memory memory);

  EntityId id;
  const TypeInfo* type = nullptr;  ///< Null while only its removal is known.
  RecordLog records;
  SnapshotHistory snapshots;
  CorrectionCache corrections;
  Prediction* prediction = nullptr;  ///< While it is in the predicted set.
  std::optional<std::uint32_t> rounds_reported;

  PoseHistory poses;
  ClientId controller = no_client;  ///< At its last pose.
  enum class Source : std::uint8_t { snapshots, prediction, carried_on };
  Source source = Source::snapshots;  ///< Of its last pose.
  Tick last_predicted = -max_tick;
  Tick gone_at = max_tick;  ///< When it was removed or hidden, as nearly as is known.
  FadingOffset handover;

  StateArray frame_state;
  Pose frame_pose;
  std::uint8_t frame_teleports = 0;
  std::int64_t frame_number = -2;
};

/// A client's copy of the world, built from the entity records of snapshots.
class Replicas {
 public:
  explicit Replicas(const MatchContext& context, SpawnSlots spawn_slots = {});

  /// Takes all of a snapshot's records, or none if it is malformed, or it or a baseline is too old to keep.
  bool add_snapshot(SnapshotNumber number, Bytes entities, Vector<FiringEvent>& firings);
  /// Worth calling before a tick.
  void prefetch() const { frame_memory_.prefetch(); }
  /// In order of type and slot.
  std::span<Prediction* const> predicted() const { return predicted_; }
  /// In slot order.
  std::span<Replica* const> all() const { return known_; }
  Replica& at(std::uint16_t slot) const { return *by_slot_[slot]; }
  /// Null unless a state of the entity has arrived.
  const Replica* find(EntityId id) const;
  /// For an entity that a predicted step has spawned. Null if there is no room.
  Prediction* add_spawn(const TypeInfo& type, Tick tick);
  void cancel_spawn(EntityId id);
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
  Replica& find_or_add(std::uint16_t slot);
  SpawnSlots::Occupant occupant(std::uint16_t slot) const;
  void replace(Replica& replica, EntityId id);
  void set_type(Replica& replica, const TypeInfo& type);
  Prediction& start_prediction(Replica& replica);
  void end_prediction(Replica& replica);
  void commit(SnapshotNumber number, const Record& record, Vector<FiringEvent>& firings);

  const MatchContext& context_;
  SpawnSlots spawn_slots_;
  FrameMemory frame_memory_;  ///< A slot takes more only for a larger type than it has had.
  std::pmr::deque<Replica> storage_;
  std::pmr::deque<Prediction> prediction_storage_;
  Vector<Prediction*> predicted_, spare_predictions_;
  Vector<Replica*> by_slot_, known_;
  SnapshotNumber newest_ = -1;
  Vector<Record> records_;
  Vector<Lane> staged_;
};

}  // namespace fairshot::detail
