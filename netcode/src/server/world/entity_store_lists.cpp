// The lists of entities that the game and the server's caller are given.
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

std::span<const EntityView> EntityStore::live_views() const {
  if (!std::exchange(live_.is_current, true)) {
    live_.views.clear();
    for (const Entity* entity : slots_) {
      if (entity->is_live()) live_.views.push_back(view(*entity, tick_));
    }
  }
  return live_.views;
}

std::span<const EntityView> EntityStore::live_views(const TypeInfo& type) const {
  auto& [views, is_current] = by_type_[type.id].live;
  if (!std::exchange(is_current, true)) {
    views.clear();
    for_each_of(type, [&list = views, this](const Entity& entity) {
      if (entity.is_live()) list.push_back(view(entity, tick_));
    });
  }
  return views;
}

void EntityStore::list(Tick tick, const TypeInfo& type, Vector<EntityView>& views) const {
  views.clear();
  if (!remembers(tick)) return;
  for_each_of(type, [&](const Entity& entity) {
    if (entity.exists_at(tick)) views.push_back(view(entity, tick));
  });
}

void EntityStore::list(Tick tick, Vector<EntityView>& views) const {
  views.clear();
  if (!remembers(tick)) return;
  for (const Entity* entity : slots_) {
    if (entity->exists_at(tick)) views.push_back(view(*entity, tick));
  }
}

void EntityStore::list_changes(Tick tick, Vector<EntityView>& changed, Vector<EntityId>& removed) const {
  changed.clear(), removed.clear();
  if (!remembers(tick)) return;
  const auto add = [&](const Entity& entity) {
    if (entity.last_tick == tick || entity.last_tick == tick - 1) removed.push_back(entity.id);
    if (entity.exists_at(tick) && entity.states.held_since() >= tick - 1) changed.push_back(view(entity, tick));
  };
  for (const TypeInfo& type : context_.types) for_each_active(type, add);
  // Newest first, so that a world's first spawns are not read at every tick after them.
  for (auto i = held_spawns_.end() - 1; held_spawns_.holds(i) && held_spawns_[i]->spawn_tick >= tick - 1; --i) {
    const Entity& entity = *held_spawns_[i];
    if (!by_type_[entity.type->id].active.contains(entity.id.slot)) add(entity);
  }
  std::ranges::sort(changed, {}, [](const EntityView& each) { return each.id.slot; });
}

}  // namespace fairshot::detail
