#include "client/client_scene.hpp"

#include "match/interactions.hpp"
#include "views/parent_change.hpp"

namespace fairshot::detail {
namespace {

class ReplicaViews final : public ViewSource {
 public:
  ReplicaViews(const MatchContext& context, const Replicas& replicas, const ViewLog& views)
      : context_(context), replicas_(replicas), views_(views) {}
  virtual ~ReplicaViews() = default;

  std::optional<EntityView> sample(EntityId id, Tick tick, void* scratch) override {
    if (replicas_.find(id) == nullptr) return std::nullopt;
    Replica& replica = replicas_.at(id.slot);
    Posed posed = replica.prediction != nullptr ? replica.prediction->at(tick) : Posed{};
    if (posed.state == nullptr) {
      const ViewSample drawn = sample_view(context_, replica.snapshots, replica.records, views_, tick, scratch);
      if (drawn.status != ViewSample::Status::drawn) return std::nullopt;
      posed = {scratch, drawn.teleports};
    }
    return EntityView{.id = id, .type = replica.type->id, .teleports = posed.teleports, .state = posed.state};
  }

 private:
  const MatchContext& context_;
  const Replicas& replicas_;
  const ViewLog& views_;
};

}  // namespace

ClientScene::ClientScene(const MatchContext& context, Replicas& replicas, ClientId client)
    : HitScene(context),
      replicas_(replicas),
      client_(client),
      must_interpolate_(context.policy.drawing == Drawing::interpolated && !caps_delay(context.settings)),
      batch_(context),
      tick_entities_(context.memory),
      spaced_(context.memory),
      frame_(context.memory),
      merged_(context.memory),
      dormant_slots_(with_room<std::uint16_t>(context.has_sleepers ? 64 : 0, context.memory)) {}

void ClientScene::carry_on(const Replica& replica, const void* before, void* state) const {
  QuietStep step(context_, tick_, Reason::extrapolate);
  const StepItem item{replica.id, replica.type->copy(state, before)};
  context_.game.step(replica.type->id, step, {&item, 1});
}

// A handover moves an entity between two sources of poses, at different times: prediction and snapshots. It goes on as
// it was drawn until the other has a pose for it, and then the difference fades.
ViewSample ClientScene::pose(Replica& replica, const ViewLog& views, void* state) {
  const TypeInfo& type = *replica.type;
  const bool is_predicted = replica.prediction != nullptr && replica.prediction->started();
  ViewSample sample;
  if (is_predicted) {
    if (replica.prediction->is_removed()) return {};
    sample = {.status = ViewSample::Status::drawn,
              .teleports = replica.prediction->draw(state).teleports,
              .controller = replica.prediction->is_shared() ? no_client : client_};
  } else {
    std::optional<CorrectionCache>& memo = replica.motion->corrections;
    if (!memo && replica.snapshots.has_moved()) memo.emplace(context_.timing, type, replica.memory);
    sample = sample_view(context_, replica.snapshots, replica.records, views, tick_, state, memo ? &*memo : nullptr);
    ReplicaViews sampled(context_, replicas_, views);
    fade_parent_change(context_, sampled, replica.id, sample, tick_, state);
  }
  if (sample.status != ViewSample::Status::drawn && replica.prediction != nullptr)
    sample = {.status = ViewSample::Status::pending, .controller = replica.controller};

  const Posed before = replica.poses.at(tick_ - 1);
  if (sample.status != ViewSample::Status::drawn) {
    const bool is_handed_over =
        replica.prediction != nullptr || tick_ - replica.last_predicted < context_.timing.history;
    if (sample.status != ViewSample::Status::pending || !is_handed_over || before.state == nullptr) return sample;
    carry_on(replica, before.state, state);
    replica.source = Replica::Source::carried_on;
    return {.status = ViewSample::Status::drawn, .teleports = before.teleports, .controller = sample.controller};
  }
  if (is_predicted) replica.last_predicted = tick_;
  const auto source = is_predicted ? Replica::Source::prediction : Replica::Source::snapshots;
  const bool changes_source = std::exchange(replica.source, source) != source;
  FadingOffset& handover = replica.motion->handover;
  if (before.state == nullptr || !type.is_continuous(before, {state, sample.teleports})) {
    handover.stop();
  } else if (changes_source && context_.timing.fade > 1) {
    AnyState shown;
    carry_on(replica, before.state, &shown);
    // Twice the time between the sources, so that the entity never seems to move at under half its speed.
    const int delay_ticks = std::min(views[tick_].delay, type.max_delay) / subticks;
    handover.start(type, state, &shown, context_.timing.fade + 2 * delay_ticks);
  }
  handover.advance();
  handover.apply(type, state);
  return sample;
}

void ClientScene::resume(Replica& replica) const {
  replica.poses.let_go(tick_ - 1);
  replica.last_drawn = tick_ - 1;
  replica.frame_number = frame_number_;
}

// Its one state has to serve for all the ticks that are kept, and for the motion vector of the next frame.
bool ClientScene::settle(Replica& replica, const ViewSample& sample) {
  const TypeInfo& type = *replica.type;
  const Posed before = replica.poses.at(tick_ - 1), now = replica.poses.at(tick_);
  const bool is_same = before.state != nullptr && before.teleports == now.teleports &&
                       std::memcmp(before.state, now.state, type.state_bytes) == 0;
  // One that keeps its spacing is moved by others.
  if (!sample.is_settled || type.type.spacing_m > 0) {
    replica.settled_since = max_tick;
  } else if (!is_same || replica.settled_since > tick_) {
    replica.settled_since = tick_;
  }
  const Tick since = replica.settled_since;
  if (frame_tick_ <= since || replica.poses.holds(since - 1)) return false;
  replicas_.put_to_sleep(replica, tick_);
  const EntityView view{replica.id, type.id, replica.controller, now.teleports, replica.poses.at(tick_).state};
  merged_.show(view, replica.scene_place);
  merged_.draw({view, replica.frame_pose, replica.frame_pose}, replica.scene_place);
  return true;
}

void ClientScene::merge_tick() {
  auto shown = tick_entities_.begin();
  for (Replica* replica : replicas_.active()) {
    if (replica->phase == Replica::Phase::dormant) continue;
    if (shown != tick_entities_.end() && shown->id.slot == replica->id.slot) {
      merged_.show(*shown++, replica->scene_place);
    } else {
      merged_.hide(replica->id.slot, replica->scene_place);
    }
  }
}

bool ClientScene::pose_tick(const ViewLog& views, Tick tick, Introduced introduced) {
  tick_ = tick;
  step_ = -1;
  // A frame from before the clock went back shows none of the ticks that are posed again.
  frame_tick_ = std::min(frame_tick_, tick - 1);
  tick_entities_.clear();
  batch_.reserve(std::bit_ceil(2 * replicas_.active().size()));
  for (Replica* replica : replicas_.active()) {
    if (replica->type != nullptr && replica->type->max_delay == 0 && replica->prediction == nullptr)
      plan_view(context_, replica->snapshots, replica->records, views, tick, batch_);
  }
  batch_.run(tick);

  bool well_fed = true;
  SnapshotNumber oldest_pending = max_tick;
  for (Replica* replica : replicas_.active()) {
    if (replica->type == nullptr) {
      replicas_.mark_departed(*replica);
      continue;
    }
    if (replica->poses.is_held()) resume(*replica);
    void* state = replica->poses.storage(tick);
    const ViewSample sample = pose(*replica, views, state);
    if (sample.status == ViewSample::Status::pending) oldest_pending = std::min(oldest_pending, sample.first_state);
    // A replay still finds it among its neighbours, for as long as its poses are kept.
    if (sample.status == ViewSample::Status::absent && replica->prediction == nullptr &&
        replica->last_drawn <= tick - static_cast<Tick>(replica->poses.ticks()))
      replicas_.mark_departed(*replica);
    if (sample.status != ViewSample::Status::drawn) continue;
    well_fed &= sample.interpolated || sample.age <= (must_interpolate_ ? 0 : context_.timing.max_extrapolation);
    replica->poses.record(tick, sample.teleports);
    replica->controller = sample.controller;
    replica->last_drawn = tick;
    if (replica->type->type.sleeps && settle(*replica, sample)) continue;
    tick_entities_.push_back({replica->id, replica->type->id, sample.controller, sample.teleports, state});
  }
  if (context_.has_spacing) keep_spacing(views);
  if (context_.has_interactions) place_attached();
  if (context_.has_sleepers) merge_tick();
  replicas_.drop_inactive();

  // One mark waits at a time, so that a stream of spawns cannot keep putting it off.
  if (oldest_pending > awaited_.applied) {
    drawn_ = awaited_.introduced;
    awaited_ = {introduced, views[tick].applied.newest()};
    if (oldest_pending > awaited_.applied) drawn_ = introduced;
  }
  return well_fed;
}

void ClientScene::keep_spacing(const ViewLog& views) {
  spaced_.clear();
  spaced_.reserve(tick_entities_.capacity());
  for (const EntityView& entity : tick_entities_) {
    Replica& replica = replicas_.at(entity.id.slot);
    if (keeps_spacing(context_, *replica.type) && replica.prediction == nullptr &&
        takes_up_space(*replica.type, entity.state))
      spaced_.emplace_back(entity.id, *replica.type, Posed{entity.state, entity.teleports});
  }
  ReplicaViews sampled(context_, replicas_, views);
  for (SpacedBody& body : spaced_)
    body.give_way(spaced_, sampled, tick_, replicas_.at(body.id().slot).poses.state(tick_));
}

// A predicted entity whose parent is unknown stays where it last was. Any other has no place to be drawn.
void ClientScene::place_attached() {
  const auto read = [&](EntityId id, void* /*scratch*/) -> std::optional<EntityView> {
    if (!is_drawn(id)) return std::nullopt;
    const Replica& parent = replicas_.at(id.slot);
    return EntityView{.id = id, .type = parent.type->id, .state = parent.poses.at(tick_).state};
  };
  std::erase_if(tick_entities_, [&](const EntityView& entity) {
    Replica& replica = replicas_.at(entity.id.slot);
    if (place_on_parent(context_, *replica.type, replica.poses.state(tick_), read) || replica.prediction != nullptr)
      return false;
    replica.poses.forget(tick_);
    return true;
  });
}

bool ClientScene::is_drawn(EntityId id) const {
  const Replica* replica = replicas_.find(id);
  return replica != nullptr && replica->poses.holds(tick_);
}

void* ClientScene::blend(const Replica& replica, float fraction, void* state) const {
  const TypeInfo& type = *replica.type;
  const Posed before = replica.poses.at(tick_ - 1), after = replica.poses.at(tick_);
  type.copy(state, after.state);
  if (before.state != nullptr && before.teleports == after.teleports)
    type.interpolator.blend_from(before.state, fraction, state);
  return state;
}

void ClientScene::draw_frame(float fraction) {
  ++frame_number_;
  frame_tick_ = tick_;
  frame_.clear();
  const auto read_blended = [&](EntityId id, void* scratch) -> std::optional<EntityView> {
    if (!is_drawn(id)) return std::nullopt;
    const Replica& parent = replicas_.at(id.slot);
    return EntityView{.id = id, .type = parent.type->id, .state = blend(parent, fraction, scratch)};
  };
  for (const EntityView& entity : tick_entities_) {
    Replica& replica = replicas_.at(entity.id.slot);
    const TypeInfo& type = context_.types[entity.type];
    void* state = blend(replica, fraction, replica.motion->frame_state[0]);
    if (type.attachment.parent(state)) {
      // On a parent that turns, the way between two ticks is an arc.
      const Posed before = replica.poses.at(tick_ - 1);
      if (before.state != nullptr && type.is_continuous(before, replica.poses.at(tick_)))
        place_on_parent(context_, type, state, read_blended);
    }
    frame_.push_back({{entity.id, entity.type, entity.owner, entity.teleports, state}, type.roles.pose(state)});
  }
  if (context_.has_spacing) keep_frame_spacing(context_, client_, frame_);
  for (Drawn& drawn : frame_) {
    Replica& replica = replicas_.at(drawn.id.slot);
    drawn.teleported = replica.frame_number != frame_number_ - 1 || replica.frame_teleports != drawn.teleports;
    drawn.previous_pose = drawn.teleported ? drawn.pose : replica.frame_pose;
    replica.frame_pose = drawn.pose;
    replica.frame_teleports = drawn.teleports;
    replica.frame_number = frame_number_;
    if (context_.has_sleepers) merged_.draw(drawn, replica.scene_place);
  }
}

void ClientScene::select(Tick tick) {
  if (std::exchange(step_, tick) == tick) return;
  list_.clear();
  for (const Replica* replica : replicas_.active()) {
    if (replica->type != nullptr)
      add_target({replica->id, replica->type}, replica->poses.at(tick - 1), replica->poses.at(tick), 0);
  }
  active_targets_ = list_.targets.size();
}

void ClientScene::focus(const Segments& segments, double radius_m) {
  if (!replicas_.has_dormant()) return;
  dormant_slots_.clear();
  for_each_box_along(segments, radius_m, [&](const Box& area) { replicas_.append_dormant(area, dormant_slots_); });
  sort_without_repeats(dormant_slots_);
  list_dormant();
}

void ClientScene::focus_on(EntityId entity) {
  const Replica* replica = replicas_.find(entity);
  dormant_slots_.assign(replica != nullptr && replica->phase == Replica::Phase::dormant ? 1 : 0, entity.slot);
  list_dormant();
}

void ClientScene::list_dormant() {
  list_.targets.resize(active_targets_), list_.bounds.resize(active_targets_);
  for (const std::uint16_t slot : dormant_slots_) {
    const Replica& replica = replicas_.at(slot);
    add_target({replica.id, replica.type}, replica.poses.at(step_ - 1), replica.poses.at(step_), 0);
  }
}

}  // namespace fairshot::detail
