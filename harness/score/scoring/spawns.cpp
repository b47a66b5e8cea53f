#include "score/scoring/spawns.hpp"

namespace fairshot::harness {

void Spawns::add(const ScoringRules& rules, const Scene& step, ClientId client) {
  for (const Change& change : step.changes()) {
    if (change.kind != Change::Kind::spawn || change.owner != client) continue;
    const Mover& spawned = *step.find_at_end(change.id);
    // The client is ahead of the truth, so an older spawn may be told of after a newer one in the same slot.
    Spawn& known = by_slot_[change.id.slot];
    if (known.id && (known.id == change.id ? known.author.tick <= step.tick() : known.author.tick > step.tick()))
      continue;
    double nearest_m = std::numeric_limits<double>::infinity();
    for (const Mover& other : step.movers_at_end()) {
      const double distance_m = length(other.to.position - spawned.to.position);
      if (other.owner != client || rules.types[other.type].is_spawned || distance_m >= nearest_m) continue;
      nearest_m = distance_m;
      known = {change.id, {other.id, step.tick()}};
    }
  }
}

Author Spawns::author_of(const ScoringRules& rules, const Key& round) const {
  const Spawn* spawn = by_slot_.find(round.entity.slot);
  const bool is_spawned =
      spawn != nullptr && spawn->id == round.entity && round.tick - spawn->author.tick <= rules.spawn_memory_ticks;
  return is_spawned ? spawn->author : Author{round.entity, round.tick};
}

}  // namespace fairshot::harness
