// Sealed connections between a host's rooms and their players, over any transport, and the tokens that let players in.
//
// A host's loop: `fairshot_host_receive`, update each room's server, `fairshot_host_send` what each gives out, and
// `fairshot_host_flush`. A player's: hand the client what `fairshot_session_receive` gives until it gives nothing,
// update the client, `fairshot_session_send` what that gives out, and `fairshot_session_flush`.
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

/// From the system's source of randomness. A game's backend and its hosts share one.
FAIRSHOT_C_API fairshot_result fairshot_generate_key(fairshot_secret_key* key, fairshot_error* error);
/// 64 hexadecimal digits.
FAIRSHOT_C_API fairshot_result fairshot_format_key(const fairshot_secret_key* key, char* text, size_t capacity,
                                                   fairshot_error* error);
/// Takes either letter case, and ignores white space around the digits.
FAIRSHOT_C_API fairshot_result fairshot_parse_key(const char* text, fairshot_secret_key* key, fairshot_error* error);
/// One line of text that is good for one seat until `expires_unix_s`. The room is told `user_id`. The backend hands
/// the token to the player by a private channel such as HTTPS. A user has one seat in a room, and 0 is anonymous.
FAIRSHOT_C_API fairshot_result fairshot_mint_token(const fairshot_secret_key* key, const char* room, uint64_t user_id,
                                                   int64_t expires_unix_s, char* token, size_t capacity,
                                                   fairshot_error* error);

/// Why a seat was refused or ended.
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

// A name such as "room_full", and a sentence for a player. NULL for no reason. They live as long as the library.
FAIRSHOT_C_API const char* fairshot_disconnect_name(fairshot_disconnect_reason reason);
FAIRSHOT_C_API const char* fairshot_disconnect_text(fairshot_disconnect_reason reason);

/// One match, as its host sees it. With a `server`, each callback defaults to the server's function that is named
/// here, and one that you set replaces that call. Without one, `seat` and `receive` are required.
typedef struct fairshot_room_def {
  const char* name;  ///< As tokens name it.
  fairshot_server* server;
  uint64_t game_fingerprint;  ///< Read only when there is no `server`. A client with another is refused.
  void* user;                 ///< Must outlive the room.
  /// `fairshot_server_add_client`. Gives `FAIRSHOT_NO_CLIENT` if the room is full. The place to spawn a player.
  fairshot_client_id (*seat)(void* user, uint64_t user_id);
  /// `fairshot_server_restart_client`: the seat's owner came back as a new process.
  void (*restart)(void* user, fairshot_client_id client);
  /// `fairshot_server_remove_client`.
  void (*unseat)(void* user, fairshot_client_id client, fairshot_disconnect_reason reason);
  /// `fairshot_server_receive`. Each packet comes unaltered and at most once.
  void (*receive)(void* user, fairshot_client_id client, const void* packet, size_t size, double now_s);
  /// Optional. Writes what a player needs before loading the game, such as the map, and returns how many bytes.
  size_t (*briefing)(void* user, void* buffer, size_t capacity);
} fairshot_room_def;

/// `server` may be NULL.
FAIRSHOT_C_API fairshot_room_def fairshot_default_room_def(const char* name, fairshot_server* server);

/// One of a host's rooms. Never 0, and never given out twice.
typedef uint64_t fairshot_room_id;

typedef struct fairshot_host_def {
  fairshot_secret_key key;  ///< Required: the one that tokens are minted with.
  double seat_hold_s;       ///< How long a silent player keeps a seat. Default 120.
  fairshot_hooks hooks;
} fairshot_host_def;

FAIRSHOT_C_API fairshot_host_def fairshot_default_host_def(void);

/// Its rooms' callbacks may read it, send and kick, and so may its servers'. All else is `FAIRSHOT_BUSY` from them.
typedef struct fairshot_host fairshot_host;

FAIRSHOT_C_API fairshot_result fairshot_host_create(fairshot_transport* transport, const fairshot_host_def* def,
                                                    fairshot_host** host, fairshot_error* error);
/// Tells no player and no room. Shut down first to do so.
FAIRSHOT_C_API void fairshot_host_destroy(fairshot_host* host);

/// Fails if the name is taken, empty or too long.
FAIRSHOT_C_API fairshot_result fairshot_host_open_room(fairshot_host* host, const fairshot_room_def* def,
                                                       fairshot_room_id* room, fairshot_error* error);
/// Unseats its players at once, and tells them why.
FAIRSHOT_C_API fairshot_result fairshot_host_close_room(fairshot_host* host, fairshot_room_id room,
                                                        fairshot_error* error);
/// Takes effect at the next flush. The player's token cannot be used again.
FAIRSHOT_C_API fairshot_result fairshot_host_kick(fairshot_host* host, fairshot_room_id room, fairshot_client_id client,
                                                  fairshot_error* error);
/// Closes every room. Go on receiving and flushing until it is idle, which takes a second at most.
FAIRSHOT_C_API fairshot_result fairshot_host_shut_down(fairshot_host* host, fairshot_error* error);
/// Nobody is seated or still being told why not. A broken host is idle.
FAIRSHOT_C_API fairshot_bool fairshot_host_is_idle(const fairshot_host* host);

/// Hands what has arrived to the rooms. `now_s` is the servers' clock; `unix_time_s` only expires tokens.
FAIRSHOT_C_API fairshot_result fairshot_host_receive(fairshot_host* host, double now_s, int64_t unix_time_s,
                                                     fairshot_error* error);
/// Drops a packet for a player who is away. Each holds `FAIRSHOT_MAX_PACKET_BYTES` at most.
FAIRSHOT_C_API fairshot_result fairshot_host_send(fairshot_host* host, fairshot_room_id room,
                                                  const fairshot_client_bytes* packets, size_t count,
                                                  fairshot_error* error);
/// Runs timers and sends. Call it at least ten times a second.
FAIRSHOT_C_API fairshot_result fairshot_host_flush(fairshot_host* host, double now_s, fairshot_error* error);
FAIRSHOT_C_API fairshot_host_statistics fairshot_host_get_statistics(const fairshot_host* host);

typedef struct fairshot_session_def {
  const char* token;
  /// Without one, the session stops when it is briefed, until `fairshot_session_join` is called.
  const uint64_t* game_fingerprint;
  /// Optional: an earlier session's seat key. With the same token, it takes that seat back after a crash.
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
  FAIRSHOT_SESSION_RECONNECTING,  ///< The host has been silent for a second. Play on: the seat comes back by itself.
  FAIRSHOT_SESSION_LEAVING,
  FAIRSHOT_SESSION_CLOSED  ///< For good. A broken session is closed too.
};

/// A player's connection to a room.
typedef struct fairshot_session fairshot_session;

FAIRSHOT_C_API fairshot_result fairshot_session_create(fairshot_transport* transport, const fairshot_session_def* def,
                                                       fairshot_session** session, fairshot_error* error);
FAIRSHOT_C_API void fairshot_session_destroy(fairshot_session* session);

/// The next packet from the room, valid until the next call. Its `data` is NULL when there is none, and on failure.
FAIRSHOT_C_API fairshot_result fairshot_session_receive(fairshot_session* session, double now_s, fairshot_bytes* packet,
                                                        fairshot_error* error);
/// Drops the packet if it is empty or there is no seat. It holds `FAIRSHOT_MAX_PACKET_BYTES` at most.
FAIRSHOT_C_API fairshot_result fairshot_session_send(fairshot_session* session, const void* packet, size_t size,
                                                     fairshot_error* error);
/// Runs timers and sends. Call it at least ten times a second.
FAIRSHOT_C_API fairshot_result fairshot_session_flush(fairshot_session* session, double now_s, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_session_join(fairshot_session* session, uint64_t game_fingerprint,
                                                     fairshot_error* error);
/// Gives up the seat. Go on receiving and flushing until it is closed, which takes a second at most.
FAIRSHOT_C_API fairshot_result fairshot_session_leave(fairshot_session* session, fairshot_error* error);

FAIRSHOT_C_API fairshot_session_status fairshot_session_get_status(const fairshot_session* session);
/// Why it closed.
FAIRSHOT_C_API fairshot_disconnect_reason fairshot_session_get_reason(const fairshot_session* session);
/// The reason's text, with the two versions or fingerprints where they differ. Never NULL. Valid until the next call.
FAIRSHOT_C_API const char* fairshot_session_get_explanation(fairshot_session* session);
/// Valid until the next receive.
FAIRSHOT_C_API const void* fairshot_session_get_briefing(const fairshot_session* session, size_t* size);
/// Proves who owns the seat. Keep it as secret as a password.
FAIRSHOT_C_API fairshot_secret_key fairshot_session_get_seat_key(const fairshot_session* session);
/// How often a new connection took over the seat.
FAIRSHOT_C_API uint32_t fairshot_session_get_reconnections(const fairshot_session* session);
