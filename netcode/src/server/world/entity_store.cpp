#include "server/world/entity_store.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// Enough for a few shooters of different delays at once, each with the corrections that it is fading.
SnapshotHistory::Capacity shared_tracks(const MatchContext& context, const TypeInfo& type) {
  const bool rebuilds_views = context.policy.judging == Judging::view && !type.type.hull.empty();
  return rebuilds_views ? SnapshotHistory::Capacity{16, 8} : SnapshotHistory::Capacity{};
}

}  // namespace

EntityStore::EntityStore(const MatchContext& context, Tick first_tick)
    : context_(context),
      tick_(first_tick),
      storage_(context.memory),
      slots_(context.memory),
      removed_(context.memory),
      journal_(context),
      live_views_(context.memory) {}

Entity* EntityStore::find(EntityId id) const {
  return id.slot < slots_.size() && slots_[id.slot]->id == id ? slots_[id.slot] : nullptr;
}

Entity* EntityStore::find_live(EntityId id) const {
  Entity* entity = find(id);
  return entity != nullptr && entity->is_live() ? entity : nullptr;
}

EntityView EntityStore::view(const Entity& entity, Tick tick) const {
  const Posed posed = entity.states.at(tick);
  assert(posed.state != nullptr);
  return {entity.id, entity.type->id, journal_.controller_at(entity, tick), posed.teleports, posed.state};
}

std::span<const EntityView> EntityStore::live_views() const {
  if (!std::exchange(live_views_current_, true)) {
    live_views_.clear();
    for (const Entity* entity : slots_) {
      if (entity->is_live()) live_views_.push_back(view(*entity, tick_));
    }
  }
  return live_views_;
}

void EntityStore::list(Tick tick, Vector<EntityView>& views) const {
  views.clear();
  if (!remembers(tick)) return;
  for (const Entity* entity : slots_) {
    if (entity->exists_at(tick)) views.push_back(view(*entity, tick));
  }
}

bool EntityStore::has_lived_since(EntityId id, Tick tick) const {
  const Entity* entity = find_live(id);
  if (entity == nullptr) return false;
  for (Tick each = tick_; each >= std::max(tick, entity->spawn_tick) && remembers(each); --each) {
    if (!entity->is_alive_at(each)) return false;
  }
  return true;
}

bool EntityStore::died_between(const Entity& entity, Tick first, Tick last) {
  assert(first > entity.spawn_tick);
  for (Tick each = first; each <= std::min(last, entity.last_tick); ++each) {
    if (!entity.is_alive_at(each) && entity.is_alive_at(each - 1)) return true;
  }
  return false;
}

void EntityStore::count_controlled(const Entity& entity, ClientId before, ClientId after) {
  if (before != no_client) --controlled_count_;
  if (after != no_client) journal_.expect_changes(++controlled_count_, *entity.type);
}

Entity* EntityStore::spawn(const TypeInfo& type, const void* state, ClientId controller) {
  Entity* entity = nullptr;
  if (removed_.holds(removed_.begin()) && !remembers(removed_[removed_.begin()]->last_tick)) {
    entity = removed_[removed_.begin()];
    removed_.drop_before(removed_.begin() + 1);
  } else if (slots_.size() < max_entities) {
    entity = &storage_.emplace_back(context_);
    entity->id.slot = static_cast<std::uint16_t>(slots_.size());
    slots_.push_back(entity);
  } else {
    return nullptr;
  }
  entity->id.generation = static_cast<std::uint16_t>(entity->id.generation % 0xffff + 1);
  entity->type = &type;
  entity->controller = controller;
  entity->spawn_tick = entity->final_tick = entity->controlled_since = tick_;
  entity->last_tick = max_tick;
  entity->rounds_fired = 0;
  entity->states.reset(type.state_bytes, context_.timing.history);
  type.copy(entity->states.record(tick_, 0), state);
  entity->snapshots.reset(entity->id, type, shared_tracks(context_, type));
  entity->snapshots.reserve();
  journal_.note_spawn(*entity, tick_);
  count_controlled(*entity, no_client, controller);
  live_views_current_ = false;
  ++revision_;
  return entity;
}

void EntityStore::remove(Entity& entity) {
  journal_.note_removal(entity, tick_);
  count_controlled(entity, entity.controller, no_client);
  entity.last_tick = tick_;
  removed_[removed_.append(1)] = &entity;
  live_views_current_ = false;
}

void EntityStore::set_controller(Entity& entity, ClientId controller) {
  if (entity.controller == controller) return;
  journal_.note_controller(entity, tick_);
  count_controlled(entity, entity.controller, controller);
  entity.controller = controller;
  entity.controlled_since = tick_;
  live_views_current_ = false;
}

void* EntityStore::edit(Entity& entity) {
  edited_tick_ = tick_;
  journal_.note_edit(entity, tick_);
  return entity.states.state(tick_);
}

void EntityStore::change(Entity& entity, World::ChangeFunction function, Bytes argument) {
  edited_tick_ = tick_;
  journal_.apply(entity, tick_, function, argument);
}

void EntityStore::teleport(Entity& entity) {
  journal_.note_teleport(entity, tick_);
  const Posed before = entity.states.at(tick_ - 1);
  entity.states.record(tick_, static_cast<std::uint8_t>(before.teleports + 1));
  live_views_current_ = false;
  ++revision_;
}

void EntityStore::begin_tick() {
  ++tick_;
  ++revision_;
  live_views_current_ = false;
  for (Entity* entity : slots_) {
    if (!entity->is_live()) continue;
    const Posed before = entity->states.at(tick_ - 1);
    entity->type->copy(entity->states.record(tick_, before.teleports), before.state);
  }
}

void* EntityStore::roll_back(Entity& entity, Tick tick) {
  ++revision_;
  return entity.type->copy(entity.states.state(tick), entity.states.state(tick - 1));
}

std::optional<Error> EntityStore::validate() const {
  std::size_t controlled = 0;
  std::int64_t removed = 0;
  for (const Entity* entity : slots_) {
    FAIRSHOT_INVARIANT(entity->id && slots_[entity->id.slot] == entity);
    const Tick newest = std::min(entity->last_tick, tick_);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->controlled_since && entity->controlled_since <= newest);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->final_tick && entity->final_tick <= newest);
    FAIRSHOT_INVARIANT(entity->final_tick == newest || entity->final_tick >= tick_ - context_.timing.late_window);
    FAIRSHOT_INVARIANT(entity->states.holds(entity->final_tick) && entity->states.holds(newest));
    FAIRSHOT_INVARIANT(!entity->states.holds(newest + 1) && !entity->states.holds(entity->spawn_tick - 1));
    if (std::optional<Error> broken = journal_.validate(*entity)) return broken;
    controlled += entity->is_live() && entity->controller != no_client ? 1 : 0;
    removed += entity->is_live() ? 0 : 1;
  }
  FAIRSHOT_INVARIANT(controlled == controlled_count_);
  FAIRSHOT_INVARIANT(removed == removed_.end() - removed_.begin());
  return std::nullopt;
}

}  // namespace fairshot::detail
