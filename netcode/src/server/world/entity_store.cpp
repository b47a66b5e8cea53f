#include "server/world/entity_store.hpp"

#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// Enough for a few shooters of different delays at once, each with the corrections that it is fading.
SnapshotHistory::Capacity shared_tracks(bool rebuilds_views, const TypeInfo& type) {
  return rebuilds_views && (!type.type.hull.empty() || type.interacts()) ? SnapshotHistory::Capacity{16, 8}
                                                                         : SnapshotHistory::Capacity{};
}

}  // namespace

EntityStore::EntityStore(const MatchContext& context, Tick first_tick, bool records_views)
    : context_(context),
      rebuilds_views_(records_views || context.policy.judging == Judging::view),
      tick_(first_tick),
      entity_memory_(context.memory),
      storage_(context.memory),
      slots_(context.memory),
      by_type_(context.memory),
      controlled_(context.memory),
      lapsed_(context.memory),
      held_spawns_(context.memory),
      removed_(context.memory),
      journal_(context),
      paths_(context),
      edited_(with_room<Entity*>(256, context.memory)),
      live_(context.memory) {
  by_type_.reserve(context.types.size());
  while (by_type_.size() < context.types.size()) by_type_.emplace_back(context.memory);
}

Entity* EntityStore::find(EntityId id) const {
  return id && id.slot < slots_.size() && slots_[id.slot]->id == id ? slots_[id.slot] : nullptr;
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

void EntityStore::note_controller(const Entity& entity, ClientId controller) {
  if (controller != no_client || controlled_.contains(entity.id.slot)) ++control_revision_;
  if (controller == no_client) return controlled_.erase(entity.id.slot);
  controlled_.insert(entity.id.slot);
  journal_.expect_changes(controlled_.size(), *entity.type);
  edited_.reserve(std::bit_ceil(2 * controlled_.size()));
}

Entity& EntityStore::add_slot() {
  Entity& entity = storage_.emplace_back(context_, &entity_memory_);
  entity.id.slot = static_cast<std::uint16_t>(slots_.size());
  entity.type = &context_.types.front();
  slots_.push_back(&entity);
  controlled_.reserve(slots_.size()), lapsed_.reserve(slots_.size());
  for (OfType& each : by_type_) each.all.reserve(slots_.size()), each.active.reserve(slots_.size());
  return entity;
}

SpawnSlots EntityStore::reserve_spawn_slots() {
  if (slots_.size() + SpawnSlots::size > max_entities) return {};
  const SpawnSlots reserved{static_cast<std::uint16_t>(slots_.size())};
  for (int i = 0; i < SpawnSlots::size; ++i) add_slot().is_spawn_slot = true;
  return reserved;
}

Entity* EntityStore::claim_slot(Tick tick, SpawnSlots slots) {
  if (slots.first != SpawnSlots::none) {
    const EntityId id = slots.choose(context_.timing, tick, [&](std::uint16_t slot) {
      return SpawnSlots::Occupant{slots_[slot]->id.generation, slots_[slot]->last_tick};
    });
    if (!id) return nullptr;
    slots_[id.slot]->id = id;
    return slots_[id.slot];
  }
  Entity* entity = nullptr;
  if (removed_.holds(removed_.begin()) && !remembers(removed_[removed_.begin()]->last_tick)) {
    entity = removed_[removed_.begin()];
    removed_.drop_before(removed_.begin() + 1);
  } else if (slots_.size() < max_entities) {
    entity = &add_slot();
  } else {
    return nullptr;
  }
  entity->id.generation = static_cast<std::uint16_t>(entity->id.generation % 0xffff + 1);
  return entity;
}

Entity* EntityStore::spawn(const TypeInfo& type, const void* state, ClientId controller, Tick tick, SpawnSlots slots) {
  assert(remembers(tick));
  Entity* entity = claim_slot(tick, slots);
  if (entity == nullptr) return nullptr;
  assert(entity->path.recent == BoxGrid::none);
  entity->type = &type;
  entity->controller = controller;
  entity->spawn_tick = entity->final_tick = entity->given_out_tick = entity->controlled_since = tick;
  entity->last_tick = entity->removal_known_at = max_tick;
  entity->hit_tick = entity->output_tick = entity->awake_through = -1;
  entity->is_asleep = false;
  entity->withheld_removal = max_tick;
  entity->launch.reset();
  entity->rounds_fired = 0;
  if (type.type.sleeps && controller == no_client && tick == tick_) {
    entity->states.reset_held(type.state_bytes, context_.timing.history, tick, {state});
    held_spawns_[held_spawns_.append(1)] = entity;
  } else {
    entity->states.reset(type.state_bytes, context_.timing.history);
    for (Tick each = tick; each <= tick_; ++each) type.copy(entity->states.record(each, 0), state);
  }
  entity->snapshots.reset(entity->id, type, shared_tracks(rebuilds_views_, type));
  if (!type.type.sleeps) entity->snapshots.reserve();
  journal_.note_spawn(*entity, tick);
  note_controller(*entity, controller);
  by_type_[type.id].all.insert(entity->id.slot), by_type_[type.id].active.insert(entity->id.slot);
  paths_.add(*entity, tick, count_of(type));
  outdate_views(*entity);
  ++revision_;
  return entity;
}

// The game may have removed it already, at a later tick.
void EntityStore::remove(Entity& entity, Tick tick) {
  assert(entity.exists_at(tick));
  journal_.note_removal(entity, tick);
  if (entity.is_live()) {
    wake(entity);
    entity.removal_known_at = tick_;
    note_controller(entity, no_client);
    if (!entity.is_spawn_slot) removed_[removed_.append(1)] = &entity;
  }
  for (Tick later = tick + 1; later <= std::min(tick_, entity.last_tick); ++later) entity.states.forget(later);
  entity.controller = journal_.controller_at(entity, tick);
  entity.controlled_since = std::min(entity.controlled_since, tick);
  entity.final_tick = std::min(entity.final_tick, tick);
  entity.last_tick = tick;
  entity.states.end_at(tick);
  outdate_views(entity);
}

void EntityStore::push(Entity& entity, Tick tick, Vec3f change_mps) {
  wake(entity);
  journal_.push(entity, tick, change_mps);
}

void EntityStore::set_controller(Entity& entity, ClientId controller) {
  if (entity.controller == controller) return;
  wake(entity);
  journal_.note_controller(entity, tick_);
  note_controller(entity, controller);
  entity.controller = controller;
  entity.controlled_since = tick_;
  outdate_views(entity);
}

void EntityStore::note_edit(Entity& entity) {
  wake(entity);
  edited_tick_ = tick_;
  if (!std::exchange(entity.is_unindexed, true)) edited_.push_back(&entity);
}

void EntityStore::index_new_edits() const {
  for (; indexed_count_ < edited_.size(); ++indexed_count_) {
    Entity& entity = *edited_[indexed_count_];
    entity.is_unindexed = false;
    if (entity.states.holds(tick_)) paths_.note(entity, tick_);
  }
}

void EntityStore::index_edits() {
  // A pause is one long tick, in which the same entities can be listed again and again.
  if (edited_.size() > slots_.size()) sort_without_repeats(edited_);
  indexed_count_ = 0;
  index_new_edits();
}

void EntityStore::close_tick() {
  index_edits();
  edited_.clear();
  indexed_count_ = 0;
  journal_.close_tick(tick_);
}

void* EntityStore::edit(Entity& entity) {
  note_edit(entity);
  journal_.note_edit(entity, tick_);
  return entity.states.state(tick_);
}

void EntityStore::change(Entity& entity, World::ChangeFunction function, Bytes argument) {
  note_edit(entity);
  journal_.apply(entity, tick_, function, argument);
}

void EntityStore::teleport(Entity& entity) {
  wake(entity);
  journal_.note_teleport(entity, tick_);
  mark_teleport(entity.id, tick_);
}

std::optional<Error> EntityStore::validate() const {
  std::int64_t removed = 0;
  for (const Entity* entity : slots_) {
    FAIRSHOT_INVARIANT(slots_[entity->id.slot] == entity && (entity->id || entity->is_spawn_slot));
    if (!entity->id) continue;
    const Tick newest = std::min(entity->last_tick, tick_);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->controlled_since && entity->controlled_since <= newest);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->final_tick && entity->final_tick <= newest);
    FAIRSHOT_INVARIANT(entity->final_tick == newest || entity->is_asleep ||
                       entity->final_tick >= tick_ - context_.timing.late_window);
    FAIRSHOT_INVARIANT(!remembers(newest) || entity->states.holds(newest));
    FAIRSHOT_INVARIANT(entity->final_tick == newest || entity->states.holds(entity->final_tick));
    FAIRSHOT_INVARIANT(!entity->states.holds(entity->spawn_tick - 1));
    FAIRSHOT_INVARIANT(entity->states.holds(newest + 1) == (entity->is_live() && entity->states.is_held()));
    FAIRSHOT_INVARIANT(!entity->is_asleep || (entity->states.is_held() && entity->controller == no_client));
    const OfType& of_type = by_type_[entity->type->id];
    FAIRSHOT_INVARIANT(of_type.all.contains(entity->id.slot) == remembers(newest));
    FAIRSHOT_INVARIANT(entity->is_asleep || of_type.active.contains(entity->id.slot) == remembers(newest));
    FAIRSHOT_INVARIANT(controlled_.contains(entity->id.slot) == (entity->is_live() && entity->controller != no_client));
    if (std::optional<Error> broken = journal_.validate(*entity)) return broken;
    removed += entity->is_live() || entity->is_spawn_slot ? 0 : 1;
  }
  FAIRSHOT_INVARIANT(removed == removed_.end() - removed_.begin());
  return std::nullopt;
}

}  // namespace fairshot::detail
