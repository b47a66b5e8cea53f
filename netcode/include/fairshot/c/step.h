// What a game's `step` and `fly` callbacks are given, and what a step gives out.
#pragma once

#include "fairshot/c/basics.h"

typedef uint8_t fairshot_reason;
enum {
  FAIRSHOT_REASON_LIVE,         ///< The first time this side runs the tick: the server's step, or a prediction.
  FAIRSHOT_REASON_REPLAY,       ///< Again, after a late input or a correction.
  FAIRSHOT_REASON_EXTRAPOLATE,  ///< Someone else's entity, carried forward from a snapshot.
  FAIRSHOT_REASON_JUDGE         ///< A hull is posed, or rounds are flown, to find hits.
};

typedef struct fairshot_moment {
  fairshot_tick tick;
  float dt_s;
  fairshot_reason reason;
} fairshot_moment;

/// One entity to step.
typedef struct fairshot_step_item {
  fairshot_entity id;
  void* state;
  /// NULL when nobody controls the entity, and when it is extrapolated. So that others can carry it on with its last
  /// controls, copy those into fields of the state.
  const void* input;
  /// The input has not arrived, and this is the last one without its actions. Rounds and effects are dropped.
  fairshot_bool guessed;
  /// With an action pressed: how far between two ticks the frame on the player's screen was.
  float press_fraction;
} fairshot_step_item;

/// A round as it leaves the muzzle.
typedef struct fairshot_shot {
  fairshot_round_kind_id kind;
  /// When in the step, from 0 to 1. An instant round may go back to -1: `press_fraction - 1` is the very frame that
  /// the player saw on pressing.
  float fraction;
  fairshot_vec3d origin;
  fairshot_vec3f velocity_mps;  ///< In world axes, the shooter's own included. For an instant round, a direction.
} fairshot_shot;

typedef struct fairshot_fired_round {
  fairshot_shot shot;
  fairshot_key key;
  fairshot_client_id client;  ///< Who controlled the shooter.
} fairshot_fired_round;

/// Something that happened, for clients to show once: a sound, a death, a pick-up. The game gives the meanings.
typedef struct fairshot_effect {
  uint16_t code;
  fairshot_entity other;
  int32_t value;
} fairshot_effect;

/// Valid during one `step` callback. However often a tick is run, each side acts on its rounds and effects once.
typedef struct fairshot_step fairshot_step;

// At most 256 rounds, and 256 effects, for an entity in a tick. Any more are dropped.
FAIRSHOT_C_API fairshot_result fairshot_step_fire(fairshot_step* step, const fairshot_step_item* shooter,
                                                  const fairshot_shot* shot, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_step_emit(fairshot_step* step, const fairshot_step_item* source,
                                                  const fairshot_effect* effect, fairshot_error* error);
/// The default step, for items of this callback: moves them on at their velocity and angular velocity.
FAIRSHOT_C_API fairshot_result fairshot_step_coast(fairshot_step* step, const fairshot_step_item* items, size_t count,
                                                   fairshot_error* error);
/// The same stream on both sides and in every replay. For dispersion, `purpose` is the round's index in this step.
FAIRSHOT_C_API fairshot_random fairshot_step_get_random(const fairshot_step* step, const fairshot_step_item* item,
                                                        uint64_t purpose);
/// The match's.
FAIRSHOT_C_API uint64_t fairshot_step_get_seed(const fairshot_step* step);

/// Rounds of one kind to fly for one step, as arrays of `count` values with no alignment or padding.
typedef struct fairshot_round_batch {
  size_t count;
  const double *from_x, *from_y, *from_z;
  const float* start_fraction;                  ///< Each flies for `(1 - start_fraction) * dt_s`.
  float *velocity_x, *velocity_y, *velocity_z;  ///< To update, in metres a second.
  double *to_x, *to_y, *to_z;                   ///< To fill in, as if nothing stood in the way.
  /// Comes as 1. Where the static world stops a round, set the share of the way from `from` to `to` that it got.
  float* reach;
} fairshot_round_batch;
