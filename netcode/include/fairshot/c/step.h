// The arguments of a game's `step` and `fly` callbacks, and the rounds and effects that a step can produce.
#pragma once

#include "fairshot/c/basics.h"

typedef uint8_t fairshot_reason;
enum {
  FAIRSHOT_REASON_LIVE,         ///< The first time this side runs the tick: the server's step, or a prediction.
  FAIRSHOT_REASON_REPLAY,       ///< Resimulation, after a late input or during reconciliation.
  FAIRSHOT_REASON_EXTRAPOLATE,  ///< A remote entity is extrapolated from a snapshot.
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
  /// NULL when nobody controls the entity, and when it is extrapolated. To let other clients extrapolate with its last
  /// controls, copy them into fields of the state.
  const void* input;
  /// The real input has not arrived, so the server repeats the last one without its actions. Rounds and effects are
  /// dropped.
  fairshot_bool guessed;
  /// When an action is pressed, this is the sub-tick time of the frame that was on the player's screen.
  float press_fraction;
} fairshot_step_item;

/// A round as it leaves the muzzle.
typedef struct fairshot_shot {
  fairshot_round_kind_id kind;
  /// When in the step, from 0 to 1. An instant (hitscan) round may go back to -1, and `press_fraction - 1` is the exact
  /// frame that the player saw on pressing.
  float fraction;
  fairshot_vec3d origin;
  /// In world space, including the shooter's velocity. For an instant round, only the direction matters.
  fairshot_vec3f velocity_mps;
} fairshot_shot;

typedef struct fairshot_fired_round {
  fairshot_shot shot;
  fairshot_key key;
  fairshot_client_id client;  ///< Who controlled the shooter.
} fairshot_fired_round;

/// A one-off event for clients to show, such as a sound, a death or a pick-up. The game defines what the members mean.
typedef struct fairshot_effect {
  uint16_t code;
  fairshot_entity other;
  int32_t value;
} fairshot_effect;

/// Valid during one `step` callback. Each side acts on a tick's rounds and effects only once, however often the tick is
/// resimulated.
typedef struct fairshot_step fairshot_step;

// An entity can produce at most 256 rounds and 256 effects per tick. Any more are dropped.
FAIRSHOT_C_API fairshot_result fairshot_step_fire(fairshot_step* step, const fairshot_step_item* shooter,
                                                  const fairshot_shot* shot, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_step_emit(fairshot_step* step, const fairshot_step_item* source,
                                                  const fairshot_effect* effect, fairshot_error* error);
/// Applies the default step to items of this callback, which advances them at their velocity and angular velocity.
FAIRSHOT_C_API fairshot_result fairshot_step_coast(fairshot_step* step, const fairshot_step_item* items, size_t count,
                                                   fairshot_error* error);
/// Returns a stream that is the same on the client, on the server and in every resimulation. For dispersion, `purpose`
/// is the round's index in this step.
FAIRSHOT_C_API fairshot_random fairshot_step_get_random(const fairshot_step* step, const fairshot_step_item* item,
                                                        uint64_t purpose);
/// Returns the match's seed.
FAIRSHOT_C_API uint64_t fairshot_step_get_seed(const fairshot_step* step);

/// A batch of projectiles of one kind to advance by one step, as arrays of `count` values with no alignment or padding.
typedef struct fairshot_round_batch {
  size_t count;
  const double *from_x, *from_y, *from_z;
  const float* start_fraction;                  ///< Each flies for `(1 - start_fraction) * dt_s`.
  float *velocity_x, *velocity_y, *velocity_z;  ///< Update these. They are in metres per second.
  double *to_x, *to_y, *to_z;                   ///< Fill in the end positions, ignoring obstacles.
  /// Initially 1. If the static world stops a round, set this to the fraction of the way from `from` to `to` that the
  /// round travelled.
  float* reach;
} fairshot_round_batch;
