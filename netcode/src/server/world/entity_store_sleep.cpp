// Which entities a tick takes time for: waking, falling asleep, and being forgotten.
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

void EntityStore::wake(Entity& entity) {
  entity.awake_through = tick_;
  if (!std::exchange(entity.is_asleep, false)) return;
  entity.final_tick = tick_;
  by_type_[entity.type->id].active.insert(entity.id.slot);
}

void EntityStore::wake_to_resimulate(Entity& entity) {
  if (!entity.states.is_held()) return;
  wake(entity);
  entity.states.let_go(tick_);
  outdate_views(entity);
}

void EntityStore::finish_trial(Entity& entity, const void* stepped) {
  if (std::memcmp(stepped, entity.states.at(tick_).state, entity.type->state_bytes) != 0) {
    entity.type->copy(entity.states.state(tick_), stepped);
  } else {
    entity.is_asleep = entity.awake_through < tick_;
  }
}

bool EntityStore::may_be_held(const Entity& entity, Tick tick) const {
  return entity.type->type.sleeps && entity.controller == no_client && entity.final_tick == tick &&
         !entity.type->attachment.parent(entity.states.at(tick).state);
}

void EntityStore::deactivate(Entity& entity) {
  by_type_[entity.type->id].active.erase(entity.id.slot);
  lapsed_.insert(entity.id.slot);
}

void EntityStore::forget(Entity& entity) {
  deactivate(entity);
  by_type_[entity.type->id].all.erase(entity.id.slot);
  paths_.remove(entity);
  entity.states.release_ring();
  entity.snapshots.release();
}

bool EntityStore::advance(Entity& entity) {
  PoseHistory& states = entity.states;
  const Tick last = tick_ - 1;
  if (!entity.is_live()) {
    if (!remembers(entity.last_tick)) forget(entity);
    return false;
  }
  if (entity.is_asleep) {
    if (states.held_since() > entity.spawn_tick && remembers(states.held_since() - 1)) return false;
    states.release_ring();
    paths_.tighten(entity, last);
    deactivate(entity);
    return false;
  }
  paths_.age(entity, last);
  if (!may_be_held(entity, last)) {
    states.let_go(last);
  } else if (!states.is_held()) {
    states.hold(last, states.at(last));
  } else {
    return true;
  }
  outdate_views(entity);
  return true;
}

void EntityStore::begin_tick(Vector<Entity*>& awake) {
  ++tick_;
  ++revision_;
  while (held_spawns_.holds(held_spawns_.begin()) && !remembers(held_spawns_[held_spawns_.begin()]->spawn_tick))
    held_spawns_.drop_before(held_spawns_.begin() + 1);
  awake.clear();
  for (const TypeInfo& type : context_.types) {
    for_each_active(type, [&](Entity& entity) {
      if (advance(entity)) awake.push_back(&entity);
    });
  }
}

}  // namespace fairshot::detail
