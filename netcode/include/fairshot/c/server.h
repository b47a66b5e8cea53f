// The authoritative server of one match. It reads no clock and opens no socket. Pass it each packet that arrives,
// update it with the current time, and send the packets from `fairshot_server_get_outgoing`.
//
// Packets may be lost, repeated or reordered, but must not be altered. `now_s` is any monotonic clock in seconds. Use
// the same clock in every call, and keep it within 1e11 of 0.
#pragma once

#include "fairshot/c/game.h"
#include "fairshot/c/settings.h"
#include "fairshot/c/statistics.h"

typedef struct fairshot_server_def {
  const fairshot_setting* settings;  ///< The settings to override. If a name appears twice, the later value wins.
  size_t setting_count;
  uint64_t seed;             ///< Seeds the steps' random streams, and is sent to clients. Default 1.
  fairshot_tick first_tick;  ///< The tick at which the empty world starts. Default 0.
  fairshot_hooks hooks;
} fairshot_server_def;

FAIRSHOT_C_API fairshot_server_def fairshot_default_server_def(void);

/// A packet for a client, or a message from one.
typedef struct fairshot_client_bytes {
  fairshot_client_id client;
  fairshot_bytes bytes;
} fairshot_client_bytes;

/// Reports that a client's input for a tick has become final.
typedef struct fairshot_settled_input {
  fairshot_client_id client;
  fairshot_tick tick;
  fairshot_bool applied;  ///< 0 if the input never arrived, so that the server's guess became final.
} fairshot_settled_input;

typedef uint8_t fairshot_clamp_cause;
enum {
  FAIRSHOT_CLAMP_DISTANCE,
  FAIRSHOT_CLAMP_AGE,
  FAIRSHOT_CLAMP_COVER,
  FAIRSHOT_CLAMP_DEAD,
  FAIRSHOT_CLAMP_UNSEEN,
  FAIRSHOT_CLAMP_LATE,
  FAIRSHOT_CLAMP_DEFENCE
};

/// Reports that a limit on lag compensation applied, so a client's rounds were not tested against what it drew. For
/// `FAIRSHOT_CLAMP_LATE`, `target` is the shooter.
typedef struct fairshot_clamp {
  fairshot_client_id client;
  fairshot_tick tick;
  fairshot_entity target;
  fairshot_clamp_cause cause;
} fairshot_clamp;

/// Callbacks may read the server, and those that can change its world may also send messages. Any other call from a
/// callback returns `FAIRSHOT_BUSY`.
typedef struct fairshot_server fairshot_server;

/// `def` may be NULL for the defaults.
FAIRSHOT_C_API fairshot_result fairshot_server_create(const fairshot_game* game, const fairshot_server_def* def,
                                                      fairshot_server** server, fairshot_error* error);
FAIRSHOT_C_API void fairshot_server_destroy(fairshot_server* server);

/// Adds a client, and sends it welcome packets until it answers. On failure, `client` is `FAIRSHOT_NO_CLIENT`.
FAIRSHOT_C_API fairshot_result fairshot_server_add_client(fairshot_server* server, fairshot_client_id* client,
                                                          fairshot_error* error);
/// Removes a client. Its entities remain, with no owner. Its rounds in flight are tested without lag compensation, and
/// their hits name no client.
FAIRSHOT_C_API fairshot_result fairshot_server_remove_client(fairshot_server* server, fairshot_client_id client,
                                                             fairshot_error* error);
/// Lets a new `fairshot_client` take over the seat and its entities. Do not call it for a plain reconnection.
FAIRSHOT_C_API fairshot_result fairshot_server_restart_client(fairshot_server* server, fairshot_client_id client,
                                                              fairshot_error* error);

/// A malformed packet does not fail the call. It is dropped, and counted in the seat's violations.
FAIRSHOT_C_API fairshot_result fairshot_server_receive(fairshot_server* server, fairshot_client_id client,
                                                       const void* packet, size_t size, double now_s,
                                                       fairshot_error* error);
/// Runs the ticks that are due. The first call runs one tick and starts the clock. A call runs at most one second of
/// ticks, so the server catches up on a longer stall over several calls. `ticks`, which may be NULL, receives the
/// number of ticks that ran.
FAIRSHOT_C_API fairshot_result fairshot_server_update(fairshot_server* server, double now_s, int32_t* ticks,
                                                      fairshot_error* error);
/// Queues a reliable message of up to `FAIRSHOT_MAX_MESSAGE_BYTES`, which arrives once and in order.
FAIRSHOT_C_API fairshot_result fairshot_server_send_message(fairshot_server* server, fairshot_client_id client,
                                                            const void* message, size_t size, fairshot_error* error);

// These return the results of the last update, which are valid until the next update.
FAIRSHOT_C_API const fairshot_client_bytes* fairshot_server_get_outgoing(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_client_bytes* fairshot_server_get_messages(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_fired_round* fairshot_server_get_fired(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_hit* fairshot_server_get_hits(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_settled_input* fairshot_server_get_settled_inputs(const fairshot_server* server,
                                                                                size_t* count);
FAIRSHOT_C_API const fairshot_clamp* fairshot_server_get_clamps(const fairshot_server* server, size_t* count);

/// Returns the live world. A change made between updates counts as part of the newest tick.
FAIRSHOT_C_API fairshot_world* fairshot_server_get_world(fairshot_server* server);
/// Returns when the next tick is due, or minus infinity before the first update.
FAIRSHOT_C_API double fairshot_server_get_next_tick_s(const fairshot_server* server);
FAIRSHOT_C_API fairshot_tick fairshot_server_get_tick(const fairshot_server* server);
/// Returns the newest final tick. No late input can change it, and every round has been simulated through it.
FAIRSHOT_C_API fairshot_tick fairshot_server_get_final_tick(const fairshot_server* server);
/// Returns the authoritative entities of a tick in the last two seconds, and none for any other tick. They are valid
/// until the next call or update.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_server_get_entities_at(fairshot_server* server, fairshot_tick tick,
                                                                           size_t* count);
FAIRSHOT_C_API fairshot_result fairshot_server_get_setting(const fairshot_server* server, const char* name,
                                                           double* value, fairshot_error* error);
/// Returns zeros if there is no such client.
FAIRSHOT_C_API fairshot_seat_statistics fairshot_server_get_statistics(const fairshot_server* server,
                                                                       fairshot_client_id client);
/// Checks the invariants of the whole server, for tests. Call it between updates.
FAIRSHOT_C_API fairshot_result fairshot_server_validate(fairshot_server* server, fairshot_error* error);
