#include "server/judge/compensated_scene.hpp"

namespace fairshot::detail {
namespace {

/// A sweep culls this many targets in the time that the broad phase takes to start, or to look one segment up.
constexpr std::size_t targets_per_focus = 128, targets_per_segment = 8;

}  // namespace

CompensatedScene::CompensatedScene(const MatchContext& context, const EntityStore& store)
    : HitScene(context),
      store_(store),
      spare_list_(context.memory),
      slots_(context.memory),
      computed_(context.memory),
      views_(context, store),
      flown_step_(context.memory),
      barriers_(context, store) {
  // Both ends of the step, for as many targets as one shooter's rounds come near in ordinary play.
  constexpr std::size_t usual_poses = 32;
  while (computed_.size() < usual_poses)
    computed_.push_back({.state = StateArray(context.memory, context.largest_state_bytes, 1)});
}

CompensatedScene::CompensatedScene(const MatchContext& context, const EntityStore& store, const JumpLog& jumps)
    : CompensatedScene(context, store) {
  jumps_ = &jumps;
}

void CompensatedScene::select(Tick tick) {
  step_ = tick;
  computed_count_ = hull_count_ = 0;
  views_.start_query();
  for (const TypeInfo& type : context_.types) hull_count_ += type.type.hull.empty() ? 0 : store_.count_of(type);
  if (hull_count_ <= targets_per_focus) select_all();
}

void CompensatedScene::focus(const Segments& segments, double radius_m) {
  if (hull_count_ <= targets_per_focus) return;
  if (hull_count_ <= targets_per_segment * segments.count) return select_all();
  store_.paths().list_along(segments, slots_, [&](const TypeInfo& type) {
    return type.type.hull.empty() ? std::nullopt : std::optional(radius_m + type.radius_m + type.view_bound_m);
  });
  start_focus();
  list_targets();
}

void CompensatedScene::focus_on(EntityId id) {
  if (hull_count_ <= targets_per_focus) return;
  slots_.assign(store_.find(id) != nullptr ? 1 : 0, id.slot);
  start_focus();
  list_targets();
}

void CompensatedScene::start_focus() {
  if (selection_.tick >= 0) {
    std::swap(selection_, spare_selection_);
    std::swap(list_, spare_list_);
  }
  selection_ = {.look_back = look_back(step_)};
}

void CompensatedScene::select_all() {
  const Tick tick = step_;
  const Selection wanted{tick, store_.revision(), look_back(tick)};
  if (!selection_.covers(wanted)) {
    std::swap(selection_, spare_selection_);
    std::swap(list_, spare_list_);
  }
  // Only the judging of rounds can count on no edit having moved a target since.
  if (selection_.covers(wanted) && (jumps_ != nullptr || !store_.is_being_edited(tick))) return;
  selection_ = wanted;
  slots_.clear();
  for (const TypeInfo& type : context_.types) {
    if (!type.type.hull.empty()) store_.for_each_of(type, [&](const Entity& each) { slots_.push_back(each.id.slot); });
  }
  if (!std::ranges::is_sorted(slots_)) std::ranges::sort(slots_);
  list_targets();
}

void CompensatedScene::list_targets() {
  list_.clear();
  for (const std::uint16_t slot : slots_) {
    const Entity* entity = store_.slots()[slot];
    if (selection_.look_back > 0) {
      add_recent_path(*entity, step_ - selection_.look_back, step_);
    } else {
      // A view is kept within its bound of the truth, so the truth is enough to cull by.
      add_target({entity->id, entity->type}, store_.truth(*entity, step_ - 1), store_.truth(*entity, step_),
                 context_.policy.judging == Judging::view ? entity->type->view_bound_m : 0);
    }
  }
  selection_.first_ghost = list_.targets.size();
  if (jumps_ == nullptr) return;
  for (const JumpLog::Jump& jump : jumps_->recent()) {
    if (jump.tick > step_) break;
    list_.targets.push_back({jump.entity->id, jump.entity->type});
    list_.bounds.push_back(jump.bound_at(step_));
  }
}

int CompensatedScene::look_back(Tick tick) const {
  if (judging() != Judging::history) return 0;
  const ViewLog& views = viewer_->inputs().views().log();
  const int delay = std::max(ViewRebuilder::view_at(*viewer_, views, tick - 1).delay,
                             ViewRebuilder::view_at(*viewer_, views, tick).delay);
  // Rounded up, so that few shooters need a longer list than the one before.
  return (delay / subticks + 2) | 7;
}

void CompensatedScene::add_recent_path(const Entity& entity, Tick first, Tick last) {
  if (entity.type->type.hull.empty()) return;
  constexpr double far = std::numeric_limits<double>::infinity();
  Vec3d low{far, far, far}, high = -low;
  for (Tick tick = first; tick <= last; ++tick) {
    const Posed then = store_.truth(entity, tick);
    if (then.state == nullptr) continue;
    const Vec3d at = entity.type->roles.position(then.state);
    low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
  }
  if (low.x > high.x) return;
  constexpr float rounding_room = 1.001F;
  const Vec3d centre = (low + high) / 2.0;
  list_.targets.push_back({entity.id, entity.type});
  list_.bounds.push_back(
      {centre, centre, entity.type->radius_m + static_cast<float>(length(high - centre)) * rounding_room});
}

Posed CompensatedScene::posed(std::uint32_t target, Tick tick) {
  Entity& entity = *store_.slots()[list_.targets[target].id.slot];
  if (target >= selection_.first_ghost) {
    // Nothing can be hit there. Working out the view counts a clamp if the shooter still drew the entity there.
    AnyState drawn;
    if (judging() == Judging::view && tick == step_) reconstructed(entity, tick, &drawn);
    return {};
  }
  if (judging() == Judging::present) return store_.truth(entity, tick);
  for (const Computed& each : std::span(computed_).first(computed_count_)) {
    if (each.slot == entity.id.slot && each.tick == tick) return each.posed;
  }
  if (computed_count_ == computed_.size()) computed_.push_back({.state = StateArray(context_.memory)});
  Computed& result = computed_[computed_count_++];
  result.slot = entity.id.slot;
  result.tick = tick;
  result.state.reset(entity.type->state_bytes, 1);
  void* state = result.state[0];
  return result.posed =
             judging() == Judging::history
                 ? views_.placed(viewer_, *entity.type, views_.rewound(*viewer_, entity, tick, state), tick, state)
                 : reconstructed(entity, tick, state);
}

Posed CompensatedScene::reconstructed(Entity& entity, Tick tick, void* state) {
  const TypeInfo& type = *entity.type;
  const Posed real = store_.truth(entity, tick);
  if (real.state == nullptr || views_.is_predicted(*viewer_, entity, tick))
    return views_.placed(viewer_, type, real, tick, state);

  const ViewClaims& claims = viewer_->inputs().views();
  const ViewSample drawn = views_.sampled(*viewer_, claims.log_for(type), entity, tick, state);
  if (drawn.status != ViewSample::Status::drawn) {
    if (ViewRebuilder::may_be_unknown(*viewer_, entity, tick, drawn)) return {};
    // A round can fly on beyond what its shooter is sent.
    if (viewer_->replication().records(entity.id) != nullptr) note_clamp(entity.id, Clamp::Cause::age);
    return real;
  }
  if (type.lead > 0 &&
      claims.had_gap(viewer_->replication().records(entity.id)->all, std::min(tick, viewer_->inputs().settled_tick())))
    note_clamp(entity.id, Clamp::Cause::age);
  if (drawn.teleports != real.teleports || !type.roles.alive(real.state)) {
    if (type.roles.alive(state)) note_clamp(entity.id, Clamp::Cause::dead);
    return {};
  }
  const Posed placed = views_.placed(viewer_, type, {state, drawn.teleports}, tick, state);
  if (placed.state != nullptr && ViewRebuilder::bring_within_bound(type, real.state, state))
    note_clamp(entity.id, Clamp::Cause::distance);
  return placed;
}

bool CompensatedScene::allows(const Hit& hit, const Contact& contact, const Approach& approach) {
  const Entity& entity = *store_.slots()[hit.target.slot];
  barriers_.consider(hit, contact.part_index);
  const auto is_seen = [&](Vec3d point) {
    const Launch* launch = store_.launch_of(hit.round);
    return guesses_->could_have_fired(hit.round, approach.muzzle, point, barriers_) &&
           (launch == nullptr || guesses_->could_have_fired(launch->key, launch->position, point, barriers_));
  };
  const ClientId victim = store_.journal().controller_at(entity, hit.tick);
  // Only another player can be taken by surprise.
  if (guesses_ != nullptr && victim != no_client && victim != viewer_->id() &&
      !(is_seen(hit.point) && (!approach.first_stop || is_seen(*approach.first_stop))))
    return refuse(hit, Clamp::Cause::unseen);
  if (judging() != Judging::view) return true;
  const std::optional<Vec3d> true_point = barriers_.true_point();
  if (!true_point) return true;
  // The centre is within the bound already, but a turn can carry a wing tip or a limb past it. The centimetre lets a
  // pose that was moved onto the bound be hit.
  if (length(*true_point - hit.point) > entity.type->view_bound_m + 0.01) return refuse(hit, Clamp::Cause::distance);
  if (!context_.settings.protect_cover || !barriers_.covers(*true_point)) return true;
  return refuse(hit, Clamp::Cause::cover);
}

bool CompensatedScene::refuse(const Hit& hit, Clamp::Cause cause) {
  if (clamps_ != nullptr && viewer_ != nullptr) clamps_->push_back({{viewer_->id(), step_, hit.target, cause}, hit});
  return false;
}

void CompensatedScene::note_clamp(EntityId target, Clamp::Cause cause) {
  if (clamps_ != nullptr && viewer_ != nullptr) clamps_->push_back({{viewer_->id(), step_, target, cause}});
}

}  // namespace fairshot::detail
