#pragma once

#include <deque>

#include "judging/hit_scene.hpp"
#include "views/snapshot_history.hpp"

namespace fairshot::detail {

/// An entity with its recent true states. After its removal it stays for as long as a late round may ask about it.
struct Entity {
  struct Mark {
    ClientId owner = no_client;
    std::uint8_t teleports = 0;
    bool edited = false;  ///< Something other than its own step changed it in this tick.
    bool teleported = false;
  };

  explicit Entity(const MatchContext& context);

  bool exists_at(Tick tick) const { return born <= tick && tick <= last; }
  Posed at(Tick tick) const { return exists_at(tick) ? Posed{states.at_tick(tick), marks[tick].teleports} : Posed{}; }
  EntityView view(Tick tick) const {
    return {id, type->id, marks[tick].owner, marks[tick].teleports, states.at_tick(tick)};
  }

  EntityId id;
  const TypeInfo* type = nullptr;
  bool live = false;
  ClientId owner = no_client;
  Tick born = 0, last = -1, owned_since = 0;
  std::uint32_t rounds_fired = 0;  ///< Of kinds that are not announced.
  StateArray states;
  StateArray before_edit;  ///< What its step gave, in ticks marked `edited`. Empty until the first edit.
  Ring<Mark> marks;
  SnapshotHistory snapshots;
};

/// The part of `World` that is about entities: the live tick, and the history behind it.
class EntityStore : public World {
 public:
  EntityStore(const MatchContext& context, Tick first_tick);
  virtual ~EntityStore() = default;

  Moment moment() const final { return context_.moment(tick_, Reason::live); }
  std::uint64_t seed() const final { return context_.seed; }
  std::span<const EntityView> entities() const final;
  std::optional<EntityView> find(EntityId id) const final;
  void* edit(EntityId id) final;
  EntityId spawn(TypeId type, const void* state, ClientId owner) final;
  void remove(EntityId id) final;
  void set_owner(EntityId id, ClientId owner) final;
  void teleport(EntityId id) final;

  Tick tick() const { return tick_; }
  bool remembers(Tick tick) const { return tick <= tick_ && tick > tick_ - context_.timing.history; }
  /// Every slot, used or not.
  std::span<Entity* const> slots() const { return slots_; }
  Entity* live_entity(EntityId id) const;
  /// Alive at `tick`, and at each one since: not dead and back again.
  bool has_lived_since(EntityId id, Tick tick) const;
  /// Whether a live entity died in one of the steps from `first` to `last`, which are after its birth.
  bool died_between(EntityId id, Tick first, Tick last) const;
  /// Changes whenever a state or the set of entities may have.
  std::uint64_t revision() const { return revision_; }
  /// Whether the game may still hold a pointer from `edit` to a state of that tick.
  bool is_being_edited(Tick tick) const { return tick == tick_ && edited_tick_ == tick_; }

  /// Starts the next tick, with each state copied from the last.
  void begin_tick();
  /// Runs a past step of one entity again. What others did to it in that tick is done again on top.
  void replay(Entity& entity, Step& step, StepItem item);
  void list(Tick tick, Vector<EntityView>& views) const;

 private:
  const MatchContext& context_;
  Tick tick_, edited_tick_ = -1;
  std::uint64_t revision_ = 0;
  std::pmr::deque<Entity> storage_;
  Vector<Entity*> slots_;
  std::pmr::deque<std::uint16_t> freed_slots_;  ///< Oldest first.
  mutable Vector<EntityView> live_views_;
  mutable bool live_views_current_ = false;
};

}  // namespace fairshot::detail
