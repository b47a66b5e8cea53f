#include "c/game.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

EntityId given_entity(const fairshot_world& world, fairshot_entity entity) {
  require(world.live->find(twin(entity)).has_value(), "the entity is gone", FAIRSHOT_NOT_FOUND);
  return twin(entity);
}

ClientId given_client(fairshot_client_id client) {
  require(client < max_clients || client == no_client,
          "a client must be below FAIRSHOT_MAX_CLIENTS, or FAIRSHOT_NO_CLIENT");
  return client;
}

}  // namespace

fairshot_moment fairshot_world_get_moment(const fairshot_world* world) {
  return value_of(world, [&] { return twin(world->live->moment()); });
}

uint64_t fairshot_world_get_seed(const fairshot_world* world) {
  return value_of(world, [&] { return world->live->seed(); });
}

const fairshot_entity_view* fairshot_world_get_entities(const fairshot_world* world, size_t* count) {
  return array_of(world, count, [&] { return twins(world->live->entities()); });
}

fairshot_bool fairshot_world_find(const fairshot_world* world, fairshot_entity entity, fairshot_entity_view* view) {
  const std::optional<EntityView> found = value_of(world, [&] { return world->live->find(twin(entity)); });
  give(view, twin(found.value_or(EntityView{})));
  return found.has_value();
}

const void* fairshot_world_get_input(const fairshot_world* world, fairshot_client_id client) {
  return value_of(world, [&] { return world->live->input(client); });
}

fairshot_result fairshot_world_edit(fairshot_world* world, fairshot_entity entity, void** state,
                                    fairshot_error* error) {
  give(state, nullptr);
  return call<Phase::lent>(world, {error, __func__}, [&] {
    void*& edited = given(state, "state");
    edited = world->live->edit(twin(entity));
    require(edited != nullptr, "the entity is gone", FAIRSHOT_NOT_FOUND);
  });
}

fairshot_result fairshot_world_spawn(fairshot_world* world, fairshot_type_id type, const void* state, size_t size,
                                     fairshot_client_id owner, fairshot_entity* entity, fairshot_error* error) {
  give(entity, {});
  return call<Phase::lent>(world, {error, __func__}, [&] {
    require(type < world->description.types.size(), "the game has no such type");
    const EntityType& described = world->description.types[type];
    require_size(state, size, described);
    const EntityId spawned =
        world->live->spawn(type, state != nullptr ? state : described.initial_state.data(), given_client(owner));
    require(static_cast<bool>(spawned), "the world is full", FAIRSHOT_FULL);
    give(entity, twin(spawned));
  });
}

fairshot_result fairshot_world_remove(fairshot_world* world, fairshot_entity entity, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] { world->live->remove(given_entity(*world, entity)); });
}

fairshot_result fairshot_world_set_owner(fairshot_world* world, fairshot_entity entity, fairshot_client_id owner,
                                         fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__},
                           [&] { world->live->set_owner(given_entity(*world, entity), given_client(owner)); });
}

fairshot_result fairshot_world_teleport(fairshot_world* world, fairshot_entity entity, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] { world->live->teleport(given_entity(*world, entity)); });
}

fairshot_result fairshot_world_emit(fairshot_world* world, fairshot_entity source, const fairshot_effect* effect,
                                    fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__},
                           [&] { world->live->emit(twin(source), twin(given(effect, "effect"))); });
}

fairshot_result fairshot_world_query(fairshot_world* world, const fairshot_ray* ray, fairshot_client_id viewer,
                                     fairshot_tick tick, float fraction, fairshot_entity ignored,
                                     const fairshot_query_hit** hits, size_t* count, fairshot_error* error) {
  return run_query<Phase::lent>(world, hits, count, {error, __func__}, [&] {
    return world->live->query(given_ray(ray), given_client(viewer), tick, given_fraction(fraction), twin(ignored));
  });
}
