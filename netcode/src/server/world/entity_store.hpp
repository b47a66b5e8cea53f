#pragma once

#include <deque>

#include "match/spawn_slots.hpp"
#include "server/world/journal.hpp"

namespace fairshot::detail {

/// The server's entities: the live tick, the states behind it, and the journal of what changed them.
class EntityStore {
 public:
  EntityStore(const MatchContext& context, Tick first_tick);

  Tick tick() const { return tick_; }
  bool remembers(Tick tick) const { return tick <= tick_ && tick > tick_ - context_.timing.history; }
  /// Every slot, used or not.
  std::span<Entity* const> slots() const { return slots_; }
  /// Those whose types interact, in slot order, removed ones included.
  std::span<Entity* const> interacting() const { return interacting_; }
  /// Finds a removed entity too, until its slot is used again.
  Entity* find(EntityId id) const;
  Entity* find_live(EntityId id) const;
  /// Null unless a step spawned the round's shooter shortly before.
  const Launch* launch_of(const Key& round) const {
    const Entity* shooter = find(round.entity);
    if (shooter == nullptr || !shooter->launch) return nullptr;
    return round.tick - shooter->launch->key.tick <= context_.timing.ticks(longest_fuse_ms) ? &*shooter->launch
                                                                                            : nullptr;
  }
  /// The true state, if the entity existed then and the tick is remembered.
  Posed truth(const Entity& entity, Tick tick) const { return remembers(tick) ? entity.states.at(tick) : Posed{}; }
  EntityView view(const Entity& entity, Tick tick) const;
  /// In slot order.
  std::span<const EntityView> live_views() const;
  void list(Tick tick, Vector<EntityView>& views) const;
  const Journal& journal() const { return journal_; }

  /// It is live, and has been alive at `tick` and ever since: not dead and back again.
  bool has_lived_since(EntityId id, Tick tick) const;
  /// Whether it died in one of the steps from `first` to `last`. `first` must be after its spawn.
  static bool died_between(const Entity& entity, Tick first, Tick last);
  /// Changes whenever a past state or the set of entities may have.
  std::uint64_t revision() const { return revision_; }
  /// Whether the game may still hold a pointer from `edit` to a state of that tick.
  bool is_being_edited(Tick tick) const { return tick == tick_ && edited_tick_ == tick_; }

  /// Gives none if the world is too full.
  SpawnSlots reserve_spawn_slots();

  // A step that is resimulated does these at its own tick, and the steps after it must then be run again.
  /// With spawn slots it takes one of those. Null if there is no room.
  Entity* spawn(const TypeInfo& type, const void* state, ClientId controller, Tick tick, SpawnSlots slots = {});
  void remove(Entity& entity, Tick tick);
  void push(Entity& entity, Tick tick, Vec3f change_mps);
  /// The entity's own step has jumped.
  void mark_teleport(EntityId id, Tick tick);
  /// Derives the true poses of attached entities from their parents'.
  void place_attached(Tick tick);
  /// The same for any state of an entity. False if its parents do not end in one that exists and is free.
  bool place(const TypeInfo& type, void* state, Tick tick) const;

  /// At the end of the live tick. It also detaches each entity that cannot be placed, which nobody could draw or hit.
  void settle_attachments();

  // These are part of the live tick, and need a live entity.
  void set_controller(Entity& entity, ClientId controller);
  void* edit(Entity& entity);
  void change(Entity& entity, World::ChangeFunction function, Bytes argument);
  void teleport(Entity& entity);

  /// Ends the game's changes to the live tick, which can then be resimulated.
  void close_tick() { journal_.close_tick(tick_); }
  /// Starts the next tick, with each state copied from the last.
  void begin_tick();
  /// Sets a past state back to the one before it, for its step to be run again.
  void* roll_back(Entity& entity, Tick tick);
  /// After that step.
  void repeat_changes(Entity& entity, Tick tick) {
    if (journal_.repeat(entity, tick)) mark_teleport(entity.id, tick);
  }

  std::optional<Error> validate() const;

 private:
  Entity& add_slot();
  Entity* claim_slot(Tick tick, SpawnSlots slots);
  void count_controlled(const Entity& entity, ClientId before, ClientId after);

  const MatchContext& context_;
  Tick tick_, edited_tick_ = -1;
  std::uint64_t revision_ = 0;
  std::size_t controlled_count_ = 0;
  std::pmr::deque<Entity> storage_;
  Vector<Entity*> slots_, interacting_, attachable_;
  SlidingArray<Entity*> removed_;  ///< Oldest first.
  Journal journal_;
  mutable Vector<EntityView> live_views_;
  mutable bool live_views_current_ = false;
};

}  // namespace fairshot::detail
