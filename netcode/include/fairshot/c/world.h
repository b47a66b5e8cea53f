// The server's live world. A change made through it stands, even if a late input later rewinds the entity.
#pragma once

#include "fairshot/c/step.h"
#include "fairshot/c/sweep.h"

/// An entity at one tick.
typedef struct fairshot_entity_view {
  fairshot_entity id;
  fairshot_type_id type;
  fairshot_client_id owner;
  uint8_t teleports;  ///< Differs between two ticks when it jumped: nothing lies between those poses.
  const void* state;
} fairshot_entity_view;

typedef struct fairshot_hit {
  fairshot_key round;
  fairshot_round_kind_id kind;
  fairshot_client_id client;  ///< The shooter's.
  fairshot_entity target;
  uint16_t part_id;
  fairshot_tick tick;         ///< The step of the impact, on the shooter's timeline. It may be past.
  float fraction;             ///< Within that step.
  fairshot_pose target_pose;  ///< As judged, at the impact.
  fairshot_vec3d point;       ///< In the world, on the judged pose.
  fairshot_vec3f point_in_part;
  fairshot_vec3f velocity_mps;  ///< The round's, in world axes. For an instant round, its direction.
  uint8_t outcome;              ///< What `apply_hit` returned.
} fairshot_hit;

/// A part that a query met.
typedef struct fairshot_query_hit {
  fairshot_entity entity;
  uint16_t part_id;
  float fraction;  ///< Of the ray's length.
  fairshot_vec3f point_in_part;
} fairshot_query_hit;

/// Lives as long as its server. It can be changed and queried between updates, and from `step_world`, `apply_hit` and
/// `round_stopped`. Other callbacks can only read it.
typedef struct fairshot_world fairshot_world;

FAIRSHOT_C_API fairshot_moment fairshot_world_get_moment(const fairshot_world* world);
FAIRSHOT_C_API uint64_t fairshot_world_get_seed(const fairshot_world* world);
/// In slot order. Spawning and removing end the array's life, but not that of the states it points to.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_world_get_entities(const fairshot_world* world, size_t* count);
/// 0 if the entity is gone. `view` may be NULL.
FAIRSHOT_C_API fairshot_bool fairshot_world_find(const fairshot_world* world, fairshot_entity entity,
                                                 fairshot_entity_view* view);
/// The client's input for this tick, real or guessed, with every action that arrived since the last tick. For a seat
/// that is not open, the initial input.
FAIRSHOT_C_API const void* fairshot_world_get_input(const fairshot_world* world, fairshot_client_id client);

/// Gives the live state, to change until the tick ends.
FAIRSHOT_C_API fairshot_result fairshot_world_edit(fairshot_world* world, fairshot_entity entity, void** state,
                                                   fairshot_error* error);
/// Copies `state`, whose size must be the type's. NULL and 0 give the initial state. `entity` may be NULL.
FAIRSHOT_C_API fairshot_result fairshot_world_spawn(fairshot_world* world, fairshot_type_id type, const void* state,
                                                    size_t size, fairshot_client_id owner, fairshot_entity* entity,
                                                    fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_world_remove(fairshot_world* world, fairshot_entity entity,
                                                     fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_world_set_owner(fairshot_world* world, fairshot_entity entity,
                                                        fairshot_client_id owner, fairshot_error* error);
/// Marks this tick's edits as a jump, such as a respawn: not blended, faded or swept.
FAIRSHOT_C_API fairshot_result fairshot_world_teleport(fairshot_world* world, fairshot_entity entity,
                                                       fairshot_error* error);
/// Reaches every client once. `source` may be no entity.
FAIRSHOT_C_API fairshot_result fairshot_world_emit(fairshot_world* world, fairshot_entity source,
                                                   const fairshot_effect* effect, fairshot_error* error);
/// The parts that `ray` meets before the static world stops it, nearest first, as `viewer` saw them within step `tick`,
/// or as they truly were for `FAIRSHOT_NO_CLIENT`. None for a tick that is not remembered. Valid until the next query.
FAIRSHOT_C_API fairshot_result fairshot_world_query(fairshot_world* world, const fairshot_ray* ray,
                                                    fairshot_client_id viewer, fairshot_tick tick, float fraction,
                                                    fairshot_entity ignored, const fairshot_query_hit** hits,
                                                    size_t* count, fairshot_error* error);
