#include "server/connection/predicted_set.hpp"

namespace fairshot::detail {
namespace {

/// A client that runs several ticks in a frame sends a checksum of only the last.
constexpr int max_checksum_age = 4;
/// A body that is predicted counts as nearer by this factor, so that it does not keep changing timelines.
constexpr double hysteresis = 1.25;

}  // namespace

bool PredictedSet::choose_shared(const EntityStore& store, const std::function<bool(EntityId)>& is_visible) {
  const auto position_of = [&](const Entity& entity) {
    return entity.type->roles.position(entity.states.at(store.tick()).state);
  };
  bodies_.clear();
  for (const Entity* own : controlled_) {
    if (!own->has_position()) continue;
    store.paths().list_near(position_of(*own), near_, [](const TypeInfo& type) {
      return type.is_shared() ? std::optional(hysteresis * type.type.predict_within_m) : std::nullopt;
    });
    bodies_.insert(bodies_.end(), near_.begin(), near_.end());
  }
  sort_without_repeats(bodies_);
  candidates_.clear();
  for (const std::uint16_t slot : bodies_) {
    const Entity* body = store.slots()[slot];
    if (!body->is_live() || body->controller != no_client) continue;
    double distance_m = std::numeric_limits<double>::infinity();
    for (const Entity* own : controlled_) {
      if (own->has_position()) distance_m = std::min(distance_m, length(position_of(*own) - position_of(*body)));
    }
    if (shares(body->id)) distance_m /= hysteresis;
    if (distance_m <= body->type->type.predict_within_m && is_visible(body->id))
      candidates_.emplace_back(distance_m, body);
  }
  std::ranges::sort(candidates_, {}, [](const auto& each) { return std::pair(each.first, each.second->id); });
  shared_.clear(), shared_ids_.clear();
  for (const auto& [distance_m, body] : std::span(candidates_).first(std::min(candidates_.size(), max_shared_bodies))) {
    shared_.push_back(body);
    shared_ids_.push_back(body->id);
  }
  return candidates_.size() <= max_shared_bodies;
}

Tick PredictedSet::final_tick() const {
  Tick tick = inputs_.settled_tick();
  for (const Entity* entity : controlled_)
    tick = std::min(tick, std::max(entity->final_tick, entity->controlled_since));
  return tick;
}

// The newest state that the client's late inputs cannot change, so that a guess never corrects a sound prediction. News
// of a death does not wait for that.
Tick PredictedSet::confirmed_tick(const EntityStore& store, const Entity& entity) const {
  const Tick settled = std::max(inputs_.settled_tick(), entity.controlled_since);
  return EntityStore::died_between(entity, settled + 1, store.tick()) ? store.tick() : settled;
}

// The checksum comes with the input, so a difference is found for the very snapshot that would have carried the state
// anyway. An earlier tick's will do if only the client's own inputs have acted since.
template <typename Sum>
PredictionError PredictedSet::error_of(const EntityStore& store, std::span<const Entity* const> entities,
                                       Sum Checksums::*claim) const {
  const Tick settled = inputs_.settled_tick();
  if (std::ranges::any_of(entities, [&](const Entity* entity) { return confirmed_tick(store, *entity) > settled; }))
    return PredictionError::wrong;
  for (Tick tick = settled; tick >= settled - max_checksum_age && store.remembers(tick); --tick) {
    const Checksums* checksums = inputs_.checksums(tick);
    if (checksums == nullptr) return PredictionError::wrong;
    const Sum claimed = checksums->*claim;
    Sum actual = 0;
    for (const Entity* entity : entities) {
      if (tick < entity->controlled_since || (claimed == 0 && store.journal().has_change_at(*entity, tick)))
        return PredictionError::wrong;
      if (claimed != 0) add_checksum(actual, entity->type->checksum(entity->id, entity->states.at(tick)));
    }
    if (claimed != 0) return compare_checksums(claimed, actual);
  }
  return PredictionError::wrong;
}

PredictionError PredictedSet::controlled_error(const EntityStore& store) const {
  return error_of(store, controlled_, &Checksums::controlled);
}

PredictionError PredictedSet::shared_error(const EntityStore& store) const {
  return shared_.empty() ? PredictionError::none : error_of(store, shared_, &Checksums::shared);
}

}  // namespace fairshot::detail
