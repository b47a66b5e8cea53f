#pragma once

#include "client/replicas.hpp"
#include "fairshot/client.hpp"

namespace fairshot::detail {

/// What a client shows: a pose for each entity at each tick, and frames that only blend those.
class ClientScene final : public HitScene {
 public:
  ClientScene(const MatchContext& context, const Replicas& replicas, ClientId client);

  /// Own entities must have been stepped. False if some entity was too old to draw as the policy wants.
  bool pose_tick(const ViewLog& views, Tick tick);
  std::span<const EntityView> tick_entities() const { return tick_entities_; }

  void draw_frame(Tick tick, float fraction);
  std::span<const Drawn> frame() const { return frame_; }

  void select(Tick tick) override;
  Posed posed(std::uint32_t target, Tick tick) override { return replicas_.at(list_.targets[target].id.slot).at(tick); }

 private:
  const Replicas& replicas_;
  ClientId client_;
  ExtrapolationBatch batch_;
  Vector<EntityView> tick_entities_;
  Vector<Drawn> frame_;
  std::int64_t frame_number_ = 0;
};

}  // namespace fairshot::detail
