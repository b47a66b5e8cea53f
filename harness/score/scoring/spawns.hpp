// Who is behind a round that a spawned entity fires, as a soldier is behind the blast of its grenade.
#pragma once

#include "score/scoring/scene.hpp"

namespace fairshot::harness {

/// The entity that a player acted through, and the tick at which it did so.
struct Author {
  EntityId entity;
  Tick tick = 0;
};

/// The entities that one client's steps spawned. Each is remembered until its slot is used again.
class Spawns {
 public:
  /// Each step that the client drew, and each true one. The spawner is taken to be the nearest of its other entities.
  void add(const ScoringRules& rules, const Scene& step, ClientId client);
  /// The spawner and the spawn's tick, or the round's own shooter and tick. What has lasted for long, such as a
  /// turret, answers for itself.
  Author author_of(const ScoringRules& rules, const Key& round) const;

 private:
  struct Spawn {
    EntityId id;
    Author author;
  };

  SlotMap<Spawn> by_slot_;
};

}  // namespace fairshot::harness
