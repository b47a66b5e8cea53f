#pragma once

#include "client/merged_scene.hpp"
#include "client/replicas.hpp"
#include "fairshot/client.hpp"
#include "snapshots/introduced.hpp"
#include "views/spacing.hpp"

namespace fairshot::detail {

/// What a client shows: a pose for each entity at each tick, and frames that only blend those.
class ClientScene final : public HitScene {
 public:
  ClientScene(const MatchContext& context, Replicas& replicas, ClientId client);

  /// Predicted entities must have been stepped. The replicas include what is `introduced`. False if some entity was too
  /// old to draw as the policy wants.
  bool pose_tick(const ViewLog& views, Tick tick, Introduced introduced);
  std::span<const EntityView> tick_entities() const {
    return context_.has_sleepers ? merged_.tick_entities() : tick_entities_;
  }
  /// At the newest tick.
  bool is_drawn(EntityId id) const;
  /// What has been drawn too.
  Introduced drawn() const { return drawn_; }

  void draw_frame(float fraction);
  std::span<const Drawn> frame() const { return context_.has_sleepers ? merged_.frame() : frame_; }

  void select(Tick tick) override;
  void focus(const Segments& segments, double radius_m) override;
  void focus_on(EntityId entity) override;
  Posed posed(std::uint32_t target, Tick tick) override {
    return replicas_.at(list_.targets[target].id.slot).poses.at(tick);
  }

 private:
  /// What is `introduced` came in the snapshots up to `applied`.
  struct Introductions {
    Introduced introduced;
    SnapshotNumber applied = -1;
  };

  /// Writes the state of the newest tick if the result is `drawn`.
  ViewSample pose(Replica& replica, const ViewLog& views, void* state);
  /// For a replica that was dormant at the last tick.
  void resume(Replica& replica) const;
  /// After it has been posed. Returns whether it has become dormant.
  bool settle(Replica& replica, const ViewSample& sample);
  void merge_tick();
  /// Lists `dormant_slots_` after the active targets.
  void list_dormant();
  void keep_spacing(const ViewLog& views);
  void place_attached();
  /// Between the two newest ticks. The replica must be drawn.
  void* blend(const Replica& replica, float fraction, void* state) const;
  void carry_on(const Replica& replica, const void* before, void* state) const;

  Replicas& replicas_;
  ClientId client_;
  bool must_interpolate_;
  ExtrapolationBatch batch_;
  Tick tick_ = -1;
  Vector<EntityView> tick_entities_;  ///< Of the active replicas, as is `frame_`.
  Introductions awaited_;
  Introduced drawn_;
  Vector<SpacedBody> spaced_;
  Vector<Drawn> frame_;
  std::int64_t frame_number_ = 0;
  Tick frame_tick_ = -1;
  MergedScene merged_;
  std::size_t active_targets_ = 0;
  Vector<std::uint16_t> dormant_slots_;
};

}  // namespace fairshot::detail
