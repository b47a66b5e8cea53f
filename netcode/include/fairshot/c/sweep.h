// Hitboxes, and continuous collision detection of moving points against them. A `fairshot_part` is one hitbox, and a
// hull is the list of an entity's parts. A sweeper works on its own, with no server or client.
#pragma once

#include "fairshot/c/basics.h"

typedef uint8_t fairshot_shape;
enum { FAIRSHOT_SHAPE_BOX, FAIRSHOT_SHAPE_SPHERE, FAIRSHOT_SHAPE_CAPSULE };

#define FAIRSHOT_ALL_LAYERS 0xffffffffu

/// One hitbox, in its entity's frame.
typedef struct fairshot_part {
  uint16_t id;  ///< A stable id that the game chooses. It is reported with each hit.
  fairshot_shape shape;
  fairshot_bool enabled;
  uint32_t layers;  ///< A bit mask. A round or query can hit the part only if they share a layer.
  fairshot_vec3f centre;
  fairshot_quat orientation;
  /// For a box, these are the half extents. For a sphere, x is the radius. For a capsule, x is half the length of its
  /// axis, which lies along x, and y is the radius.
  fairshot_vec3f size_m;
} fairshot_part;

// Each of these returns a part that is enabled, has no rotation and is on layer 1.
FAIRSHOT_C_API fairshot_part fairshot_box(uint16_t id, fairshot_vec3f centre, fairshot_vec3f half_size_m);
FAIRSHOT_C_API fairshot_part fairshot_sphere(uint16_t id, fairshot_vec3f centre, float radius_m);
FAIRSHOT_C_API fairshot_part fairshot_capsule(uint16_t id, fairshot_vec3f centre, float half_length_m, float radius_m);

/// The interval of a segment that lies inside a shape, as fractions from 0 to 1. The segment misses if `enter > exit`.
typedef struct fairshot_stretch {
  double enter, exit;
} fairshot_stretch;

/// Intersects a segment, given in the part's own frame, with the part. Each face is moved out by `margin_m`, or in if
/// that is negative.
FAIRSHOT_C_API fairshot_result fairshot_through_part(const fairshot_part* part, double margin_m,
                                                     const fairshot_vec3d* from, const fairshot_vec3d* to,
                                                     fairshot_stretch* inside, fairshot_error* error);

/// A query at one instant. It is a raycast by default, a sphere cast if `radius_m` is above 0, and an overlap test if
/// `from` also equals `to`.
typedef struct fairshot_ray {
  fairshot_vec3d from, to;
  float radius_m;
  uint32_t layers;  ///< Usually `FAIRSHOT_ALL_LAYERS`. A mask of 0 hits nothing.
} fairshot_ray;

/// The paths of many rounds over one step, as arrays of `count` values. Adjacent entries are culled together, so keep
/// them close in space, for example by listing each shooter's rounds in firing order.
typedef struct fairshot_segments {
  size_t count;
  const double *from_x, *from_y, *from_z;
  const double *to_x, *to_y, *to_z;  ///< Each round's position at the end of the step.
  /// When in the step each round is at `from`. This is 0, except in the step that fired the round, where it is in [0,
  /// 1).
  const float* start_fraction;
} fairshot_segments;

/// A bounding sphere that moves linearly from `from` to `to`, and contains its target for the whole step.
typedef struct fairshot_target_bound {
  fairshot_vec3d from, to;
  float radius_m;
} fairshot_target_bound;

/// A target's hitboxes at the start and end of one step. Shape, size, layers and `enabled` come from `parts_to`. Pass
/// the same array twice for a rigid hull.
typedef struct fairshot_moving_hull {
  fairshot_pose from, to;
  const fairshot_part *parts_from, *parts_to;
  size_t part_count;
} fairshot_moving_hull;

/// Bounds for every target, and exact hulls on demand, so that only targets with a round nearby are ever posed.
typedef struct fairshot_targets {
  const fairshot_target_bound* bounds;
  size_t count;
  void* user;
  /// Fills in the hull of `bounds[target]`, or returns 0 if it cannot be hit. It is called at most once per target in
  /// each sweep or cast. The parts must stay valid until it is next called.
  fairshot_bool (*hull)(void* user, uint32_t target, fairshot_moving_hull* hull);
} fairshot_targets;

/// Where a point enters a part. A point that starts inside one touches it at once.
typedef struct fairshot_contact {
  uint32_t segment;
  uint32_t target;
  uint32_t part_index;  ///< The index into the hull's arrays.
  uint16_t part_id;
  float fraction;                ///< A fraction of the step in a sweep, and of the ray's length in a cast.
  fairshot_vec3f point_in_part;  ///< In the part's frame. For a sphere cast, this is the sphere's centre.
} fairshot_contact;

/// Keeps scratch memory between calls. The contacts that a call returns are valid until the next call.
typedef struct fairshot_sweeper fairshot_sweeper;

/// `hooks` may be NULL.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_create(const fairshot_hooks* hooks, fairshot_sweeper** sweeper,
                                                       fairshot_error* error);
FAIRSHOT_C_API void fairshot_sweeper_destroy(fairshot_sweeper* sweeper);
/// Returns the first contact of each segment that has one, in segment order. Ties go to the lower target index, and
/// then to the lower part index.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_sweep(fairshot_sweeper* sweeper, const fairshot_segments* segments,
                                                      const fairshot_targets* targets, uint32_t layers,
                                                      const fairshot_contact** contacts, size_t* count,
                                                      fairshot_error* error);
/// Returns every part that `ray` hits, with the targets posed at `step_fraction`, nearest first.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_cast(fairshot_sweeper* sweeper, const fairshot_ray* ray,
                                                     float step_fraction, const fairshot_targets* targets,
                                                     const fairshot_contact** contacts, size_t* count,
                                                     fairshot_error* error);
