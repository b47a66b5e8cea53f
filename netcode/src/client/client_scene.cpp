#include "client/client_scene.hpp"

namespace fairshot::detail {

ClientScene::ClientScene(const MatchContext& context, const Replicas& replicas, ClientId client)
    : HitScene(context),
      replicas_(replicas),
      client_(client),
      batch_(context),
      tick_entities_(context.memory),
      frame_(context.memory) {}

bool ClientScene::pose_tick(const ViewLog& views, Tick tick) {
  const Settings& settings = context_.settings;
  const bool must_interpolate =
      settings.policy == Policy::none || (settings.policy == Policy::rewind && settings.rewind_cap_ms == 0);
  bool well_fed = true;
  step_ = -1;
  tick_entities_.clear();
  batch_.reserve(std::bit_ceil(2 * replicas_.all().size()));
  for (Replica* replica : replicas_.all()) {
    if (replica->type != nullptr && replica->type->max_delay == 0 && replica->prediction == nullptr)
      plan_view(context_, replica->snapshots, replica->records, views, tick, batch_);
  }
  batch_.run(tick);
  for (Replica* replica : replicas_.all()) {
    if (replica->type == nullptr) continue;
    void* state = replica->poses.at_tick(tick);
    ViewSample pose;
    if (replica->prediction != nullptr && replica->prediction->started()) {
      replica->prediction->draw(state);
      pose = {.teleports = replica->prediction->teleports(), .owner = client_};
    } else {
      pose = sample_view(context_, replica->snapshots, replica->records, views, tick, state, &replica->jumps);
      if (pose.status != ViewSample::Status::drawn) continue;
      well_fed &= pose.interpolated || pose.age <= (must_interpolate ? 0 : context_.timing.max_extrapolation);
    }
    replica->shown[replica->place(tick)] = {tick, pose.teleports};
    tick_entities_.push_back({replica->id, replica->type->id, pose.owner, pose.teleports, state});
  }
  return well_fed;
}

void ClientScene::draw_frame(Tick tick, float fraction) {
  ++frame_number_;
  frame_.clear();
  for (const EntityView& entity : tick_entities_) {
    Replica& replica = replicas_.at(entity.id.slot);
    const TypeInfo& type = context_.types[entity.type];
    void* state = type.copy(replica.frame_state[0], entity.state);
    const Posed before = replica.at(tick - 1);
    if (before.state != nullptr && before.teleports == entity.teleports)
      type.interpolator.blend_from(before.state, fraction, state);

    const Pose pose = type.roles.pose(state);
    const bool teleported = replica.frame_number != frame_number_ - 1 || replica.frame_teleports != entity.teleports;
    frame_.push_back({{entity.id, entity.type, entity.owner, entity.teleports, state},
                      pose,
                      teleported ? pose : replica.frame_pose,
                      teleported});
    replica.frame_pose = pose;
    replica.frame_teleports = entity.teleports;
    replica.frame_number = frame_number_;
  }
}

void ClientScene::select(Tick tick) {
  if (std::exchange(step_, tick) == tick) return;
  list_.clear();
  for (const Replica* replica : replicas_.all()) {
    if (replica->type != nullptr) add_target({replica->id, replica->type}, replica->at(tick - 1), replica->at(tick), 0);
  }
}

}  // namespace fairshot::detail
