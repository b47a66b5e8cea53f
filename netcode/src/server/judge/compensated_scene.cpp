#include "server/judge/compensated_scene.hpp"

namespace fairshot::detail {

CompensatedScene::CompensatedScene(const MatchContext& context, const EntityStore& store, Vector<Clamp>* clamps)
    : HitScene(context),
      store_(store),
      clamps_(clamps),
      spare_list_(context.memory),
      computed_(context.memory),
      guessed_views_(context.memory, context.timing.history),
      flown_step_(context.memory) {
  // Both ends of the step, for as many targets as one shooter's rounds come near in ordinary play.
  constexpr std::size_t usual_poses = 32;
  std::size_t state_bytes = 0;
  for (const TypeInfo& type : context.types) state_bytes = std::max(state_bytes, type.state_bytes);
  while (computed_.size() < usual_poses) computed_.push_back({.state = StateArray(context.memory, state_bytes, 1)});
}

void CompensatedScene::select(Tick tick) {
  step_ = tick;
  computed_count_ = 0;
  const Selection wanted{tick, store_.revision(), look_back(tick)};
  if (!selection_.covers(wanted)) {
    std::swap(selection_, spare_selection_);
    std::swap(list_, spare_list_);
  }
  // Only the judging of rounds, which records clamps, can count on no edit having moved a target since.
  if (selection_.covers(wanted) && (clamps_ != nullptr || !store_.is_being_edited(tick))) return;
  selection_ = wanted;
  list_.clear();
  for (const Entity* entity : store_.slots()) {
    if (wanted.look_back > 0) {
      add_recent_path(*entity, tick - wanted.look_back, tick);
    } else {
      // A reconstructed pose is kept within its bound of the truth, so the truth is enough to cull by.
      add_target({entity->id, entity->type}, truth(*entity, tick - 1), truth(*entity, tick),
                 context_.settings.policy == Policy::reconstruct ? entity->type->view_bound_m : 0);
    }
  }
}

int CompensatedScene::look_back(Tick tick) const {
  if (!judges(Policy::rewind)) return 0;
  const ViewLog& views = viewer_->inbox.views();
  const int delay = std::max(views[viewed_tick(tick - 1)].delay, views[viewed_tick(tick)].delay);
  // Rounded up, so that few shooters need a longer list than the one before.
  return (delay / subticks + 2) | 7;
}

void CompensatedScene::add_recent_path(const Entity& entity, Tick first, Tick last) {
  if (entity.type->type.hull.empty()) return;
  constexpr double far = std::numeric_limits<double>::infinity();
  Vec3d low{far, far, far}, high = -low;
  for (Tick tick = first; tick <= last; ++tick) {
    const Posed then = truth(entity, tick);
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
  if (!judges(Policy::rewind) && !judges(Policy::reconstruct)) return truth(entity, tick);
  for (const Computed& each : std::span(computed_).first(computed_count_)) {
    if (each.target == target && each.tick == tick) return each.posed;
  }
  if (computed_count_ == computed_.size()) computed_.push_back({.state = StateArray(context_.memory)});
  Computed& result = computed_[computed_count_++];
  result.target = target;
  result.tick = tick;
  result.state.reset(entity.type->state_bytes, 1);
  return result.posed = judges(Policy::rewind) ? rewound(entity, tick, result.state[0])
                                               : reconstructed(entity, tick, result.state[0]);
}

Posed CompensatedScene::rewound(const Entity& entity, Tick tick, void* state) const {
  // A client draws its own entities in the present.
  const int delay = entity.owner == viewer_->id ? 0 : viewer_->inbox.views()[viewed_tick(tick)].delay;
  const Posed later = truth(entity, tick - delay / subticks);
  const Posed earlier = truth(entity, tick - delay / subticks - 1);
  if (delay % subticks == 0 || later.state == nullptr) return later;
  if (earlier.state == nullptr || earlier.teleports != later.teleports) return earlier;
  entity.type->interpolator.blend_from(earlier.state, 1 - static_cast<float>(delay % subticks) / subticks,
                                       entity.type->copy(state, later.state));
  return {state, later.teleports};
}

Posed CompensatedScene::reconstructed(Entity& entity, Tick tick, void* state) {
  const TypeInfo& type = *entity.type;
  const InputQueue& inbox = viewer_->inbox;
  const Posed real = truth(entity, tick);
  if (real.state == nullptr || entity.owner == viewer_->id) return real;

  // What can turn at once is far easier to hit in an old view, so a gap in the snapshots does not count for it.
  const ViewLog& settled_views = type.lead > 0 ? inbox.gapless_views() : inbox.views();
  const ViewLog* views = &settled_views;
  if (tick > inbox.settled_tick()) {
    for (Tick each = tick - context_.timing.fade; each <= tick; ++each) {
      guessed_views_[each] = settled_views[viewed_tick(each)];
      guessed_views_[each].tick = each;
    }
    views = &guessed_views_;
  }
  const Interest* interest = entity.id.slot < viewer_->interests.size() ? &viewer_->interests[entity.id.slot] : nullptr;
  ViewSample drawn;
  if (inbox.is_stale((*views)[tick])) {
    drawn.status = ViewSample::Status::forgotten;
  } else if (interest != nullptr && interest->generation == entity.id.generation) {
    drawn = sample_view(context_, entity.snapshots, interest->records, *views, tick, state);
    const auto newest_in = [&](const ViewLog& log) {
      return interest->records.all.within(log[viewed_tick(tick)].applied).last();
    };
    if (type.lead > 0 && newest_in(settled_views) != newest_in(inbox.views())) note_clamp(entity.id, Clamp::Cause::age);
  }
  if (drawn.status != ViewSample::Status::drawn) {
    // News of a spawn takes a while. After that, not knowing of an entity does not make it thin air.
    if (drawn.status == ViewSample::Status::absent && static_cast<double>(tick - entity.born) <= inbox.view_age_limit())
      return {};
    note_clamp(entity.id, Clamp::Cause::age);
    return real;
  }
  if (drawn.teleports != real.teleports || !type.roles.alive(real.state)) {
    if (type.roles.alive(state)) note_clamp(entity.id, Clamp::Cause::dead);
    return {};
  }
  const auto distance_m = static_cast<float>(length(type.roles.position(state) - type.roles.position(real.state)));
  if (distance_m > type.view_bound_m) {
    note_clamp(entity.id, Clamp::Cause::distance);
    type.interpolator.blend_from(real.state, type.view_bound_m / distance_m, state);
  }
  return {state, drawn.teleports};
}

bool CompensatedScene::allows(const Hit& hit, const Contact& contact, Vec3d muzzle) {
  const Entity& entity = *store_.slots()[hit.target.slot];
  // Only a player can be taken by surprise.
  if (viewer_ != nullptr && entity.owner != no_client &&
      !viewer_->guesses.could_have_fired(hit.round, muzzle, hit.point)) {
    note_clamp(hit.target, Clamp::Cause::unseen);
    return false;
  }
  if (!judges(Policy::reconstruct)) return true;
  const std::optional<MovingHull> real =
      moving_hull(*entity.type, truth(entity, hit.tick - 1), truth(entity, hit.tick));
  if (!real) return true;
  const Part& from = real->parts_from[contact.part_index];
  const Part& to = real->parts_to[contact.part_index];
  const Vec3f in_body = lerp(from.centre, to.centre, hit.fraction) +
                        rotate(lerp(from.orientation, to.orientation, hit.fraction), contact.point_in_part);
  const Vec3d true_point = lerp(real->from, real->to, hit.fraction).to_world(in_body);
  // The centre is within the bound already, but a turn can carry a wing tip or a limb past it. The centimetre lets a
  // pose that was moved onto the bound be hit.
  if (length(true_point - hit.point) > entity.type->view_bound_m + 0.01) {
    note_clamp(hit.target, Clamp::Cause::distance);
    return false;
  }
  if (!context_.settings.protect_cover ||
      context_.game.cast_world(cover_line_start(muzzle, hit.point, hit.velocity_mps), true_point) >= 1)
    return true;
  note_clamp(hit.target, Clamp::Cause::cover);
  return false;
}

void CompensatedScene::note_clamp(EntityId target, Clamp::Cause cause) {
  if (clamps_ != nullptr && viewer_ != nullptr) viewer_->note_clamp({viewer_->id, step_, target, cause}, *clamps_);
}

}  // namespace fairshot::detail
