#pragma once

#include "client/prediction.hpp"
#include "spatial/box_grid.hpp"
#include "views/view_sampler.hpp"

namespace fairshot::detail {

/// What a client knows of one entity slot, and how it drew it.
struct Replica {
  enum class Phase : std::uint8_t {
    active,    ///< It is posed at each tick.
    dormant,   ///< It is asleep, and its last pose stands.
    departed,  ///< It is gone, and kept only because older snapshots may still arrive.
  };
  enum class Source : std::uint8_t { snapshots, prediction, carried_on };

  /// What only an active replica needs. In a large world nearly all are dormant.
  struct Motion {
    Motion(Memory own, Memory seldom_read) : handover(seldom_read), frame_state(own) {}

    std::optional<CorrectionCache> corrections;  ///< Once it has moved, which most sleepers never do.
    FadingOffset handover;
    StateArray frame_state;
  };

  /// `own` has what is read at every tick, and the replica itself.
  Replica(const MatchContext& context, Memory own, Memory seldom_read)
      : snapshots(context, seldom_read, own), poses(context.has_interactions ? seldom_read : own), memory(own) {}
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  ~Replica() { end_motion(); }

  /// One that is there is kept, because the last frame still points into it.
  void start_motion(Memory seldom_read) {
    if (motion == nullptr) motion = std::pmr::polymorphic_allocator<>(memory).new_object<Motion>(memory, seldom_read);
    motion->corrections.reset();
    motion->frame_state.reset(type->state_bytes, 1);
  }
  void end_motion() {
    if (motion != nullptr) std::pmr::polymorphic_allocator<>(memory).delete_object(std::exchange(motion, nullptr));
  }

  EntityId id;
  ClientId controller = no_client;  ///< At its last pose.
  Phase phase = Phase::departed;
  Source source = Source::snapshots;  ///< Of its last pose.
  const TypeInfo* type = nullptr;     ///< Null while only its removal is known.
  RecordLog records;
  SnapshotHistory snapshots;
  Motion* motion = nullptr;          ///< While it is active, and has a type.
  Prediction* prediction = nullptr;  ///< While it is in the predicted set.
  std::optional<std::uint32_t> rounds_reported;

  PoseHistory poses;
  Tick last_predicted = -max_tick, last_drawn = -max_tick;
  Tick settled_since = max_tick;  ///< Since when it has been drawn asleep, and just the same.
  Tick gone_at = max_tick;        ///< When it was removed or hidden, as nearly as is known.

  Pose frame_pose;
  std::uint8_t frame_teleports = 0;
  std::uint16_t scene_place = 0;           ///< In the `MergedScene`.
  BoxGrid::Handle handle = BoxGrid::none;  ///< While it is dormant, if rounds or steps can meet it.
  std::int64_t frame_number = -2;
  Memory memory;
};

}  // namespace fairshot::detail
