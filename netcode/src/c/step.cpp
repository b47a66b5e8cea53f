// A job system's threads call these at the same time, each with a step of its own.
#include "c/game.hpp"
#include "match/keyed_step.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

const StepItem& given_item(const fairshot_step_item* item, const char* name) { return *twin_at(&given(item, name)); }

}  // namespace

fairshot_result fairshot_step_fire(fairshot_step* step, const fairshot_step_item* shooter, const fairshot_shot* shot,
                                   fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] {
    const Shot round = twin(given(shot, "shot"));
    require(detail::is_sane(step->game.description(), round),
            "the shot's kind is unknown, its fraction is out of range, or its origin or velocity is not below 1e9");
    step->step.fire(given_item(shooter, "shooter"), round);
  });
}

fairshot_result fairshot_step_emit(fairshot_step* step, const fairshot_step_item* source, const fairshot_effect* effect,
                                   fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__},
                           [&] { step->step.emit(given_item(source, "source"), twin(given(effect, "effect"))); });
}

fairshot_result fairshot_step_coast(fairshot_step* step, const fairshot_step_item* items, size_t count,
                                    fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] {
    require(count <= step->items.size(), "count is more than the callback was given");
    for (const fairshot_step_item& item : given(items, count, "items")) {
      require(item.state != nullptr, "an item's state is NULL");
    }
    step->game.Game::step(step->type, step->step, {twin_at(items), count});
  });
}

const fairshot_entity_view* fairshot_step_get_neighbours(fairshot_step* step, const fairshot_step_item* item,
                                                         float radius_m, size_t* count) {
  const bool is_valid = item != nullptr && item->state != nullptr && radius_m >= 0;
  return array_of(is_valid ? step : nullptr, count,
                  [&] { return twins(step->step.neighbours(*twin_at(item), radius_m)); });
}

fairshot_bool fairshot_step_find(fairshot_step* step, const fairshot_step_item* item, fairshot_entity entity,
                                 fairshot_entity_view* view) {
  return found_by(item != nullptr ? step : nullptr, view,
                  [&] { return step->step.find(*twin_at(item), twin(entity)); });
}

fairshot_result fairshot_step_spawn(fairshot_step* step, const fairshot_step_item* spawner, fairshot_type_id type,
                                    const void* state, size_t size, fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] {
    const EntityType& spawned = given_type(step->game.description(), type);
    require(spawned.spawned_by_steps, "the type is not spawned_by_steps");
    step->step.spawn(given_item(spawner, "spawner"), type, given_state(state, size, spawned));
  });
}

fairshot_result fairshot_step_remove(fairshot_step* step, const fairshot_step_item* item, fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] { step->step.remove(given_item(item, "item")); });
}

fairshot_result fairshot_step_teleport(fairshot_step* step, const fairshot_step_item* item, fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] { step->step.teleport(given_item(item, "item")); });
}

fairshot_result fairshot_step_push(fairshot_step* step, const fairshot_step_item* source, fairshot_entity target,
                                   const fairshot_vec3f* change_mps, fairshot_error* error) {
  return call_in_any_phase(step, {error, __func__}, [&] {
    const Vec3f change = twin(given(change_mps, "change_mps"));
    require(std::isfinite(length(change)), "change_mps must be finite");
    step->step.push(given_item(source, "source"), twin(target), change);
  });
}

fairshot_random fairshot_step_get_random(const fairshot_step* step, const fairshot_step_item* item, uint64_t purpose) {
  if (step == nullptr || item == nullptr) return {};
  return std::bit_cast<fairshot_random>(step->step.random({twin(item->id)}, purpose));
}

uint64_t fairshot_step_get_seed(const fairshot_step* step) { return step != nullptr ? step->step.seed : 0; }
