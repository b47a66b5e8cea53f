#include "server/connection/predicted_set.hpp"

namespace fairshot::detail {
namespace {

/// A client that runs several ticks in a frame sends a checksum of only the last.
constexpr int max_checksum_age = 4;

}  // namespace

// The newest state that the client's late inputs cannot change, so that a guess never corrects a sound prediction. News
// of a death does not wait for that.
Tick PredictedSet::confirmed_tick(const EntityStore& store, const Entity& entity) const {
  const Tick settled = std::max(inputs_.settled_tick(), entity.controlled_since);
  return EntityStore::died_between(entity, settled + 1, store.tick()) ? store.tick() : settled;
}

// The checksum comes with the input, so a difference is found for the very snapshot that would have carried the state
// anyway. An earlier tick's will do if only the client's own inputs have acted since.
bool PredictedSet::is_reconciled(const EntityStore& store) const {
  const Tick settled = inputs_.settled_tick();
  if (std::ranges::any_of(entities_, [&](const Entity* entity) { return confirmed_tick(store, *entity) > settled; }))
    return false;
  for (Tick tick = settled; tick >= settled - max_checksum_age && store.remembers(tick); --tick) {
    const std::optional<std::uint32_t> claimed = inputs_.checksum(tick);
    if (!claimed) return false;
    std::uint32_t checksum = 0;
    for (const Entity* entity : entities_) {
      if (tick < entity->controlled_since || (*claimed == 0 && store.journal().has_change_at(*entity, tick)))
        return false;
      const Posed then = entity->states.at(tick);
      if (*claimed != 0) checksum += entity->type->exact.checksum(entity->id, then.teleports, then.state);
    }
    if (*claimed != 0) return checksum == *claimed;
  }
  return false;
}

}  // namespace fairshot::detail
