// Encrypted, authenticated connections between players and a host, over any transport, and the join tokens that admit
// players. A host runs one or more matches, called rooms, and each player holds a slot in one, called a seat.
//
// In its loop, a host calls `fairshot_host_receive`, updates each room's server, passes each server's outgoing packets
// to `fairshot_host_send`, and calls `fairshot_host_flush`. A player passes every packet from
// `fairshot_session_receive` to the client, updates the client, passes its outgoing packet to `fairshot_session_send`,
// and calls `fairshot_session_flush`.
#pragma once

#include "fairshot/c/server.h"
#include "fairshot/c/transport.h"

enum {
  FAIRSHOT_KEY_TEXT_SIZE = 65,    ///< With its final zero.
  FAIRSHOT_MAX_TOKEN_SIZE = 512,  ///< With its final zero.
  FAIRSHOT_MAX_ROOM_NAME_BYTES = 64,
  FAIRSHOT_MAX_BRIEFING_BYTES = 1024
};

typedef struct fairshot_secret_key {
  uint8_t bytes[32];
} fairshot_secret_key;

/// Generates a key from the system's secure random source. A game's backend and its hosts share one.
FAIRSHOT_C_API fairshot_result fairshot_generate_key(fairshot_secret_key* key, fairshot_error* error);
/// Formats a key as 64 hexadecimal digits.
FAIRSHOT_C_API fairshot_result fairshot_format_key(const fairshot_secret_key* key, char* text, size_t capacity,
                                                   fairshot_error* error);
/// Accepts upper or lower case, and ignores white space around the digits.
FAIRSHOT_C_API fairshot_result fairshot_parse_key(const char* text, fairshot_secret_key* key, fairshot_error* error);
/// Creates a token, which is one line of text and admits one player until `expires_unix_s`. The room receives
/// `user_id`. The backend hands the token to the player by a private channel such as HTTPS. A user has one seat in a
/// room, and 0 is anonymous.
FAIRSHOT_C_API fairshot_result fairshot_mint_token(const fairshot_secret_key* key, const char* room, uint64_t user_id,
                                                   int64_t expires_unix_s, char* token, size_t capacity,
                                                   fairshot_error* error);

/// Why a player was refused or disconnected.
typedef uint8_t fairshot_disconnect_reason;
enum {
  FAIRSHOT_DISCONNECT_LEFT,
  FAIRSHOT_DISCONNECT_KICKED,
  FAIRSHOT_DISCONNECT_HOST_SHUT_DOWN,
  FAIRSHOT_DISCONNECT_ROOM_CLOSED,
  FAIRSHOT_DISCONNECT_TIMED_OUT,
  FAIRSHOT_DISCONNECT_UNREACHABLE,
  FAIRSHOT_DISCONNECT_FLOODING,
  FAIRSHOT_DISCONNECT_REPLACED,
  FAIRSHOT_DISCONNECT_SEAT_LOST,
  FAIRSHOT_DISCONNECT_WRONG_PROTOCOL,
  FAIRSHOT_DISCONNECT_WRONG_GAME,
  FAIRSHOT_DISCONNECT_BAD_TOKEN,
  FAIRSHOT_DISCONNECT_TOKEN_EXPIRED,
  FAIRSHOT_DISCONNECT_TOKEN_USED,
  FAIRSHOT_DISCONNECT_NO_SUCH_ROOM,
  FAIRSHOT_DISCONNECT_ROOM_FULL
};

// These return a name such as "room_full" and a sentence for a player, or NULL for an unknown reason. The strings live
// as long as the library.
FAIRSHOT_C_API const char* fairshot_disconnect_name(fairshot_disconnect_reason reason);
FAIRSHOT_C_API const char* fairshot_disconnect_text(fairshot_disconnect_reason reason);

/// The host's interface to one match. If `server` is set, each callback defaults to the server function named in its
/// comment, and a callback that you set replaces that call. Without a server, `seat` and `receive` are required.
typedef struct fairshot_room_def {
  const char* name;  ///< The name that join tokens refer to.
  fairshot_server* server;
  uint64_t game_fingerprint;  ///< Read only when there is no `server`. A client with a different one is refused.
  void* user;                 ///< Must outlive the room.
  /// Defaults to `fairshot_server_add_client`. Spawn the player here. Returns `FAIRSHOT_NO_CLIENT` if the room is full.
  fairshot_client_id (*seat)(void* user, uint64_t user_id);
  /// Defaults to `fairshot_server_restart_client`. It is called when the player comes back as a new process.
  void (*restart)(void* user, fairshot_client_id client);
  /// Defaults to `fairshot_server_remove_client`.
  void (*unseat)(void* user, fairshot_client_id client, fairshot_disconnect_reason reason);
  /// Defaults to `fairshot_server_receive`. Each packet is authenticated, and delivered at most once.
  void (*receive)(void* user, fairshot_client_id client, const void* packet, size_t size, double now_s);
  /// Optional. Writes what a player needs before loading the game, such as the map, and returns how many bytes.
  size_t (*briefing)(void* user, void* buffer, size_t capacity);
} fairshot_room_def;

/// `server` may be NULL.
FAIRSHOT_C_API fairshot_room_def fairshot_default_room_def(const char* name, fairshot_server* server);

/// Identifies one of a host's rooms. It is never 0, and is never reused.
typedef uint64_t fairshot_room_id;

typedef struct fairshot_host_def {
  fairshot_secret_key key;  ///< Required: the key that join tokens are minted with.
  double seat_hold_s;       ///< How long a seat is kept for a player who has stopped responding. Default 120.
  fairshot_hooks hooks;
} fairshot_host_def;

FAIRSHOT_C_API fairshot_host_def fairshot_default_host_def(void);

/// The callbacks of a host's rooms and servers may read the host, send and kick. Any other call from them returns
/// `FAIRSHOT_BUSY`.
typedef struct fairshot_host fairshot_host;

FAIRSHOT_C_API fairshot_result fairshot_host_create(fairshot_transport* transport, const fairshot_host_def* def,
                                                    fairshot_host** host, fairshot_error* error);
/// Notifies neither players nor rooms. Call `fairshot_host_shut_down` first to do that.
FAIRSHOT_C_API void fairshot_host_destroy(fairshot_host* host);

/// Fails if the name is taken, empty or too long.
FAIRSHOT_C_API fairshot_result fairshot_host_open_room(fairshot_host* host, const fairshot_room_def* def,
                                                       fairshot_room_id* room, fairshot_error* error);
/// Disconnects the room's players at once, and tells them why.
FAIRSHOT_C_API fairshot_result fairshot_host_close_room(fairshot_host* host, fairshot_room_id room,
                                                        fairshot_error* error);
/// Disconnects a player at the next flush. The player's token cannot be used again.
FAIRSHOT_C_API fairshot_result fairshot_host_kick(fairshot_host* host, fairshot_room_id room, fairshot_client_id client,
                                                  fairshot_error* error);
/// Closes every room. Keep receiving and flushing until it is idle, which takes a second at most.
FAIRSHOT_C_API fairshot_result fairshot_host_shut_down(fairshot_host* host, fairshot_error* error);
/// True when no player is seated and no disconnect notice is still being sent. A broken host is idle.
FAIRSHOT_C_API fairshot_bool fairshot_host_is_idle(const fairshot_host* host);

/// Delivers incoming packets to the rooms. `now_s` is the servers' clock; `unix_time_s` is used only to check token
/// expiry.
FAIRSHOT_C_API fairshot_result fairshot_host_receive(fairshot_host* host, double now_s, int64_t unix_time_s,
                                                     fairshot_error* error);
/// Queues packets for a room's players, and drops those whose player is disconnected. A packet holds at most
/// `FAIRSHOT_MAX_PACKET_BYTES`.
FAIRSHOT_C_API fairshot_result fairshot_host_send(fairshot_host* host, fairshot_room_id room,
                                                  const fairshot_client_bytes* packets, size_t count,
                                                  fairshot_error* error);
/// Runs timers and sends queued packets. Call it at least ten times a second.
FAIRSHOT_C_API fairshot_result fairshot_host_flush(fairshot_host* host, double now_s, fairshot_error* error);
FAIRSHOT_C_API fairshot_host_statistics fairshot_host_get_statistics(const fairshot_host* host);

typedef struct fairshot_session_def {
  const char* token;
  /// If this is NULL, the session waits after the briefing until `fairshot_session_join` is called.
  const uint64_t* game_fingerprint;
  /// Optional. To reclaim a seat after a crash, pass the earlier session's seat key with the same token.
  const fairshot_secret_key* seat_key;
  double connect_timeout_s;    ///< Default 15.
  double reconnect_timeout_s;  ///< Default 120.
} fairshot_session_def;

FAIRSHOT_C_API fairshot_session_def fairshot_default_session_def(const char* token);

typedef uint8_t fairshot_session_status;
enum {
  FAIRSHOT_SESSION_CONNECTING,
  FAIRSHOT_SESSION_BRIEFED,  ///< Read the briefing, load the game, and join.
  FAIRSHOT_SESSION_SEATED,
  FAIRSHOT_SESSION_RECONNECTING,  ///< The host has been silent for a second. Keep playing: reconnection is automatic.
  FAIRSHOT_SESSION_LEAVING,
  FAIRSHOT_SESSION_CLOSED  ///< The session has ended permanently, or its handle is broken.
};

/// A player's connection to a room.
typedef struct fairshot_session fairshot_session;

FAIRSHOT_C_API fairshot_result fairshot_session_create(fairshot_transport* transport, const fairshot_session_def* def,
                                                       fairshot_session** session, fairshot_error* error);
FAIRSHOT_C_API void fairshot_session_destroy(fairshot_session* session);

/// Returns the next packet from the room, valid until the next call. Its `data` is NULL when there is none, and on
/// failure.
FAIRSHOT_C_API fairshot_result fairshot_session_receive(fairshot_session* session, double now_s, fairshot_bytes* packet,
                                                        fairshot_error* error);
/// Drops the packet if it is empty or there is no seat. It holds `FAIRSHOT_MAX_PACKET_BYTES` at most.
FAIRSHOT_C_API fairshot_result fairshot_session_send(fairshot_session* session, const void* packet, size_t size,
                                                     fairshot_error* error);
/// Runs timers and sends queued packets. Call it at least ten times a second.
FAIRSHOT_C_API fairshot_result fairshot_session_flush(fairshot_session* session, double now_s, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_session_join(fairshot_session* session, uint64_t game_fingerprint,
                                                     fairshot_error* error);
/// Gives up the seat. Keep receiving and flushing until it is closed, which takes a second at most.
FAIRSHOT_C_API fairshot_result fairshot_session_leave(fairshot_session* session, fairshot_error* error);

FAIRSHOT_C_API fairshot_session_status fairshot_session_get_status(const fairshot_session* session);
/// Returns why the session closed.
FAIRSHOT_C_API fairshot_disconnect_reason fairshot_session_get_reason(const fairshot_session* session);
/// Returns the reason's text, with the two versions or fingerprints where they differ. Never NULL. Valid until the next
/// call.
FAIRSHOT_C_API const char* fairshot_session_get_explanation(fairshot_session* session);
/// Valid until the next receive.
FAIRSHOT_C_API const void* fairshot_session_get_briefing(const fairshot_session* session, size_t* size);
/// The secret that proves ownership of the seat. Keep it as secret as a password.
FAIRSHOT_C_API fairshot_secret_key fairshot_session_get_seat_key(const fairshot_session* session);
/// How many times the session has reconnected.
FAIRSHOT_C_API uint32_t fairshot_session_get_reconnections(const fairshot_session* session);
