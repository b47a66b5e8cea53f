#include "views/parent_change.hpp"

#include "match/interactions.hpp"

namespace fairshot::detail {
namespace {

/// Copies the entity to `state`, and places it on its parent. Null if either is not drawn.
const TypeInfo* sample_placed(const MatchContext& context, ViewSource& source, EntityId id, Tick tick, void* state) {
  const std::optional<EntityView> entity = source.sample(id, tick, state);
  if (!entity) return nullptr;
  const TypeInfo& type = context.types[entity->type];
  if (entity->state != state) type.copy(state, entity->state);
  const auto read = [&](EntityId parent, void* scratch) { return source.sample(parent, tick, scratch); };
  return place_on_parent(context, type, state, read) ? &type : nullptr;
}

}  // namespace

void fade_parent_change(const MatchContext& context, ViewSource& source, EntityId id, const ViewSample& sample,
                        Tick tick, void* state) {
  if (sample.ticks_with_parent == 0) return;
  const Tick changed_at = tick + 1 - sample.ticks_with_parent;
  AnyState actual, shown, parent;
  if (sample_placed(context, source, id, changed_at - 1, &shown) == nullptr) return;
  const TypeInfo* type = sample_placed(context, source, id, changed_at, &actual);
  if (type == nullptr) return;

  Pose carried_on = type->roles.pose(&shown);
  carried_on.position += Vec3d(type->roles.velocity(&shown) * context.timing.dt_s);
  type->roles.set_pose(type->copy(&shown, &actual), carried_on);
  if (const EntityId parent_id = type->attachment.parent(&actual)) {
    const TypeInfo* parent_type = sample_placed(context, source, parent_id, changed_at, &parent);
    if (parent_type == nullptr) return;
    type->attachment.derive_local_pose(&shown, parent_type->roles.pose(&parent));
  }
  Offset jump;
  type->interpolator.difference(Interpolator::Scope::correction, &actual, &shown, jump.data());
  const float left = 1 - static_cast<float>(sample.ticks_with_parent) / static_cast<float>(context.timing.fade);
  const auto jump_m = static_cast<float>(length(carried_on.position - type->roles.position(&actual)));
  type->interpolator.nudge(Interpolator::Scope::correction, jump.data(), faded_share(*type, jump_m) * left, state);
}

}  // namespace fairshot::detail
