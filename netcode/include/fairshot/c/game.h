// What a game tells the library: its states, inputs and rounds, and its callbacks.
//
// States and inputs are plain structs, aligned to 8 bytes at most, and copied as bytes. A member that no field
// describes is not sent or corrected.
#pragma once

#include "fairshot/c/world.h"

/// The type of a struct's member, or of each element of an array.
typedef uint8_t fairshot_member;
enum {
  FAIRSHOT_MEMBER_BOOL,
  FAIRSHOT_MEMBER_U8,
  FAIRSHOT_MEMBER_U16,
  FAIRSHOT_MEMBER_I32,
  FAIRSHOT_MEMBER_F32,
  FAIRSHOT_MEMBER_F64,
  FAIRSHOT_MEMBER_ENTITY,
  FAIRSHOT_MEMBER_VEC3F,
  FAIRSHOT_MEMBER_VEC3D,
  FAIRSHOT_MEMBER_QUAT,
  FAIRSHOT_MEMBER_I8,
  FAIRSHOT_MEMBER_I16,
  FAIRSHOT_MEMBER_U32,
  FAIRSHOT_MEMBER_I64,
  FAIRSHOT_MEMBER_U64
};

/// How a field is interpolated between two ticks, and how the server repeats an edit to it during resimulation.
typedef uint8_t fairshot_blend;
enum {
  FAIRSHOT_BLEND_SNAP,     ///< For flags, choices and held controls. It is not interpolated, and an edit replaces it.
  FAIRSHOT_BLEND_COUNT,    ///< For ammunition and hit points. It is not interpolated, and an edit adds to it.
  FAIRSHOT_BLEND_LINEAR,   ///< It is interpolated, corrections to it are smoothed, and an edit adds to it.
  FAIRSHOT_BLEND_ANGLE,    ///< Like linear, for radians, the short way round. Whole turns are dropped to fit its range.
  FAIRSHOT_BLEND_ROTATION  ///< Like linear, for a quaternion.
};

/// The clients that a field is replicated to.
typedef uint8_t fairshot_audience;
enum {
  FAIRSHOT_AUDIENCE_EVERYONE,  ///< The owner receives it exactly, and other clients at the field's precision.
  FAIRSHOT_AUDIENCE_OWNER,     ///< Only the owner receives it. Other clients keep the initial value.
  FAIRSHOT_AUDIENCE_SERVER     ///< It is never replicated. Clients keep the initial value.
};

/// What a field means to the library. A type has each role at most once. A hull needs a position.
typedef uint8_t fairshot_role;
enum {
  FAIRSHOT_ROLE_NONE,
  FAIRSHOT_ROLE_POSITION,          ///< VEC3D, metres.
  FAIRSHOT_ROLE_ORIENTATION,       ///< QUAT.
  FAIRSHOT_ROLE_VELOCITY,          ///< VEC3F, metres a second, in world axes.
  FAIRSHOT_ROLE_ANGULAR_VELOCITY,  ///< VEC3F, radians a second, in body axes.
  FAIRSHOT_ROLE_ALIVE,             ///< BOOL. While it is 0, the entity cannot be hit.
  FAIRSHOT_ROLE_ACTION             ///< Inputs only, any number: a U8 of presses in this frame or tick. None is lost.
};

typedef struct fairshot_field_def {
  const char* name;
  double min, max;   ///< Of each scalar. Values outside are sent as the nearer end.
  double precision;  ///< 1 for an integer. For a real, `min / precision` and `max / precision` must fit 31 bits.
  uint32_t offset;   ///< Bytes from the start of the struct.
  uint16_t length;   ///< Elements of an array. Default 1.
  fairshot_member member;
  fairshot_blend blend;
  fairshot_audience audience;  ///< Default: everyone.
  fairshot_role role;
} fairshot_field_def;

/// Whole numbers snap, over their type's range. Real numbers blend, over a million either way at a precision of 1/1024.
/// Quaternions have a precision of 1/8192.
FAIRSHOT_C_API fairshot_field_def fairshot_default_field_def(const char* name, fairshot_member member, uint32_t offset,
                                                             fairshot_role role);

/// A struct, and its fields.
typedef struct fairshot_record {
  size_t size;          ///< 1 to 4,096 bytes.
  const void* initial;  ///< The struct when nothing has been set. NULL is zeros, with quaternions unturned and alive 1.
  const fairshot_field_def* fields;
  size_t field_count;
} fairshot_record;

// `step`, `pose_hull`, `fly` and `cast_world` run on both sides, at any tick and in any order, so they must depend on
// their arguments and on unchanging data alone. Every callback gets the game's `user`, and may be NULL for its default.
// What it is given is valid during the call.

typedef struct fairshot_type_def {
  const char* name;
  fairshot_record state;
  const fairshot_part* hull;  ///< The hit shapes at rest. None if nothing can hit the type.
  size_t part_count;
  /// Moves entities through one step, each on its own. The default is `fairshot_step_coast`.
  void (*step)(void* user, fairshot_type_id type, const fairshot_moment* moment, fairshot_step* step,
               const fairshot_step_item* items, size_t count);
  /// `parts` comes as the hull at rest, to be moved, resized or disabled from `state`. The default leaves it.
  void (*pose_hull)(void* user, fairshot_type_id type, const fairshot_moment* moment, const void* state,
                    fairshot_part* parts, size_t count);
  float articulated_radius_m;  ///< Required with `pose_hull`: the radius that holds the parts in every pose. Default 0.
  float view_bound_m;          ///< How far a point that is hit may lie from its true place. Default 3.
  float view_delay_ms;         ///< How far in the past others may draw it. The default, 0, suits anything with inertia.
  float priority;              ///< Its claim on a full snapshot, against other types. Default 1.
  float view_lead_ms;          ///< With a view delay: how much of it extrapolation may replace. Default 0.
  float correction_mps;        ///< How fast a correction moves. With the default, 0, each takes "fade_ms".
} fairshot_type_def;

FAIRSHOT_C_API fairshot_type_def fairshot_default_type_def(const char* name);

typedef struct fairshot_round_def {
  const char* name;
  /// The default flies them straight, and stops them with `cast_world`.
  void (*fly)(void* user, fairshot_round_kind_id kind, const fairshot_moment* moment,
              const fairshot_round_batch* rounds);
  float lifetime_s;       ///< Default 2.
  float instant_range_m;  ///< Above 0, the round is a ray of this length that strikes at once. Default 0.
  uint32_t layers;        ///< Default: all.
  /// Other clients are told each round's origin and velocity, and fly it. By default they learn only how many flew.
  fairshot_bool announced;
} fairshot_round_def;

FAIRSHOT_C_API fairshot_round_def fairshot_default_round_def(const char* name);

typedef struct fairshot_game_def {
  const char* name;
  uint32_t version;       ///< Raise it when the game's code changes how anything moves. Default 1.
  fairshot_record input;  ///< One input a tick drives all that a client controls.
  const fairshot_type_def* types;
  size_t type_count;  ///< 1 to 256.
  const fairshot_round_def* rounds;
  size_t round_count;  ///< Up to 256.

  void* user;  ///< Must outlive every server and client of the game.
  /// The share of the line that is free of the static world. The default is 1: nothing blocks it.
  float (*cast_world)(void* user, const fairshot_vec3d* from, const fairshot_vec3d* to);

  // The rest run on the server only, once each.

  /// Once a tick, after every `step` and before rounds are judged: rules, spawns, collisions, a whole physics scene.
  void (*step_world)(void* user, fairshot_world* world);
  /// `judged_state` is the target as it was judged. The result, 0 by default, goes to the shooter and the victim.
  uint8_t (*apply_hit)(void* user, fairshot_world* world, const fairshot_hit* hit, const void* judged_state);
  /// The static world stopped a round, such as a shell that bursts on the ground.
  void (*round_stopped)(void* user, fairshot_world* world, const fairshot_key* round, fairshot_round_kind_id kind,
                        const fairshot_vec3d* point);
  /// 0 keeps an entity from a client altogether. Asked for each pair at each snapshot. The default shows all.
  fairshot_bool (*visible)(void* user, const fairshot_world* world, fairshot_client_id viewer,
                           const fairshot_entity_view* entity);
} fairshot_game_def;

FAIRSHOT_C_API fairshot_game_def fairshot_default_game_def(const char* name);

/// A checked description and its callbacks. It never changes, and serves any number of servers and clients.
typedef struct fairshot_game fairshot_game;

/// The error names the first type and field that is wrong.
FAIRSHOT_C_API fairshot_result fairshot_game_create(const fairshot_game_def* def, fairshot_game** game,
                                                    fairshot_error* error);
FAIRSHOT_C_API void fairshot_game_destroy(fairshot_game* game);
/// A hash of all that peers must agree on, initial values included. The C++ API gives the same for the same game.
FAIRSHOT_C_API uint64_t fairshot_game_get_fingerprint(const fairshot_game* game);
