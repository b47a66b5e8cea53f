// Standalone lag compensation: record every body's hitboxes at each of your own ticks, then test shots against a past
// time. It needs no game, server or client. Poses are interpolated linearly between ticks.
#pragma once

#include "fairshot/c/sweep.h"

/// Your own id for something that can be hit. It can be any value except `FAIRSHOT_NO_BODY`.
typedef uint64_t fairshot_body_id;
#define FAIRSHOT_NO_BODY UINT64_MAX

/// Identifies a set of hitboxes. `fairshot_history_add_hull` returns it.
typedef uint32_t fairshot_hull_id;
#define FAIRSHOT_NO_HULL UINT32_MAX

/// One body at one tick. Give it either `hull` or `parts`.
typedef struct fairshot_body {
  fairshot_body_id id;
  fairshot_pose pose;
  fairshot_hull_id hull;  ///< The hitboxes of a rigid body, or `FAIRSHOT_NO_HULL`.
  /// Set this after a teleport. Like a new body, it then stays at `pose` for the whole step, and cannot be hit between
  /// its old and new positions.
  fairshot_bool teleported;
  /// The hitboxes of an articulated body at this tick, in the body's frame. They are copied. Each is interpolated from
  /// the previous tick if the list had the same ids in the same order then.
  const fairshot_part* parts;
  size_t part_count;
} fairshot_body;

/// Returns a body at the origin, with no rotation, hull or parts.
FAIRSHOT_C_API fairshot_body fairshot_default_body(fairshot_body_id id);

/// A time within step `tick`: `fraction` is 0 at tick `tick - 1`, and 1 at tick `tick`.
typedef struct fairshot_instant {
  fairshot_tick tick;
  float fraction;
} fairshot_instant;

/// A straight segment of a projectile's flight, in world space.
typedef struct fairshot_round_path {
  fairshot_vec3d from, to;
} fairshot_round_path;

typedef struct fairshot_body_hit {
  uint32_t round;  ///< For a sweep, the index into `rounds`.
  fairshot_body_id body;
  uint16_t part_id;
  float fraction;  ///< How far along the ray or path the hit lies, from 0 to 1.
  fairshot_instant when;
  fairshot_pose body_pose;  ///< The body's pose at `when`.
  fairshot_vec3d point;     ///< In world space. For a sphere cast, this is the sphere's centre.
  fairshot_vec3f point_in_part;
} fairshot_body_hit;

typedef struct fairshot_history_def {
  uint32_t ticks;  ///< How many steps of history to keep, from 1 to 65,536. Default 128.
  fairshot_hooks hooks;
} fairshot_history_def;

FAIRSHOT_C_API fairshot_history_def fairshot_default_history_def(void);

/// A ring buffer of past hitbox poses. The hits that a query returns are valid until the next query.
typedef struct fairshot_history fairshot_history;

/// `def` may be NULL for the defaults.
FAIRSHOT_C_API fairshot_result fairshot_history_create(const fairshot_history_def* def, fairshot_history** history,
                                                       fairshot_error* error);
FAIRSHOT_C_API void fairshot_history_destroy(fairshot_history* history);

/// Copies a rigid hull, for any number of bodies to share.
FAIRSHOT_C_API fairshot_result fairshot_history_add_hull(fairshot_history* history, const fairshot_part* parts,
                                                         size_t count, fairshot_hull_id* hull, fairshot_error* error);
/// Records everything that can be hit at `tick`, in any order. A body that is left out cannot be hit during that step.
/// `tick` must be the next tick or one that is still stored. Recording a stored tick replaces it and discards all later
/// ticks.
FAIRSHOT_C_API fairshot_result fairshot_history_record(fairshot_history* history, fairshot_tick tick,
                                                       const fairshot_body* bodies, size_t count,
                                                       fairshot_error* error);
/// Discards all ticks, so that recording can restart at any tick. Hulls are kept.
FAIRSHOT_C_API fairshot_result fairshot_history_clear(fairshot_history* history, fairshot_error* error);

// The range of steps that can be queried. If the history is empty, the oldest tick is greater than the newest.
FAIRSHOT_C_API fairshot_tick fairshot_history_get_oldest_tick(const fairshot_history* history);
FAIRSHOT_C_API fairshot_tick fairshot_history_get_newest_tick(const fairshot_history* history);
/// Returns 0 if the body did not exist then, or the step is not stored. `pose` may be NULL.
FAIRSHOT_C_API fairshot_bool fairshot_history_find_pose(const fairshot_history* history, fairshot_body_id body,
                                                        fairshot_instant when, fairshot_pose* pose);

/// Returns every part that `ray` hits, nearest first. Fails if the step is not stored, so clamp the time that a client
/// claims.
FAIRSHOT_C_API fairshot_result fairshot_history_cast(fairshot_history* history, const fairshot_ray* ray,
                                                     fairshot_instant when, fairshot_body_id ignored,
                                                     const fairshot_body_hit** hits, size_t* count,
                                                     fairshot_error* error);
/// Sweeps projectiles against the recorded motion of the bodies. Each round moves at constant speed along its path from
/// `start` to `end`. Returns the first hit of each round that hits, in the order of `rounds`. The interval may span
/// several stored steps, and must be at least a thousandth of a step long.
FAIRSHOT_C_API fairshot_result fairshot_history_sweep(fairshot_history* history, const fairshot_round_path* rounds,
                                                      size_t round_count, fairshot_instant start, fairshot_instant end,
                                                      fairshot_body_id ignored, uint32_t layers,
                                                      const fairshot_body_hit** hits, size_t* count,
                                                      fairshot_error* error);
