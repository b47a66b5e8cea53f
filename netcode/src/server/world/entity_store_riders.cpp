// Keeps attached entities on their parents, through moves and teleports.
#include "match/interactions.hpp"
#include "server/world/entity_store.hpp"

namespace fairshot::detail {

template <typename Visit>
void EntityStore::for_each_rider(Tick tick, Visit visit) {
  for (const TypeInfo& type : context_.types) {
    if (!type.attachment.is_possible()) continue;
    for_each_active(type, [&](Entity& entity) {
      const void* state = entity.states.at(tick).state;
      if (state != nullptr && type.attachment.parent(state)) visit(entity, type.attachment.parent(state));
    });
  }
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
  for_each_rider(tick_, [&](Entity& child, EntityId parent) {
    if (!child.is_live()) return;
    const Detachment argument{&child.type->attachment, parent};
    if (!place(*child.type, child.states.state(tick_), tick_) || find_live(parent) == nullptr)
      change(child, detach, std::as_bytes(std::span(&argument, 1)));
    paths_.note(child, tick_);
  });
}

void EntityStore::mark_teleport(EntityId id, Tick tick) {
  Entity* entity = find(id);
  if (entity == nullptr || !entity->states.holds(tick)) return;
  const auto teleports = static_cast<std::uint8_t>(entity->states.at(tick - 1).teleports + 1);
  if (entity->states.at(tick).teleports == teleports) return;
  entity->states.record(tick, teleports);
  entity->teleport_tick = std::max(entity->teleport_tick, tick);
  outdate_views(*entity);
  ++revision_;
  for_each_rider(tick, [&](Entity& rider, EntityId parent) {
    if (parent != id) return;
    journal_.note_teleport(rider, tick);
    mark_teleport(rider.id, tick);
    // Its later steps need not be run again, so they take the new count here.
    const std::uint8_t former = rider.states.at(tick - 1).teleports;
    const Tick last = std::min(tick_, rider.last_tick);
    for (Tick later = tick + 1; later <= last && rider.states.at(later).teleports == former; ++later)
      rider.states.record(later, rider.states.at(tick).teleports);
  });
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
  for_each_rider(tick, [&](Entity& rider, EntityId /*parent*/) {
    place(*rider.type, rider.states.state(tick), tick);
    paths_.note(rider, tick);
  });
}

}  // namespace fairshot::detail
