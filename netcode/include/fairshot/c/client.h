// The client side of a match: prediction, reconciliation, and interpolation or extrapolation of remote entities. It
// reads no clock and opens no socket. On each frame, at any frame rate, pass it the packets that arrived, update it,
// send the packet from `fairshot_client_get_outgoing`, and draw `fairshot_client_get_frame`.
//
// `now_s` is any monotonic clock in seconds. Use the same clock in every call, and keep it within 1e11 of 0.
#pragma once

#include "fairshot/c/game.h"
#include "fairshot/c/statistics.h"

/// Callbacks may read the client, and `on_tick` may also run queries and send messages. Any other call from a callback
/// returns `FAIRSHOT_BUSY`.
typedef struct fairshot_client fairshot_client;

typedef struct fairshot_client_def {
  fairshot_hooks hooks;
  void* user;
  /// Optional. Called within an update after each tick, while the tick entities show that tick. Use it for recording.
  void (*on_tick)(void* user, fairshot_client* client);
} fairshot_client_def;

FAIRSHOT_C_API fairshot_client_def fairshot_default_client_def(void);

/// An entity to draw in this frame. Its pose is interpolated between its two newest tick poses.
typedef struct fairshot_drawn {
  fairshot_entity_view entity;
  fairshot_pose pose;
  /// The pose in the previous frame, for motion vectors. It equals `pose` when `teleported`.
  fairshot_pose previous_pose;
  fairshot_bool teleported;  ///< The entity appeared or teleported since the previous frame.
} fairshot_drawn;

typedef struct fairshot_drawn_round {
  fairshot_key key;
  fairshot_round_kind_id kind;
  fairshot_vec3d position;
  fairshot_vec3f velocity_mps;
} fairshot_drawn_round;

/// The local player's hits and effects are predicted at once, and later confirmed or cancelled by the server. All other
/// events arrive already confirmed.
typedef uint8_t fairshot_verdict;
enum { FAIRSHOT_VERDICT_PREDICTED, FAIRSHOT_VERDICT_CONFIRMED, FAIRSHOT_VERDICT_CANCELLED };

/// A hit by, or on, one of this client's entities.
typedef struct fairshot_hit_event {
  fairshot_verdict verdict;
  fairshot_bool was_predicted;  ///< Set on a confirmation if the hit was already reported as predicted.
  fairshot_key round;
  fairshot_entity target;
  uint16_t part_id;
  uint8_t outcome;  ///< What `apply_hit` returned. It is set once the hit is confirmed.
} fairshot_hit_event;

typedef struct fairshot_effect_event {
  fairshot_verdict verdict;
  fairshot_bool was_predicted;
  fairshot_key key;
  fairshot_effect effect;
} fairshot_effect_event;

/// A remote entity fired. Each round is reported once.
typedef struct fairshot_firing_event {
  fairshot_entity shooter;
  uint32_t rounds;
} fairshot_firing_event;

typedef uint8_t fairshot_client_status;
enum {
  FAIRSHOT_CLIENT_WAITING,  ///< Waiting for the server's welcome and the first clock synchronisation.
  FAIRSHOT_CLIENT_PLAYING,
  FAIRSHOT_CLIENT_REFUSED  ///< The server has another protocol or game. See `fairshot_client_get_refusal`.
};

/// `def` may be NULL for the defaults.
FAIRSHOT_C_API fairshot_result fairshot_client_create(const fairshot_game* game, const fairshot_client_def* def,
                                                      fairshot_client** client, fairshot_error* error);
FAIRSHOT_C_API void fairshot_client_destroy(fairshot_client* client);

/// The nearer `now_s` is to the packet's true arrival, the better the statistics. A malformed packet is dropped.
FAIRSHOT_C_API fairshot_result fairshot_client_receive(fairshot_client* client, const void* packet, size_t size,
                                                       double now_s, fairshot_error* error);
/// Runs the ticks that are due, and builds a frame. `size` must be the size of the game's input struct, whose actions
/// hold the presses since the last call. Pass NULL and 0 to keep the last controls. `ticks`, which may be NULL,
/// receives the number of ticks that ran.
FAIRSHOT_C_API fairshot_result fairshot_client_update(fairshot_client* client, double now_s, const void* input,
                                                      size_t size, int32_t* ticks, fairshot_error* error);
/// Queues a reliable message of up to `FAIRSHOT_MAX_MESSAGE_BYTES`, which arrives once and in order.
FAIRSHOT_C_API fairshot_result fairshot_client_send_message(fairshot_client* client, const void* message, size_t size,
                                                            fairshot_error* error);

// These return the results of the last update, which are valid until the next update.

/// Returns the packet to send. Its size is 0 if there is none.
FAIRSHOT_C_API const void* fairshot_client_get_outgoing(const fairshot_client* client, size_t* size);
FAIRSHOT_C_API const fairshot_drawn* fairshot_client_get_frame(const fairshot_client* client, size_t* count);
/// Returns the rounds that the local player fired, as predicted. Each is reported once.
FAIRSHOT_C_API const fairshot_fired_round* fairshot_client_get_fired(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_hit_event* fairshot_client_get_hits(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_effect_event* fairshot_client_get_effects(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_firing_event* fairshot_client_get_firings(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_bytes* fairshot_client_get_messages(const fairshot_client* client, size_t* count);
/// Returns the local player's rounds and the announced rounds in flight in this frame. They are computed on demand.
FAIRSHOT_C_API const fairshot_drawn_round* fairshot_client_get_rounds(fairshot_client* client, size_t* count);
/// Returns the entities as posed at the newest tick, in slot order.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_client_get_tick_entities(const fairshot_client* client,
                                                                             size_t* count);

/// The newest tick, or -1 before the first.
FAIRSHOT_C_API fairshot_tick fairshot_client_get_tick(const fairshot_client* client);
/// Returns the frame's interpolation fraction between the previous tick and the newest.
FAIRSHOT_C_API float fairshot_client_get_fraction(const fairshot_client* client);
/// Works like `fairshot_world_query`, against the entities as drawn in this frame.
FAIRSHOT_C_API fairshot_result fairshot_client_query(fairshot_client* client, const fairshot_ray* ray,
                                                     fairshot_entity ignored, const fairshot_query_hit** hits,
                                                     size_t* count, fairshot_error* error);

FAIRSHOT_C_API fairshot_client_status fairshot_client_get_status(const fairshot_client* client);
/// Says why the client was refused, and is otherwise empty. It is never NULL, and lives as long as the client.
FAIRSHOT_C_API const char* fairshot_client_get_refusal(const fairshot_client* client);
FAIRSHOT_C_API fairshot_client_statistics fairshot_client_get_statistics(const fairshot_client* client);
/// Checks the invariants of the whole client, for tests. Call it between updates.
FAIRSHOT_C_API fairshot_result fairshot_client_validate(fairshot_client* client, fairshot_error* error);

// These three values come from the server, and are valid once its welcome has arrived.
FAIRSHOT_C_API fairshot_client_id fairshot_client_get_id(const fairshot_client* client);
FAIRSHOT_C_API uint64_t fairshot_client_get_seed(const fairshot_client* client);
FAIRSHOT_C_API fairshot_result fairshot_client_get_setting(const fairshot_client* client, const char* name,
                                                           double* value, fairshot_error* error);
