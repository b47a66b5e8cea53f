// Lag compensation by itself: record where everything stood at each of your own ticks, and shoot into the past. It
// needs no game, server or client. Between two ticks, a body and each of its parts move evenly.
#pragma once

#include "fairshot/c/sweep.h"

/// Your own number for something that can be hit: any but `FAIRSHOT_NO_BODY`.
typedef uint64_t fairshot_body_id;
#define FAIRSHOT_NO_BODY UINT64_MAX

/// From `fairshot_history_add_hull`.
typedef uint32_t fairshot_hull_id;
#define FAIRSHOT_NO_HULL UINT32_MAX

/// One body at one tick. Give it either `hull` or `parts`.
typedef struct fairshot_body {
  fairshot_body_id id;
  fairshot_pose pose;
  fairshot_hull_id hull;  ///< For a rigid body. Otherwise `FAIRSHOT_NO_HULL`.
  /// It jumped here. Like a body that is new, it stands at `pose` for the whole step, and nothing hits it on the way.
  fairshot_bool teleported;
  /// For an articulated body: its parts at this tick, in its own frame. They are copied. Each moves from where it was
  /// a tick before, if the list had the same ids in the same order then.
  const fairshot_part* parts;
  size_t part_count;
} fairshot_body;

/// At the origin, unturned, and with no hull or parts.
FAIRSHOT_C_API fairshot_body fairshot_default_body(fairshot_body_id id);

/// A time within step `tick`: `fraction` is 0 at tick `tick - 1`, and 1 at tick `tick`.
typedef struct fairshot_instant {
  fairshot_tick tick;
  float fraction;
} fairshot_instant;

/// A stretch of a round's flight, in the world.
typedef struct fairshot_round_path {
  fairshot_vec3d from, to;
} fairshot_round_path;

typedef struct fairshot_body_hit {
  uint32_t round;  ///< In a sweep: its place in `rounds`.
  fairshot_body_id body;
  uint16_t part_id;
  float fraction;  ///< Of the way along the ray or path.
  fairshot_instant when;
  fairshot_pose body_pose;  ///< At `when`.
  fairshot_vec3d point;     ///< In the world. For a thick ray, the centre of its sphere.
  fairshot_vec3f point_in_part;
} fairshot_body_hit;

typedef struct fairshot_history_def {
  uint32_t ticks;  ///< How many of the newest steps can be asked about, from 1 to 65,536. Default 128.
  fairshot_hooks hooks;
} fairshot_history_def;

FAIRSHOT_C_API fairshot_history_def fairshot_default_history_def(void);

/// The hits that a query gives are valid until the next.
typedef struct fairshot_history fairshot_history;

/// `def` may be NULL for the defaults.
FAIRSHOT_C_API fairshot_result fairshot_history_create(const fairshot_history_def* def, fairshot_history** history,
                                                       fairshot_error* error);
FAIRSHOT_C_API void fairshot_history_destroy(fairshot_history* history);

/// Copies a rigid hull, for any number of bodies to share.
FAIRSHOT_C_API fairshot_result fairshot_history_add_hull(fairshot_history* history, const fairshot_part* parts,
                                                         size_t count, fairshot_hull_id* hull, fairshot_error* error);
/// Everything that can be hit at `tick`, in any order. A body that is left out is gone for that whole step. `tick`
/// follows the newest, or is one that is held: that replaces it, and forgets those after it.
FAIRSHOT_C_API fairshot_result fairshot_history_record(fairshot_history* history, fairshot_tick tick,
                                                       const fairshot_body* bodies, size_t count,
                                                       fairshot_error* error);
/// Forgets every tick, so that any can come next. Hulls stay.
FAIRSHOT_C_API fairshot_result fairshot_history_clear(fairshot_history* history, fairshot_error* error);

// The steps that can be asked about. With none, the oldest is the greater.
FAIRSHOT_C_API fairshot_tick fairshot_history_get_oldest_tick(const fairshot_history* history);
FAIRSHOT_C_API fairshot_tick fairshot_history_get_newest_tick(const fairshot_history* history);
/// 0 if the body was not there, or the step is not held. `pose` may be NULL.
FAIRSHOT_C_API fairshot_bool fairshot_history_find_pose(const fairshot_history* history, fairshot_body_id body,
                                                        fairshot_instant when, fairshot_pose* pose);

/// Every part that `ray` meets, nearest first. Fails on a step that is not held, so clamp what a client claims.
FAIRSHOT_C_API fairshot_result fairshot_history_cast(fairshot_history* history, const fairshot_ray* ray,
                                                     fairshot_instant when, fairshot_body_id ignored,
                                                     const fairshot_body_hit** hits, size_t* count,
                                                     fairshot_error* error);
/// Each round moves evenly along its path from `start` to `end`, while the bodies move as they did. Gives the first hit
/// of each round that has one, in order. The time may span several held steps, and at least a thousandth of one.
FAIRSHOT_C_API fairshot_result fairshot_history_sweep(fairshot_history* history, const fairshot_round_path* rounds,
                                                      size_t round_count, fairshot_instant start, fairshot_instant end,
                                                      fairshot_body_id ignored, uint32_t layers,
                                                      const fairshot_body_hit** hits, size_t* count,
                                                      fairshot_error* error);
