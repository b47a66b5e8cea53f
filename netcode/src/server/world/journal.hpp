#pragma once

#include "server/world/entity.hpp"
#include "support/sliding_array.hpp"

namespace fairshot::detail {

/// All that was done to entities from outside their own steps, by tick, for as long as their states are kept.
/// Resimulation repeats it, so that a late input ends as it would have on time.
class Journal {
 public:
  explicit Journal(const MatchContext& context);

  // Each of these is called as the change is made, and before the entity's fields show it. A step that is
  // resimulated spawns, removes and pushes at its own tick. All else is done in the live tick.
  void note_spawn(Entity& entity, Tick tick);
  void note_removal(Entity& entity, Tick tick);
  void note_controller(Entity& entity, Tick tick);
  /// The game is about to be given the entity's state to write to.
  void note_edit(Entity& entity, Tick tick);
  /// Runs `function` on the entity's state too.
  void apply(Entity& entity, Tick tick, World::ChangeFunction function, Bytes argument);
  void note_teleport(Entity& entity, Tick tick) { add(entity, tick, Kind::teleport); }
  /// Adds to its velocity too.
  void push(Entity& entity, Tick tick, Vec3f change_mps);

  /// The game can no longer write to the states of `tick`.
  void close_tick(Tick tick);
  /// Makes room for an entity whose steps can be provisional.
  void expect_changes(std::size_t controlled_count, const TypeInfo& type);

  /// After the entity's step `tick` has been run again, does to its state what was done then. Returns whether that
  /// was a teleport.
  bool repeat(Entity& entity, Tick tick);
  /// At the end of `tick`. That client's input drives the next step.
  ClientId controller_at(const Entity& entity, Tick tick) const;
  bool has_change_at(const Entity& entity, Tick tick) const;
  bool has_change_after(const Entity& entity, Tick tick) const;

  std::optional<Error> validate(const Entity& entity) const;

 private:
  using Index = std::int64_t;
  enum class Kind : std::uint8_t { spawn, removal, controller, edit, function, teleport, push };
  struct Entry {
    Tick tick = 0;
    Index previous = -1;  ///< Of the same entity, in order of tick.
    /// An edit has the states before and after it, and a function or a push its argument. An edit that is never
    /// repeated has none.
    Index payload = 0;
    World::ChangeFunction function = nullptr;
    Kind kind = Kind::spawn;
    bool moved = false;        ///< An edit or a function changed the position, or revived the entity.
    bool is_asked_for = true;  ///< False for an edit that was opened in case the game still holds a pointer.
    ClientId former_controller = no_client;
  };

  Entry& add(Entity& entity, Tick tick, Kind kind, std::size_t payload_bytes = 0);
  void open_edit(Entity& entity, Tick tick);
  void close_edit(Entity& entity);
  void* state_before(const Entry& edit) { return &payloads_[edit.payload]; }
  void* state_after(const Entry& edit, const TypeInfo& type);
  /// Calls `visit` with the entity's entries of `tick` and later, newest first.
  template <typename Visit>
  void for_each_since(const Entity& entity, Tick tick, Visit visit) const;

  int kept_ticks_, provisional_ticks_;
  SlidingArray<Entry> entries_;
  SlidingArray<std::uint64_t> payloads_;
  Vector<Entity*> being_edited_;
  Vector<const Entry*> repeated_;
};

}  // namespace fairshot::detail
