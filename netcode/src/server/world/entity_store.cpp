#include "server/world/entity_store.hpp"

namespace fairshot::detail {
namespace {

/// Enough for a few shooters of different delays at once, each with the jumps that it is fading.
SnapshotHistory::Capacity shared_tracks(const MatchContext& context, const TypeInfo& type) {
  return context.settings.policy == Policy::reconstruct && !type.type.hull.empty() ? SnapshotHistory::Capacity{16, 8}
                                                                                   : SnapshotHistory::Capacity{};
}

}  // namespace

Entity::Entity(const MatchContext& context)
    : states(context.memory),
      before_edit(context.memory),
      marks(context.memory, context.timing.history),
      snapshots(context, context.memory) {}

EntityStore::EntityStore(const MatchContext& context, Tick first_tick)
    : context_(context),
      tick_(first_tick),
      storage_(context.memory),
      slots_(context.memory),
      freed_slots_(context.memory),
      live_views_(context.memory) {}

Entity* EntityStore::live_entity(EntityId id) const {
  return id.slot < slots_.size() && slots_[id.slot]->live && slots_[id.slot]->id == id ? slots_[id.slot] : nullptr;
}

bool EntityStore::has_lived_since(EntityId id, Tick tick) const {
  const Entity* entity = live_entity(id);
  if (entity == nullptr) return false;
  for (Tick each = tick_; each >= std::max(tick, entity->born) && remembers(each); --each) {
    if (!entity->type->roles.alive(entity->states.at_tick(each))) return false;
  }
  return true;
}

bool EntityStore::died_between(EntityId id, Tick first, Tick last) const {
  const Entity& entity = *live_entity(id);
  const auto is_alive = [&](Tick tick) { return entity.type->roles.alive(entity.states.at_tick(tick)); };
  for (Tick each = first; each <= last; ++each) {
    if (!is_alive(each) && is_alive(each - 1)) return true;
  }
  return false;
}

std::span<const EntityView> EntityStore::entities() const {
  if (!std::exchange(live_views_current_, true)) {
    live_views_.clear();
    for (const Entity* entity : slots_) {
      if (entity->live) live_views_.push_back(entity->view(tick_));
    }
  }
  return live_views_;
}

void EntityStore::list(Tick tick, Vector<EntityView>& views) const {
  views.clear();
  if (!remembers(tick)) return;
  for (const Entity* entity : slots_) {
    if (entity->exists_at(tick)) views.push_back(entity->view(tick));
  }
}

std::optional<EntityView> EntityStore::find(EntityId id) const {
  const Entity* entity = live_entity(id);
  return entity != nullptr ? std::optional(entity->view(tick_)) : std::nullopt;
}

void* EntityStore::edit(EntityId id) {
  Entity* entity = live_entity(id);
  if (entity == nullptr) return nullptr;
  void* state = entity->states.at_tick(tick_);
  edited_tick_ = tick_;
  // Only an owned entity is ever replayed.
  if (entity->owner != no_client && !std::exchange(entity->marks[tick_].edited, true)) {
    entity->before_edit.reset(entity->type->state_bytes, context_.timing.history);
    entity->type->copy(entity->before_edit.at_tick(tick_), state);
  }
  return state;
}

EntityId EntityStore::spawn(TypeId type, const void* state, ClientId owner) {
  if (type >= context_.types.size()) return {};
  Entity* entity = nullptr;
  if (!freed_slots_.empty() && !remembers(slots_[freed_slots_.front()]->last)) {
    entity = slots_[freed_slots_.front()];
    freed_slots_.pop_front();
  } else if (slots_.size() < max_entities) {
    entity = &storage_.emplace_back(context_);
    entity->id.slot = static_cast<std::uint16_t>(slots_.size());
    slots_.push_back(entity);
  } else {
    return {};
  }
  entity->id.generation = static_cast<std::uint16_t>(entity->id.generation % 0xffff + 1);
  entity->type = &context_.types[type];
  entity->live = true;
  entity->owner = owner;
  entity->born = entity->owned_since = tick_;
  entity->last = max_tick;
  entity->rounds_fired = 0;
  entity->states.reset(entity->type->state_bytes, context_.timing.history);
  entity->type->copy(entity->states.at_tick(tick_), state);
  entity->marks[tick_] = {.owner = owner};
  entity->snapshots.reset(entity->id, *entity->type, shared_tracks(context_, *entity->type));
  entity->snapshots.reserve();
  live_views_current_ = false;
  ++revision_;
  return entity->id;
}

void EntityStore::remove(EntityId id) {
  Entity* entity = live_entity(id);
  if (entity == nullptr) return;
  entity->live = false;
  entity->last = tick_;
  freed_slots_.push_back(id.slot);
  live_views_current_ = false;
}

void EntityStore::set_owner(EntityId id, ClientId owner) {
  Entity* entity = live_entity(id);
  if (entity == nullptr || entity->owner == owner) return;
  entity->owner = entity->marks[tick_].owner = owner;
  entity->owned_since = tick_;
  live_views_current_ = false;
}

void EntityStore::teleport(EntityId id) {
  if (edit(id) == nullptr) return;
  Entity::Mark& mark = slots_[id.slot]->marks[tick_];
  if (!std::exchange(mark.teleported, true)) ++mark.teleports;
  live_views_current_ = false;
  ++revision_;
}

void EntityStore::begin_tick() {
  ++tick_;
  ++revision_;
  live_views_current_ = false;
  for (Entity* entity : slots_) {
    if (!entity->live) continue;
    entity->marks[tick_] = {.owner = entity->owner, .teleports = entity->marks[tick_ - 1].teleports};
    entity->type->copy(entity->states.at_tick(tick_), entity->states.at_tick(tick_ - 1));
  }
}

void EntityStore::replay(Entity& entity, Step& step, StepItem item) {
  const TypeInfo& type = *entity.type;
  AnyState stepped;
  item.state = type.copy(&stepped, entity.states.at_tick(step.tick - 1));
  context_.game.step(type.id, step, {&item, 1});

  const Entity::Mark mark = entity.marks[step.tick];
  if (mark.teleported) return;
  void* state = entity.states.at_tick(step.tick);
  if (mark.edited) {
    AnyState before;
    type.copy(&before, entity.before_edit.at_tick(step.tick));
    type.copy(entity.before_edit.at_tick(step.tick), &stepped);
    type.edits.repeat(EditKind::relative, &before, state, &stepped);
  }
  type.copy(state, &stepped);
}

}  // namespace fairshot::detail
