// One player's side of a match. It reads no clock and opens no socket. Once a frame, at any rate: hand it each packet
// that arrived, update it, send what `fairshot_client_get_outgoing` gives, and draw `fairshot_client_get_frame`.
//
// `now_s` is any steady clock in seconds, the same one in every call, and within 1e11 of 0.
#pragma once

#include "fairshot/c/game.h"
#include "fairshot/c/statistics.h"

/// Its callbacks may read it. `on_tick` may also query it and send messages. All else is `FAIRSHOT_BUSY`.
typedef struct fairshot_client fairshot_client;

typedef struct fairshot_client_def {
  fairshot_hooks hooks;
  void* user;
  /// Optional. Called within an update after each tick, while the tick entities show that tick. For recording.
  void (*on_tick)(void* user, fairshot_client* client);
} fairshot_client_def;

FAIRSHOT_C_API fairshot_client_def fairshot_default_client_def(void);

/// An entity in one frame: its two newest tick poses, blended.
typedef struct fairshot_drawn {
  fairshot_entity_view entity;
  fairshot_pose pose;
  fairshot_pose previous_pose;  ///< In the frame before, for motion vectors. Equal to `pose` when `teleported`.
  fairshot_bool teleported;     ///< It appeared or jumped since the frame before.
} fairshot_drawn;

typedef struct fairshot_drawn_round {
  fairshot_key key;
  fairshot_round_kind_id kind;
  fairshot_vec3d position;
  fairshot_vec3f velocity_mps;
} fairshot_drawn_round;

/// An own hit or effect is predicted at once, and later confirmed or cancelled. All else is only confirmed.
typedef uint8_t fairshot_verdict;
enum { FAIRSHOT_VERDICT_PREDICTED, FAIRSHOT_VERDICT_CONFIRMED, FAIRSHOT_VERDICT_CANCELLED };

/// A hit by, or on, one of this client's entities.
typedef struct fairshot_hit_event {
  fairshot_verdict verdict;
  fairshot_bool was_predicted;  ///< On a confirmation: its impact has been shown already.
  fairshot_key round;
  fairshot_entity target;
  uint16_t part_id;
  uint8_t outcome;  ///< From `apply_hit`, once confirmed.
} fairshot_hit_event;

typedef struct fairshot_effect_event {
  fairshot_verdict verdict;
  fairshot_bool was_predicted;
  fairshot_key key;
  fairshot_effect effect;
} fairshot_effect_event;

/// Someone else fired. Each round is reported once.
typedef struct fairshot_firing_event {
  fairshot_entity shooter;
  uint32_t rounds;
} fairshot_firing_event;

typedef uint8_t fairshot_client_status;
enum {
  FAIRSHOT_CLIENT_WAITING,  ///< For the server's welcome, and a first measure of its clock.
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
/// Runs the ticks that are due, and makes a frame. `size` must be that of the game's input, whose actions are the
/// presses since the last call. NULL and 0 keep the last controls. `ticks`, which may be NULL, is how many ran.
FAIRSHOT_C_API fairshot_result fairshot_client_update(fairshot_client* client, double now_s, const void* input,
                                                      size_t size, int32_t* ticks, fairshot_error* error);
/// Queues a message of up to `FAIRSHOT_MAX_MESSAGE_BYTES`, which arrives once and in order.
FAIRSHOT_C_API fairshot_result fairshot_client_send_message(fairshot_client* client, const void* message, size_t size,
                                                            fairshot_error* error);

// What the last update produced. Valid until the next.

/// One packet, or a size of 0.
FAIRSHOT_C_API const void* fairshot_client_get_outgoing(const fairshot_client* client, size_t* size);
FAIRSHOT_C_API const fairshot_drawn* fairshot_client_get_frame(const fairshot_client* client, size_t* count);
/// Own rounds, each once, as predicted.
FAIRSHOT_C_API const fairshot_fired_round* fairshot_client_get_fired(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_hit_event* fairshot_client_get_hits(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_effect_event* fairshot_client_get_effects(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_firing_event* fairshot_client_get_firings(const fairshot_client* client, size_t* count);
FAIRSHOT_C_API const fairshot_bytes* fairshot_client_get_messages(const fairshot_client* client, size_t* count);
/// Own and announced rounds in flight at this frame. Worked out on request.
FAIRSHOT_C_API const fairshot_drawn_round* fairshot_client_get_rounds(fairshot_client* client, size_t* count);
/// The poses of the newest tick, in slot order.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_client_get_tick_entities(const fairshot_client* client,
                                                                             size_t* count);

/// The newest tick, or -1 before the first.
FAIRSHOT_C_API fairshot_tick fairshot_client_get_tick(const fairshot_client* client);
/// How far the frame lies on the way to the newest tick from the one before.
FAIRSHOT_C_API float fairshot_client_get_fraction(const fairshot_client* client);
/// As `fairshot_world_query`, on this frame.
FAIRSHOT_C_API fairshot_result fairshot_client_query(fairshot_client* client, const fairshot_ray* ray,
                                                     fairshot_entity ignored, const fairshot_query_hit** hits,
                                                     size_t* count, fairshot_error* error);

FAIRSHOT_C_API fairshot_client_status fairshot_client_get_status(const fairshot_client* client);
/// Empty unless refused, and never NULL. It lives as long as the client.
FAIRSHOT_C_API const char* fairshot_client_get_refusal(const fairshot_client* client);
FAIRSHOT_C_API fairshot_client_statistics fairshot_client_get_statistics(const fairshot_client* client);

// These three are the server's, once it has welcomed this client.
FAIRSHOT_C_API fairshot_client_id fairshot_client_get_id(const fairshot_client* client);
FAIRSHOT_C_API uint64_t fairshot_client_get_seed(const fairshot_client* client);
FAIRSHOT_C_API fairshot_result fairshot_client_get_setting(const fairshot_client* client, const char* name,
                                                           double* value, fairshot_error* error);
