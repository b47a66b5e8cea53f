#include "c/game.hpp"
#include "description/scalars.hpp"
#include "sweep/check_parts.hpp"

using namespace fairshot;
using namespace fairshot::detail::c;

namespace {

EntityId given_entity(const fairshot_world& world, fairshot_entity entity) {
  require(world.cpp().find(twin(entity)).has_value(), "the entity is gone", FAIRSHOT_NOT_FOUND);
  return twin(entity);
}

ClientId given_client(fairshot_client_id client) {
  require(client < max_clients || client == no_client,
          "a client must be below FAIRSHOT_MAX_CLIENTS, or FAIRSHOT_NO_CLIENT");
  return client;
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

const fairshot_entity_view* fairshot_world_get_entities_near(const fairshot_world* world, fairshot_type_id type,
                                                             const fairshot_vec3d* centre, double radius_m,
                                                             size_t* count) {
  const bool is_valid = centre != nullptr && std::isfinite(length(twin(*centre)));
  return array_of(is_valid ? world : nullptr, count,
                  [&] { return twins(world->cpp().entities_near(type, twin(*centre), radius_m)); });
}

fairshot_bool fairshot_world_find(const fairshot_world* world, fairshot_entity entity, fairshot_entity_view* view) {
  return found_by(world, view, [&] { return world->cpp().find(twin(entity)); });
}

const void* fairshot_world_get_input(const fairshot_world* world, fairshot_client_id client) {
  return value_of(world, [&] { return world->cpp().input(client); });
}

fairshot_result fairshot_world_edit(fairshot_world* world, fairshot_entity entity, void** state,
                                    fairshot_error* error) {
  give(state, nullptr);
  return call<Phase::lent>(world, {error, __func__}, [&] {
    void*& edited = given(state, "state");
    edited = world->cpp().edit(twin(entity));
    require(edited != nullptr, "the entity is gone", FAIRSHOT_NOT_FOUND);
  });
}

fairshot_result fairshot_world_change(fairshot_world* world, fairshot_entity entity, fairshot_change_function function,
                                      const void* argument, size_t size, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    if (function == nullptr) refuse_null("function");
    world->cpp().change(given_entity(*world, entity), function, given_bytes(argument, size, "argument"));
  });
}

fairshot_result fairshot_world_spawn(fairshot_world* world, fairshot_type_id type, const void* state, size_t size,
                                     fairshot_client_id owner, fairshot_entity* entity, fairshot_error* error) {
  give(entity, {});
  return call<Phase::lent>(world, {error, __func__}, [&] {
    const void* initial = given_state(state, size, given_type(world->game.description(), type));
    const EntityId spawned = world->cpp().spawn(type, initial, given_client(owner));
    require(static_cast<bool>(spawned), "the world is full", FAIRSHOT_FULL);
    give(entity, twin(spawned));
  });
}

fairshot_result fairshot_world_remove(fairshot_world* world, fairshot_entity entity, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] { world->cpp().remove(given_entity(*world, entity)); });
}

fairshot_result fairshot_world_set_owner(fairshot_world* world, fairshot_entity entity, fairshot_client_id owner,
                                         fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__},
                           [&] { world->cpp().set_owner(given_entity(*world, entity), given_client(owner)); });
}

fairshot_result fairshot_world_teleport(fairshot_world* world, fairshot_entity entity, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] { world->cpp().teleport(given_entity(*world, entity)); });
}

fairshot_result fairshot_world_respawn(fairshot_world* world, fairshot_entity entity, const void* state, size_t size,
                                       fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    const EntityId id = given_entity(*world, entity);
    const EntityType& type = world->game.description().types[world->cpp().find(id)->type];
    Replacement replacement;
    replacement.size = type.initial_state.size();
    std::memcpy(replacement.state.data(), given_state(state, size, type), replacement.size);
    world->cpp().change(id, Replacement::apply, replacement.used());
    world->cpp().teleport(id);
  });
}

fairshot_result fairshot_world_set_viewpoint(fairshot_world* world, fairshot_client_id client, fairshot_entity followed,
                                             const fairshot_pose* pose, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    const ClientId viewer = given_seat(world, client);
    world->cpp().set_viewpoint(viewer, {twin(followed), given_viewpoint_pose(pose)});
  });
}

fairshot_result fairshot_world_emit(fairshot_world* world, fairshot_entity source, const fairshot_effect* effect,
                                    fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__},
                           [&] { world->cpp().emit(twin(source), twin(given(effect, "effect"))); });
}

fairshot_result fairshot_world_send(fairshot_world* world, fairshot_client_id client, fairshot_channel_id channel,
                                    const void* message, size_t size, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    world->game.require_sent(
        [&] { return world->cpp().send(given_seat(world, client), channel, given_bytes(message, size, "message")); });
  });
}

fairshot_result fairshot_world_broadcast(fairshot_world* world, fairshot_channel_id channel, const void* message,
                                         size_t size, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    world->game.require_sent([&] { return world->cpp().broadcast(channel, given_bytes(message, size, "message")); });
  });
}

fairshot_result fairshot_world_send_playback(fairshot_world* world, fairshot_client_id receiver,
                                             fairshot_channel_id channel, const fairshot_playback_request* request,
                                             fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    require(given(request, "request").reveals_hidden <= 1, "reveals_hidden must be 0 or 1");
    given_seat(world, request->viewer);
    world->game.require_sent(
        [&] { return world->cpp().send_playback(given_seat(world, receiver), channel, twin(*request)); });
  });
}

fairshot_result fairshot_world_set_time_scale(fairshot_world* world, double scale, fairshot_error* error) {
  return call<Phase::lent>(world, {error, __func__}, [&] {
    require(scale >= 0, "scale must be a number from 0 up");
    world->cpp().set_time_scale(scale);
  });
}

fairshot_result fairshot_world_query(fairshot_world* world, const fairshot_ray* ray, fairshot_client_id viewer,
                                     fairshot_tick tick, float fraction, fairshot_entity ignored,
                                     const fairshot_query_hit** hits, size_t* count, fairshot_error* error) {
  return run_query<Phase::lent>(world, hits, count, {error, __func__}, [&] {
    return world->cpp().query(given_ray(ray), given_client(viewer), tick, given_fraction(fraction), twin(ignored));
  });
}
