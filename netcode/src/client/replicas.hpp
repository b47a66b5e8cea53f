#pragma once

#include <deque>
#include <map>

#include "client/frame_memory.hpp"
#include "client/prediction.hpp"
#include "fairshot/client.hpp"
#include "judging/hit_scene.hpp"
#include "views/view_sampler.hpp"

namespace fairshot::detail {

/// What a client knows of one entity slot, and how it drew it.
struct Replica {
  /// An instant round may be aimed at the step before the newest, which needs three tick poses. Other games keep two.
  static constexpr int max_poses = 4;
  struct Shown {
    Tick tick = -1;
    std::uint8_t teleports = 0;
  };

  Replica(const MatchContext& context, Memory memory);

  std::size_t place(Tick tick) const { return static_cast<std::size_t>(tick) & (poses.size() - 1); }
  Posed at(Tick tick) const {
    const Shown& then = shown[place(tick)];
    return then.tick == tick && tick >= 0 ? Posed{poses.at_tick(tick), then.teleports} : Posed{};
  }

  EntityId id;
  const TypeInfo* type = nullptr;  ///< Null while only its removal is known.
  RecordLog records;
  SnapshotHistory snapshots;
  CorrectionCache jumps;
  Prediction* prediction = nullptr;  ///< While this client owns it.
  std::optional<std::uint32_t> rounds_reported;

  StateArray poses;
  std::array<Shown, max_poses> shown;

  StateArray frame_state;
  Pose frame_pose;
  std::uint8_t frame_teleports = 0;
  std::int64_t frame_number = -2;
};

/// A client's copy of the world, built from the entity records of snapshots.
class Replicas {
 public:
  explicit Replicas(const MatchContext& context);

  /// Takes all of a snapshot's records, or none if it is malformed, or it or a baseline is too old to keep.
  bool add_snapshot(SnapshotNumber number, Bytes entities, Vector<FiringEvent>& firings);
  /// Worth calling before a tick.
  void prefetch() const { frame_memory_.prefetch(); }
  /// In slot order.
  std::span<Replica* const> all() const { return known_; }
  Replica& at(std::uint16_t slot) const { return *by_slot_[slot]; }

 private:
  struct Record {
    EntityId id;
    RecordKind kind;
    const TypeInfo* type = nullptr;
    Tick owned_tick = 0;
    std::uint8_t teleports = 0;
    std::size_t first_lane = 0;  ///< An exact state is staged in lanes too.
  };
  bool read_record(BitReader& in, SnapshotNumber number, int baseline_age, Record& record);
  Replica& find_or_add(std::uint16_t slot);
  void end_prediction(Replica& replica);
  void commit(SnapshotNumber number, const Record& record, Vector<FiringEvent>& firings);

  const MatchContext& context_;
  FrameMemory frame_memory_;  ///< A slot takes more only for a larger type than it has had.
  std::pmr::deque<Replica> storage_;
  std::pmr::map<std::uint16_t, Prediction> predictions_;  ///< By slot.
  Vector<Replica*> by_slot_, known_;
  SnapshotNumber newest_ = -1;
  Vector<Record> records_;
  Vector<Lane> staged_;
};

}  // namespace fairshot::detail
