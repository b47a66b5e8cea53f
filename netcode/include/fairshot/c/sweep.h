// Hit shapes, and moving points against moving hulls. A sweeper can be used alone, with no server or client.
#pragma once

#include "fairshot/c/basics.h"

typedef uint8_t fairshot_shape;
enum { FAIRSHOT_SHAPE_BOX, FAIRSHOT_SHAPE_SPHERE, FAIRSHOT_SHAPE_CAPSULE };

#define FAIRSHOT_ALL_LAYERS 0xffffffffu

/// One hit shape of a hull, in its entity's frame.
typedef struct fairshot_part {
  uint16_t id;  ///< The game's own stable number for it, reported with each hit.
  fairshot_shape shape;
  fairshot_bool enabled;
  uint32_t layers;  ///< A round or query meets the part only if they share a layer.
  fairshot_vec3f centre;
  fairshot_quat orientation;
  /// Box: half its size on each axis. Sphere: x is the radius. Capsule: x is half the length of its axis, which lies
  /// along x, and y is the radius.
  fairshot_vec3f size_m;
} fairshot_part;

// Each is enabled, unturned and on layer 1.
FAIRSHOT_C_API fairshot_part fairshot_box(uint16_t id, fairshot_vec3f centre, fairshot_vec3f half_size_m);
FAIRSHOT_C_API fairshot_part fairshot_sphere(uint16_t id, fairshot_vec3f centre, float radius_m);
FAIRSHOT_C_API fairshot_part fairshot_capsule(uint16_t id, fairshot_vec3f centre, float half_length_m, float radius_m);

/// The stretch of a line that is inside a shape, as fractions of the line. There is none if `enter > exit`.
typedef struct fairshot_stretch {
  double enter, exit;
} fairshot_stretch;

/// The line is in the part's own frame. Each face is moved out by `margin_m`, or in if that is negative.
FAIRSHOT_C_API fairshot_result fairshot_through_part(const fairshot_part* part, double margin_m,
                                                     const fairshot_vec3d* from, const fairshot_vec3d* to,
                                                     fairshot_stretch* inside, fairshot_error* error);

/// A ray, a swept sphere (`radius_m` above 0) or an overlap (`from` equals `to` too), at one instant.
typedef struct fairshot_ray {
  fairshot_vec3d from, to;
  float radius_m;
  uint32_t layers;  ///< Usually `FAIRSHOT_ALL_LAYERS`. 0 meets nothing.
} fairshot_ray;

/// One step of many rounds, as arrays of `count` values. Neighbours should be near each other, as one shooter's rounds
/// are in firing order, because they are culled in bundles.
typedef struct fairshot_segments {
  size_t count;
  const double *from_x, *from_y, *from_z;
  const double *to_x, *to_y, *to_z;  ///< Where each is at fraction 1.
  const float* start_fraction;       ///< When each is at `from`: 0, or less than 1 in the step that fired it.
} fairshot_segments;

/// A sphere that moves evenly from `from` to `to`, and holds its target for the whole step.
typedef struct fairshot_target_bound {
  fairshot_vec3d from, to;
  float radius_m;
} fairshot_target_bound;

/// A target over one step. Shape, size, layers and `enabled` come from `parts_to`. A rigid hull gives one array twice.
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
  /// Fills in the hull of `bounds[target]`, or returns 0 if it cannot be hit. Asked at most once a target in a sweep
  /// or cast. The parts must stay valid until it is next called.
  fairshot_bool (*hull)(void* user, uint32_t target, fairshot_moving_hull* hull);
} fairshot_targets;

/// Where a point enters a part. A point that starts inside one touches it at once.
typedef struct fairshot_contact {
  uint32_t segment;
  uint32_t target;
  uint32_t part_index;  ///< Its place in the hull's arrays.
  uint16_t part_id;
  float fraction;                ///< Of the step in a sweep, and of the ray's length in a cast.
  fairshot_vec3f point_in_part;  ///< In the part's own frame. For a thick ray, the centre of its sphere.
} fairshot_contact;

/// Keeps scratch memory between calls. The contacts that a call gives are valid until the next.
typedef struct fairshot_sweeper fairshot_sweeper;

/// `hooks` may be NULL.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_create(const fairshot_hooks* hooks, fairshot_sweeper** sweeper,
                                                       fairshot_error* error);
FAIRSHOT_C_API void fairshot_sweeper_destroy(fairshot_sweeper* sweeper);
/// The first contact of each segment that has one, in segment order. Ties go to the lower target, then part.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_sweep(fairshot_sweeper* sweeper, const fairshot_segments* segments,
                                                      const fairshot_targets* targets, uint32_t layers,
                                                      const fairshot_contact** contacts, size_t* count,
                                                      fairshot_error* error);
/// Every part that `ray` meets with the targets as they stand at `step_fraction`, nearest first.
FAIRSHOT_C_API fairshot_result fairshot_sweeper_cast(fairshot_sweeper* sweeper, const fairshot_ray* ray,
                                                     float step_fraction, const fairshot_targets* targets,
                                                     const fairshot_contact** contacts, size_t* count,
                                                     fairshot_error* error);
