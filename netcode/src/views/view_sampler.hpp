// The view: what a client draws of someone else's entity at a tick.
//
// It is a pure function of the states as sent and of the client's views at that tick and the few before. The client
// calls it to draw, and the server calls it to judge, only for the targets that have a round nearby.
#pragma once

#include "snapshots/records.hpp"
#include "views/snapshot_history.hpp"

namespace fairshot::detail {

/// All that decides what a client drew at one tick.
struct View {
  Tick tick = -1;
  SequenceWindow applied;  ///< The snapshots that had taken effect.
  int delay = 0;           ///< Of interpolated entities, in subticks.
};
using ViewLog = Ring<View>;

struct ViewSample {
  enum class Status : std::uint8_t {
    drawn,
    absent,     ///< The client has not heard of the entity, or knows that it is gone.
    pending,    ///< The client has its state, but only for a later time than it draws.
    forgotten,  ///< Its snapshot is no longer kept.
  };
  Status status = Status::absent;
  std::uint8_t teleports = 0;
  ClientId controller = no_client;
  Tick age = 0;                     ///< From its snapshot to the time drawn.
  bool interpolated = false;        ///< A later snapshot was there too.
  bool is_settled = false;          ///< It is asleep, and will be drawn just so until its next record.
  SnapshotNumber first_state = -1;  ///< Of an entity that is pending.
  /// How many ticks it has been drawn with this parent, or with none, while that change fades. Otherwise 0.
  int ticks_with_parent = 0;
};

/// After an outage, fading all of a long jump would go on showing a pose that cannot fairly be hit.
inline float faded_share(const TypeInfo& type, float jump_m) {
  const float max_faded_m = type.type.view_bound_m / 2;
  return jump_m > max_faded_m ? max_faded_m / jump_m : 1;
}

/// What the snapshots applied at one tick did to an entity's pose.
struct ViewCorrection {
  enum class Kind : std::uint8_t { none, fades, cut };

  Tick tick = -1;
  Kind kind = Kind::none;       ///< After a `cut`, nothing earlier fades.
  std::int64_t continuity = 0;  ///< Of the snapshot before it.
  float faded_share = 1;
  float fade_ticks = 1;
};

/// One entity's recent jumps. A client draws every tick, and so works each out once instead of at each tick of its
/// fade.
class CorrectionCache {
 public:
  CorrectionCache(const Timing& timing, const TypeInfo& type, Memory memory)
      : stride_(type.interpolator.offset_count(Interpolator::Scope::correction)),
        jumps_(std::bit_ceil(static_cast<unsigned>(timing.fade)), memory),
        offsets_(jumps_.size() * stride_, memory) {}

  ViewCorrection& jump(Tick tick) { return jumps_[place(tick)]; }
  float* offset(Tick tick) { return offsets_.data() + place(tick) * stride_; }

 private:
  std::size_t place(Tick tick) const { return static_cast<std::size_t>(tick) & (jumps_.size() - 1); }

  std::size_t stride_;
  Vector<ViewCorrection> jumps_;
  Vector<float> offsets_;
};

/// Adds to `batch` the extrapolations that `sample_view` will need at `tick`, for a type that is drawn with no delay.
void plan_view(const MatchContext& context, SnapshotHistory& snapshots, const RecordLog& records, const ViewLog& views,
               Tick tick, ExtrapolationBatch& batch);

/// Writes `state` only when the result is `drawn`. A memo, which must be this viewer's alone, changes no result.
ViewSample sample_view(const MatchContext& context, SnapshotHistory& snapshots, const RecordLog& records,
                       const ViewLog& views, Tick tick, void* state, CorrectionCache* memo = nullptr);

}  // namespace fairshot::detail
