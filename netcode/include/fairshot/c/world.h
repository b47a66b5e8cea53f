// The server's authoritative world. A change made through it persists, even if a late input makes the server resimulate
// the entity.
#pragma once

#include "fairshot/c/step.h"
#include "fairshot/c/sweep.h"

/// An entity at one tick.
typedef struct fairshot_entity_view {
  fairshot_entity id;
  fairshot_type_id type;
  fairshot_client_id owner;
  uint8_t teleports;  ///< A counter of teleports. Do not interpolate between two ticks at which it differs.
  const void* state;
} fairshot_entity_view;

typedef uint8_t fairshot_strike;
enum { FAIRSHOT_STRIKE_DIRECT, FAIRSHOT_STRIKE_BLAST, FAIRSHOT_STRIKE_SWING };

typedef struct fairshot_hit {
  fairshot_key round;
  fairshot_round_kind_id kind;
  fairshot_client_id client;  ///< The client that controlled the shooter.
  fairshot_entity target;
  uint16_t part_id;
  fairshot_tick tick;         ///< The step of the impact, on the shooter's timeline. It may be in the past.
  float fraction;             ///< When in that step the impact happened.
  fairshot_pose target_pose;  ///< The target's lag-compensated pose at the impact.
  fairshot_vec3d point;       ///< The impact point in world space, on `target_pose`.
  fairshot_vec3f point_in_part;
  fairshot_vec3f velocity_mps;  ///< The round's velocity in world space, or the direction of an instant round.
  uint8_t outcome;              ///< What `apply_hit` returned.
  fairshot_strike strike;
  uint16_t order;       ///< How many hits the round made before this one.
  float wall_m;         ///< How much static wall the round has passed through.
  fairshot_vec3d from;  ///< The muzzle, the last bounce or turn, or the centre of a blast or a swing.
} fairshot_hit;

/// A hitbox that a query hit.
typedef struct fairshot_query_hit {
  fairshot_entity entity;
  uint16_t part_id;
  float fraction;  ///< How far along the ray the hit lies, from 0 to 1.
  fairshot_vec3f point_in_part;
} fairshot_query_hit;

/// Lives as long as its server. It can be changed and queried between updates, and from `step_world`, `apply_hit` and
/// `round_stopped`. Other callbacks can only read it.
typedef struct fairshot_world fairshot_world;

FAIRSHOT_C_API fairshot_moment fairshot_world_get_moment(const fairshot_world* world);
FAIRSHOT_C_API uint64_t fairshot_world_get_seed(const fairshot_world* world);
/// Returns the entities in slot order. Spawning or removing invalidates the array, but not the states that it points
/// to.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_world_get_entities(const fairshot_world* world, size_t* count);
/// Returns 0 if the entity no longer exists. `view` may be NULL.
FAIRSHOT_C_API fairshot_bool fairshot_world_find(const fairshot_world* world, fairshot_entity entity,
                                                 fairshot_entity_view* view);
/// Returns the client's input for this tick, real or guessed, with every action that arrived since the last tick.
/// Returns the initial input if there is no such client.
FAIRSHOT_C_API const void* fairshot_world_get_input(const fairshot_world* world, fairshot_client_id client);

/// Returns the live state, which may be changed until the tick ends. Resimulation knows only the difference that was
/// made, and repeats it as each field's blend says.
FAIRSHOT_C_API fairshot_result fairshot_world_edit(fairshot_world* world, fairshot_entity entity, void** state,
                                                   fairshot_error* error);
/// It must depend on its arguments alone, and cannot change the world in any other way.
typedef void (*fairshot_change_function)(void* state, const void* argument);
/// Calls `function` on the live state, and again whenever this tick is resimulated, so that any change is repeated
/// exactly. The `size` bytes of `argument` are copied, and the copy is aligned to 8 bytes. They may be NULL and 0.
FAIRSHOT_C_API fairshot_result fairshot_world_change(fairshot_world* world, fairshot_entity entity,
                                                     fairshot_change_function function, const void* argument,
                                                     size_t size, fairshot_error* error);
/// Copies `state`, whose size must be the type's. NULL and 0 give the initial state. `entity` may be NULL.
FAIRSHOT_C_API fairshot_result fairshot_world_spawn(fairshot_world* world, fairshot_type_id type, const void* state,
                                                    size_t size, fairshot_client_id owner, fairshot_entity* entity,
                                                    fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_world_remove(fairshot_world* world, fairshot_entity entity,
                                                     fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_world_set_owner(fairshot_world* world, fairshot_entity entity,
                                                        fairshot_client_id owner, fairshot_error* error);
/// Marks this tick's move as a teleport, which is not interpolated, smoothed or swept for hits. Resimulation sets the
/// fields that the move changed to their new values, and leaves the others, such as ammunition, to the late inputs.
FAIRSHOT_C_API fairshot_result fairshot_world_teleport(fairshot_world* world, fairshot_entity entity,
                                                       fairshot_error* error);
/// Replaces the whole state, and teleports the entity. No late input from before then leaves a trace in it. `state` and
/// `size` are as for `fairshot_world_spawn`.
FAIRSHOT_C_API fairshot_result fairshot_world_respawn(fairshot_world* world, fairshot_entity entity, const void* state,
                                                      size_t size, fairshot_error* error);
/// Sets where a client looks from. The entities near it, and those in front of it, are updated most often. `followed`
/// is used for as long as it exists, and otherwise `pose`. With no entity and NULL, the client's first own entity is.
FAIRSHOT_C_API fairshot_result fairshot_world_set_viewpoint(fairshot_world* world, fairshot_client_id client,
                                                            fairshot_entity followed, const fairshot_pose* pose,
                                                            fairshot_error* error);
/// Sends an effect once to each client that has joined, unless `source` is hidden from it. `source` may be no entity.
FAIRSHOT_C_API fairshot_result fairshot_world_emit(fairshot_world* world, fairshot_entity source,
                                                   const fairshot_effect* effect, fairshot_error* error);
/// Runs a lag-compensated query. Returns the parts that `ray` hits before the static world stops it, nearest first, as
/// `viewer` saw them within step `tick`. Pass `FAIRSHOT_NO_CLIENT` to use the authoritative poses. A tick that is no
/// longer stored gives no hits. The hits are valid until the next query.
FAIRSHOT_C_API fairshot_result fairshot_world_query(fairshot_world* world, const fairshot_ray* ray,
                                                    fairshot_client_id viewer, fairshot_tick tick, float fraction,
                                                    fairshot_entity ignored, const fairshot_query_hit** hits,
                                                    size_t* count, fairshot_error* error);
