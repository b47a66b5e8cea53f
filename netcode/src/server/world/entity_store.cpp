#include "server/world/entity_store.hpp"

#include "match/interactions.hpp"
#include "support/invariant.hpp"

namespace fairshot::detail {
namespace {

/// Enough for a few shooters of different delays at once, each with the corrections that it is fading.
SnapshotHistory::Capacity shared_tracks(const MatchContext& context, const TypeInfo& type) {
  const bool rebuilds_views = context.policy.judging == Judging::view && (!type.type.hull.empty() || type.interacts());
  return rebuilds_views ? SnapshotHistory::Capacity{16, 8} : SnapshotHistory::Capacity{};
}

/// Keeps a list in slot order.
void list_if(bool belongs, Entity& entity, Vector<Entity*>& list) {
  const auto place =
      std::ranges::lower_bound(list, entity.id.slot, {}, [](const Entity* each) { return each->id.slot; });
  const bool is_listed = place != list.end() && *place == &entity;
  if (belongs && !is_listed) list.insert(place, &entity);
  if (!belongs && is_listed) list.erase(place);
}

}  // namespace

EntityStore::EntityStore(const MatchContext& context, Tick first_tick)
    : context_(context),
      tick_(first_tick),
      storage_(context.memory),
      slots_(context.memory),
      interacting_(context.memory),
      attachable_(context.memory),
      removed_(context.memory),
      journal_(context),
      live_views_(context.memory) {}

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

Entity& EntityStore::add_slot() {
  Entity& entity = storage_.emplace_back(context_);
  entity.id.slot = static_cast<std::uint16_t>(slots_.size());
  entity.type = &context_.types.front();
  entity.states.reset(0, 1);
  slots_.push_back(&entity);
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
  entity->type = &type;
  entity->controller = controller;
  entity->spawn_tick = entity->final_tick = entity->given_out_tick = entity->controlled_since = tick;
  entity->last_tick = entity->removal_known_at = max_tick;
  entity->hit_tick = entity->output_tick = -1;
  entity->withheld_removal = max_tick;
  entity->launch.reset();
  entity->rounds_fired = 0;
  entity->states.reset(type.state_bytes, context_.timing.history);
  for (Tick each = tick; each <= tick_; ++each) type.copy(entity->states.record(each, 0), state);
  entity->snapshots.reset(entity->id, type, shared_tracks(context_, type));
  entity->snapshots.reserve();
  journal_.note_spawn(*entity, tick);
  count_controlled(*entity, no_client, controller);
  list_if(type.interacts(), *entity, interacting_);
  list_if(type.attachment.is_possible(), *entity, attachable_);
  live_views_current_ = false;
  ++revision_;
  return entity;
}

// The game may have removed it already, at a later tick.
void EntityStore::remove(Entity& entity, Tick tick) {
  assert(entity.exists_at(tick));
  journal_.note_removal(entity, tick);
  if (entity.is_live()) {
    entity.removal_known_at = tick_;
    count_controlled(entity, entity.controller, no_client);
    if (!entity.is_spawn_slot) removed_[removed_.append(1)] = &entity;
  }
  for (Tick later = tick + 1; later <= std::min(tick_, entity.last_tick); ++later) entity.states.forget(later);
  entity.controller = journal_.controller_at(entity, tick);
  entity.controlled_since = std::min(entity.controlled_since, tick);
  entity.final_tick = std::min(entity.final_tick, tick);
  entity.last_tick = tick;
  live_views_current_ = false;
}

void EntityStore::settle_attachments() {
  struct Detachment {
    const Attachment* attachment;
    EntityId parent;
  };
  const World::ChangeFunction detach = [](void* state, const void* copy) {
    const auto [attachment, gone] = load<Detachment>(copy, 0);
    if (attachment->parent(state) == gone) attachment->set_parent(state, {});
  };
  for (Entity* child : attachable_) {
    if (!child->is_live()) continue;
    void* state = child->states.state(tick_);
    const Detachment argument{&child->type->attachment, child->type->attachment.parent(state)};
    if (argument.parent && (!place(*child->type, state, tick_) || find_live(argument.parent) == nullptr))
      change(*child, detach, std::as_bytes(std::span(&argument, 1)));
  }
}

void EntityStore::push(Entity& entity, Tick tick, Vec3f change_mps) { journal_.push(entity, tick, change_mps); }

void EntityStore::mark_teleport(EntityId id, Tick tick) {
  Entity* entity = find(id);
  if (entity == nullptr || !entity->states.holds(tick)) return;
  const auto teleports = static_cast<std::uint8_t>(entity->states.at(tick - 1).teleports + 1);
  if (entity->states.at(tick).teleports == teleports) return;
  entity->states.record(tick, teleports);
  entity->teleport_tick = std::max(entity->teleport_tick, tick);
  live_views_current_ = false;
  ++revision_;
  for (Entity* rider : attachable_) {
    if (!rider->states.holds(tick) || rider->type->attachment.parent(rider->states.at(tick).state) != id) continue;
    journal_.note_teleport(*rider, tick);
    mark_teleport(rider->id, tick);
    // Its later steps need not be run again, so they take the new count here.
    const std::uint8_t former = rider->states.at(tick - 1).teleports;
    for (Tick later = tick + 1; rider->states.holds(later) && rider->states.at(later).teleports == former; ++later)
      rider->states.record(later, rider->states.at(tick).teleports);
  }
}

bool EntityStore::place(const TypeInfo& type, void* state, Tick tick) const {
  return place_on_parent(context_, type, state, [&](EntityId id, void* /*scratch*/) {
    const Entity* parent = find(id);
    return parent != nullptr && parent->type->interacts() && parent->states.holds(tick)
               ? std::optional(view(*parent, tick))
               : std::nullopt;
  });
}

void EntityStore::place_attached(Tick tick) {
  for (Entity* entity : attachable_) {
    if (entity->states.holds(tick)) place(*entity->type, entity->states.state(tick), tick);
  }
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
  mark_teleport(entity.id, tick_);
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
  const Posed before = entity.states.at(tick - 1);
  assert(before.state != nullptr);
  return entity.type->copy(entity.states.record(tick, before.teleports), before.state);
}

std::optional<Error> EntityStore::validate() const {
  std::size_t controlled = 0;
  std::int64_t removed = 0;
  for (const Entity* entity : slots_) {
    FAIRSHOT_INVARIANT(slots_[entity->id.slot] == entity && (entity->id || entity->is_spawn_slot));
    if (!entity->id) continue;
    const Tick newest = std::min(entity->last_tick, tick_);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->controlled_since && entity->controlled_since <= newest);
    FAIRSHOT_INVARIANT(entity->spawn_tick <= entity->final_tick && entity->final_tick <= newest);
    FAIRSHOT_INVARIANT(entity->final_tick == newest || entity->final_tick >= tick_ - context_.timing.late_window);
    FAIRSHOT_INVARIANT(entity->states.holds(entity->final_tick) && entity->states.holds(newest));
    FAIRSHOT_INVARIANT(!entity->states.holds(newest + 1) && !entity->states.holds(entity->spawn_tick - 1));
    if (std::optional<Error> broken = journal_.validate(*entity)) return broken;
    controlled += entity->is_live() && entity->controller != no_client ? 1 : 0;
    removed += entity->is_live() || entity->is_spawn_slot ? 0 : 1;
  }
  FAIRSHOT_INVARIANT(controlled == controlled_count_);
  FAIRSHOT_INVARIANT(removed == removed_.end() - removed_.begin());
  return std::nullopt;
}

}  // namespace fairshot::detail
