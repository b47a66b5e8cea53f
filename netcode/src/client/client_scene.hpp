#pragma once

#include "client/replicas.hpp"
#include "fairshot/client.hpp"
#include "views/spacing.hpp"

namespace fairshot::detail {

/// What a client shows: a pose for each entity at each tick, and frames that only blend those.
class ClientScene final : public HitScene {
 public:
  ClientScene(const MatchContext& context, const Replicas& replicas, ClientId client);

  /// Predicted entities must have been stepped. The replicas include all that had become relevant by snapshot
  /// `introduced_through`. False if some entity was too old to draw as the policy wants.
  bool pose_tick(const ViewLog& views, Tick tick, SnapshotNumber introduced_through);
  std::span<const EntityView> tick_entities() const { return tick_entities_; }
  /// At the newest tick.
  bool is_drawn(EntityId id) const;
  /// Every entity that had become relevant by this snapshot has been drawn.
  SnapshotNumber drawn_through() const { return drawn_through_; }

  void draw_frame(float fraction);
  std::span<const Drawn> frame() const { return frame_; }

  void select(Tick tick) override;
  Posed posed(std::uint32_t target, Tick tick) override {
    return replicas_.at(list_.targets[target].id.slot).poses.at(tick);
  }

 private:
  /// The entities that had become relevant by `introduced_through` came in the snapshots up to `applied`.
  struct Introductions {
    SnapshotNumber introduced_through = -1, applied = -1;
  };

  /// Writes the state of the newest tick if the result is `drawn`.
  ViewSample pose(Replica& replica, const ViewLog& views, void* state);
  void keep_spacing(const ViewLog& views);
  void place_attached();
  /// Between the two newest ticks. The replica must be drawn.
  void* blend(const Replica& replica, float fraction, void* state) const;
  void carry_on(const Replica& replica, const void* before, void* state) const;

  const Replicas& replicas_;
  ClientId client_;
  bool must_interpolate_;
  ExtrapolationBatch batch_;
  Tick tick_ = -1;
  Vector<EntityView> tick_entities_;
  Introductions awaited_;
  SnapshotNumber drawn_through_ = -1;
  Vector<SpacedBody> spaced_;
  Vector<Drawn> frame_;
  std::int64_t frame_number_ = 0;
};

}  // namespace fairshot::detail
