// The authority over one match. It reads no clock and opens no socket: the caller passes the time and carries bytes.
// Hand it each packet that arrived, update it, and send what `fairshot_server_get_outgoing` gives.
//
// Packets may be lost, repeated or reordered, but must not be altered. `now_s` is any steady clock in seconds, the same
// one in every call, and within 1e11 of 0.
#pragma once

#include "fairshot/c/game.h"
#include "fairshot/c/settings.h"
#include "fairshot/c/statistics.h"

typedef struct fairshot_server_def {
  const fairshot_setting* settings;  ///< Those that differ from their defaults. Of two with one name, the later holds.
  size_t setting_count;
  uint64_t seed;             ///< Keys the steps' random streams. Clients learn it. Default 1.
  fairshot_tick first_tick;  ///< The tick of the empty world. Default 0.
  fairshot_hooks hooks;
} fairshot_server_def;

FAIRSHOT_C_API fairshot_server_def fairshot_default_server_def(void);

/// A packet for a client, or a message from one.
typedef struct fairshot_client_bytes {
  fairshot_client_id client;
  fairshot_bytes bytes;
} fairshot_client_bytes;

/// A client's input for a tick is settled for good.
typedef struct fairshot_settled_input {
  fairshot_client_id client;
  fairshot_tick tick;
  fairshot_bool applied;  ///< 0 if the guess stands.
} fairshot_settled_input;

typedef uint8_t fairshot_clamp_cause;
enum {
  FAIRSHOT_CLAMP_DISTANCE,
  FAIRSHOT_CLAMP_AGE,
  FAIRSHOT_CLAMP_COVER,
  FAIRSHOT_CLAMP_DEAD,
  FAIRSHOT_CLAMP_UNSEEN,
  FAIRSHOT_CLAMP_LATE
};

/// A client's rounds were judged other than as that client drew them. For `FAIRSHOT_CLAMP_LATE`, `target` is the
/// shooter.
typedef struct fairshot_clamp {
  fairshot_client_id client;
  fairshot_tick tick;
  fairshot_entity target;
  fairshot_clamp_cause cause;
} fairshot_clamp;

/// Its callbacks may read it. Those that can change its world may also send messages. All else is `FAIRSHOT_BUSY`.
typedef struct fairshot_server fairshot_server;

/// `def` may be NULL for the defaults.
FAIRSHOT_C_API fairshot_result fairshot_server_create(const fairshot_game* game, const fairshot_server_def* def,
                                                      fairshot_server** server, fairshot_error* error);
FAIRSHOT_C_API void fairshot_server_destroy(fairshot_server* server);

/// Opens a seat, and welcomes its client until that answers. On failure, `client` is `FAIRSHOT_NO_CLIENT`.
FAIRSHOT_C_API fairshot_result fairshot_server_add_client(fairshot_server* server, fairshot_client_id* client,
                                                          fairshot_error* error);
/// Its entities stay, with no owner. Its rounds fly on, against the truth, and their hits name no client.
FAIRSHOT_C_API fairshot_result fairshot_server_remove_client(fairshot_server* server, fairshot_client_id client,
                                                             fairshot_error* error);
/// A new `fairshot_client` takes over the seat and its entities. One that merely reconnects needs no call.
FAIRSHOT_C_API fairshot_result fairshot_server_restart_client(fairshot_server* server, fairshot_client_id client,
                                                              fairshot_error* error);

/// A malformed packet is no error: it is dropped, and counted in the seat's violations.
FAIRSHOT_C_API fairshot_result fairshot_server_receive(fairshot_server* server, fairshot_client_id client,
                                                       const void* packet, size_t size, double now_s,
                                                       fairshot_error* error);
/// Runs the ticks that are due: the first call runs one, and starts the clock. A call runs a second of them at most,
/// so a longer stall is made up over several. `ticks`, which may be NULL, is how many ran.
FAIRSHOT_C_API fairshot_result fairshot_server_update(fairshot_server* server, double now_s, int32_t* ticks,
                                                      fairshot_error* error);
/// Queues a message of up to `FAIRSHOT_MAX_MESSAGE_BYTES`, which arrives once and in order.
FAIRSHOT_C_API fairshot_result fairshot_server_send_message(fairshot_server* server, fairshot_client_id client,
                                                            const void* message, size_t size, fairshot_error* error);

// What the last update produced. Valid until the next.
FAIRSHOT_C_API const fairshot_client_bytes* fairshot_server_get_outgoing(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_client_bytes* fairshot_server_get_messages(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_fired_round* fairshot_server_get_fired(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_hit* fairshot_server_get_hits(const fairshot_server* server, size_t* count);
FAIRSHOT_C_API const fairshot_settled_input* fairshot_server_get_settled_inputs(const fairshot_server* server,
                                                                                size_t* count);
FAIRSHOT_C_API const fairshot_clamp* fairshot_server_get_clamps(const fairshot_server* server, size_t* count);

/// Between updates, a change counts as part of the newest tick.
FAIRSHOT_C_API fairshot_world* fairshot_server_get_world(fairshot_server* server);
/// When the next tick is due. Minus infinity before the first update.
FAIRSHOT_C_API double fairshot_server_get_next_tick_s(const fairshot_server* server);
FAIRSHOT_C_API fairshot_tick fairshot_server_get_tick(const fairshot_server* server);
/// No late input can change this tick, and every round has flown through it.
FAIRSHOT_C_API fairshot_tick fairshot_server_get_final_tick(const fairshot_server* server);
/// The true entities of a tick from the last two seconds, and none for another. Valid until the next call or update.
FAIRSHOT_C_API const fairshot_entity_view* fairshot_server_get_entities_at(fairshot_server* server, fairshot_tick tick,
                                                                           size_t* count);
FAIRSHOT_C_API fairshot_result fairshot_server_get_setting(const fairshot_server* server, const char* name,
                                                           double* value, fairshot_error* error);
/// Zeros for a seat that is not open.
FAIRSHOT_C_API fairshot_seat_statistics fairshot_server_get_statistics(const fairshot_server* server,
                                                                       fairshot_client_id client);
