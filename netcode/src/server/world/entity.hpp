#pragma once

#include "history/pose_history.hpp"
#include "spatial/box_grid.hpp"
#include "support/spin_lock.hpp"
#include "views/snapshot_history.hpp"

namespace fairshot::detail {

/// How long a spawned entity's rounds are its thrower's. What lasts longer, such as a turret, then answers for itself.
inline constexpr double longest_fuse_ms = 10'000;

/// Who made an entity that a step spawned, such as a grenade. Its rounds are checked as if they had been fired then.
struct Launch {
  Key key;  ///< The thrower, and the step of the throw.
  Vec3d position;
  bool came_too_late = false;
};

/// An entity with its recent true states. After its removal it stays for as long as a late input may concern it.
struct Entity {
  /// Its place in the `PathIndex`.
  struct Path {
    Tick recent_since = 0;
    Box box;  ///< Holds its positions from `recent_since` on.
    BoxGrid::Handle recent = BoxGrid::none, earlier = BoxGrid::none;
  };

  Entity(const MatchContext& context, Memory memory) : states(memory), snapshots(context, memory, memory) {}

  bool is_live() const { return last_tick == max_tick; }
  bool has_position() const { return type->roles.has_position(); }
  bool exists_at(Tick tick) const { return spawn_tick <= tick && tick <= last_tick; }
  /// A shared body is resimulated when a late input turns out to have touched it.
  bool may_step_again(Tick tick) const { return final_tick < tick || type->is_shared(); }
  /// The tick must be in its history.
  bool is_alive_at(Tick tick) const { return type->roles.alive(states.at(tick).state); }
  /// Sets its state of `tick` to the one before, for that step to be run. It must not be held.
  void* start_step(Tick tick) {
    const Posed before = states.at(tick - 1);
    assert(before.state != nullptr && !states.is_held());
    return type->copy(states.record(tick, before.teleports), before.state);
  }

  // What each tick reads comes first.
  EntityId id;
  ClientId controller = no_client;  ///< Now. The journal has the earlier ones.
  bool is_asleep = false;           ///< Its states are held, and it is not stepped. Its `final_tick` stands still.
  bool is_unindexed = false;        ///< The game may have moved it since the `PathIndex` last heard.
  const TypeInfo* type = nullptr;
  Tick last_tick = -1;  ///< The tick in which it was removed, or `max_tick`.
  /// No late input can change its states up to this tick, and their rounds and effects have been given out. Its later
  /// steps are provisional.
  Tick final_tick = 0;
  Tick controlled_since = 0;
  std::uint32_t rounds_fired = 0;  ///< Of kinds that are not announced.
  bool is_spawn_slot = false;      ///< Its slot is kept for one client's predicted spawns.
  SpinLock sampling;               ///< Held to sample `snapshots`, whose extrapolations all jobs share.
  Path path;
  PoseHistory states;
  SnapshotHistory snapshots;

  Tick spawn_tick = 0;
  Tick removal_known_at = max_tick;  ///< The live tick when it was first removed. A late step removes it in the past.
  std::optional<Launch> launch;
  /// While it is stepped: what its steps did up to this tick has been given out before.
  Tick given_out_tick = 0;
  Tick output_tick = -1;             ///< Its last step that fired, emitted, spawned or pushed.
  Tick withheld_removal = max_tick;  ///< Its first provisional step that removed it.
  Tick teleport_tick = -max_tick;    ///< Of its last jump.
  Tick awake_through = -1;           ///< It is stepped after this tick, even if it has not changed.
  std::int64_t last_change = -1;     ///< Its newest entry in the journal.
  std::int64_t open_edit = -1;       ///< The entry to which the game may still be writing through `World::edit`.
  Tick hit_tick = -1;                ///< When a hit was last applied to it.
};

}  // namespace fairshot::detail
