#pragma once

#include <deque>

#include "match/spawn_slots.hpp"
#include "server/world/journal.hpp"
#include "server/world/path_index.hpp"
#include "support/recycling_memory.hpp"
#include "support/slot_set.hpp"

namespace fairshot::detail {

/// The server's entities: the live tick, the states behind it, and the journal of what changed them.
///
/// An entity is *active* unless it is asleep and has been as it is for as long as is remembered, or is removed and
/// forgotten. A tick takes time only for those that are active.
class EntityStore {
 public:
  /// With `records_views`, clients' views can be rebuilt even under a policy that does not judge them.
  EntityStore(const MatchContext& context, Tick first_tick, bool records_views = false);

  Tick tick() const { return tick_; }
  bool remembers(Tick tick) const { return tick <= tick_ && tick > tick_ - context_.timing.history; }
  /// Every slot, used or not.
  std::span<Entity* const> slots() const { return slots_; }
  /// In slot order, removed ones included. `visit` may spawn.
  template <typename Visit>
  void for_each_active(const TypeInfo& type, Visit visit) const {
    by_type_[type.id].active.for_each([&](std::uint16_t slot) { visit(*slots_[slot]); });
  }
  /// The same for all that are remembered.
  template <typename Visit>
  void for_each_of(const TypeInfo& type, Visit visit) const {
    by_type_[type.id].all.for_each([&](std::uint16_t slot) { visit(*slots_[slot]); });
  }
  std::size_t count_of(const TypeInfo& type) const { return by_type_[type.id].all.size(); }
  /// The live ones that have a controller, in slot order. `visit` may take that away.
  template <typename Visit>
  void for_each_controlled(Visit visit) const {
    controlled_.for_each([&](std::uint16_t slot) { visit(*slots_[slot]); });
  }
  /// Those that have stopped being active since the last `clear_lapsed`.
  template <typename Visit>
  void for_each_lapsed(Visit visit) const {
    lapsed_.for_each([&](std::uint16_t slot) { visit(*slots_[slot]); });
  }
  void clear_lapsed() { lapsed_.clear(); }
  /// Jobs may read it only after the edits have been indexed.
  const PathIndex& paths() const {
    if (indexed_count_ < edited_.size()) index_new_edits();
    return paths_;
  }
  /// Takes in what the game has written since it last asked to `edit`.
  void index_new_edits() const;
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
  std::span<const EntityView> live_views(const TypeInfo& type) const;
  void list(Tick tick, Vector<EntityView>& views) const;
  void list(Tick tick, const TypeInfo& type, Vector<EntityView>& views) const;
  /// For `Server::changes_at`.
  void list_changes(Tick tick, Vector<EntityView>& changed, Vector<EntityId>& removed) const;
  /// Changes whenever an entity gains or loses a controller.
  std::uint64_t control_revision() const { return control_revision_; }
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

  /// Takes in all that the game has written through `edit` in this tick.
  void index_edits();
  /// Ends the game's changes to the live tick, which can then be resimulated.
  void close_tick();
  /// Starts the next tick, and lists the entities that are awake, in order of type and slot. Each that is not held
  /// needs `Entity::start_step` before the tick is read.
  void begin_tick(Vector<Entity*>& awake);
  /// Before some steps are run again.
  void begin_resimulated_tick() { ++revision_; }
  /// After a step that has left its path's box.
  void note_step(Entity& entity, Tick tick) { paths_.note(entity, tick); }
  /// Gives a held entity the state that its step of the live tick made of a copy. If that is the same, it falls asleep.
  void finish_trial(Entity& entity, const void* stepped);
  /// It is stepped at the next tick, and until a step leaves it unchanged.
  void wake(Entity& entity);
  /// Lets its past steps be run again.
  void wake_to_resimulate(Entity& entity);
  /// After a step has been run again.
  void repeat_changes(Entity& entity, Tick tick) {
    if (journal_.repeat(entity, tick)) mark_teleport(entity.id, tick);
    note_step(entity, tick);
  }

  std::optional<Error> validate() const;

 private:
  /// What `World` gives out, kept for as long as it is right.
  struct ViewList {
    explicit ViewList(Memory memory) : views(memory) {}

    Vector<EntityView> views;
    bool is_current = false;
  };
  struct OfType {
    explicit OfType(Memory memory) : all(memory), active(memory), live(memory) {}

    SlotSet all, active;
    mutable ViewList live;
  };

  Entity& add_slot();
  Entity* claim_slot(Tick tick, SpawnSlots slots);
  void note_controller(const Entity& entity, ClientId controller);
  void outdate_views(const Entity& entity) { live_.is_current = by_type_[entity.type->id].live.is_current = false; }
  void note_edit(Entity& entity);
  /// Calls `visit` with each entity that has a parent at `tick`.
  template <typename Visit>
  void for_each_rider(Tick tick, Visit visit);
  /// Returns whether it is awake.
  bool advance(Entity& entity);
  bool may_be_held(const Entity& entity, Tick tick) const;
  void deactivate(Entity& entity);
  void forget(Entity& entity);

  const MatchContext& context_;
  bool rebuilds_views_;
  Tick tick_, edited_tick_ = -1;
  std::uint64_t revision_ = 0, control_revision_ = 0;
  RecyclingMemory entity_memory_;
  std::pmr::deque<Entity> storage_;
  Vector<Entity*> slots_;
  Vector<OfType> by_type_;
  SlotSet controlled_, lapsed_;
  SlidingArray<Entity*> held_spawns_;  ///< Those that are remembered, oldest first. They may be active no longer.
  SlidingArray<Entity*> removed_;      ///< Oldest first.
  Journal journal_;
  mutable PathIndex paths_;
  Vector<Entity*> edited_;  ///< In the live tick.
  mutable std::size_t indexed_count_ = 0;
  mutable ViewList live_;
};

}  // namespace fairshot::detail
