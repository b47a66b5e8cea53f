#include "c/server.hpp"
#include "description/scalars.hpp"
#include "sweep/check_parts.hpp"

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

const void* given_state(const void* state, std::size_t size, const EntityType& type) {
  require_size(state, size, type);
  return state != nullptr ? state : type.initial_state.data();
}

std::optional<Pose> given_viewpoint_pose(const fairshot_pose* pose) {
  if (pose == nullptr) return std::nullopt;
  const Pose checked = twin(*pose);
  require(std::isfinite(length(checked.position)) && detail::is_rotation(checked.orientation),
          "a pose must have a finite position and a unit quaternion");
  return checked;
}

/// The argument of a change that replaces a whole state. Only the bytes that are used go into the journal.
struct Replacement {
  std::uint64_t size;
  std::array<std::byte, detail::max_state_bytes> state;

  static void apply(void* state, const void* argument) {
    std::memcpy(state, static_cast<const std::byte*>(argument) + sizeof size, detail::load<std::uint64_t>(argument, 0));
  }
  Bytes used() const { return std::as_bytes(std::span(this, 1)).first(sizeof size + size); }
};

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

fairshot_result fairshot_world_change(fairshot_world* world, fairshot_entity entity, fairshot_change_function function,
                                      const void* argument, size_t size, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    if (function == nullptr) refuse_null("function");
    world->live->change(given_entity(*world, entity), function, given_bytes(argument, size, "argument"));
  });
}

fairshot_result fairshot_world_spawn(fairshot_world* world, fairshot_type_id type, const void* state, size_t size,
                                     fairshot_client_id owner, fairshot_entity* entity, fairshot_error* error) {
  give(entity, {});
  return call<Phase::lent>(world, {error, __func__}, [&] {
    require(type < world->description.types.size(), "the game has no such type");
    const EntityId spawned =
        world->live->spawn(type, given_state(state, size, world->description.types[type]), given_client(owner));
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

fairshot_result fairshot_world_respawn(fairshot_world* world, fairshot_entity entity, const void* state, size_t size,
                                       fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    const EntityId id = given_entity(*world, entity);
    const EntityType& type = world->description.types[world->live->find(id)->type];
    Replacement replacement;
    replacement.size = type.initial_state.size();
    std::memcpy(replacement.state.data(), given_state(state, size, type), replacement.size);
    world->live->change(id, Replacement::apply, replacement.used());
    world->live->teleport(id);
  });
}

fairshot_result fairshot_world_set_viewpoint(fairshot_world* world, fairshot_client_id client, fairshot_entity followed,
                                             const fairshot_pose* pose, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    const ClientId viewer = given_seat(static_cast<const fairshot_server&>(world->server), client);
    world->live->set_viewpoint(viewer, {twin(followed), given_viewpoint_pose(pose)});
  });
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
