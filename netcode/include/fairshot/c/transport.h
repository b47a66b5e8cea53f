// What carries a session's packets: ENet, or a transport of your own.
#pragma once

#include "fairshot/c/basics.h"

/// One connection of a transport. Never `FAIRSHOT_NO_PEER`, and never given out twice.
typedef uint64_t fairshot_peer;

enum {
  FAIRSHOT_NO_PEER = 0,
  FAIRSHOT_MAX_TRANSPORT_BYTES = 1218,  ///< No packet that a session gives to a transport is longer.
  FAIRSHOT_DEFAULT_PORT = 28400
};

typedef uint8_t fairshot_transport_event_kind;
enum { FAIRSHOT_TRANSPORT_OPENED, FAIRSHOT_TRANSPORT_PACKET, FAIRSHOT_TRANSPORT_CLOSED };

typedef struct fairshot_transport_event {
  fairshot_transport_event_kind kind;
  fairshot_peer peer;
  fairshot_bytes bytes;  ///< Of a packet. Valid until the next poll.
} fairshot_transport_event;

/// Carries whole packets, which it may lose, repeat, reorder or alter. No call blocks. A call that names a closed
/// connection does nothing. Sessions notice silence by themselves, so a transport need not.
typedef struct fairshot_transport_def {
  void* user;  ///< Must outlive the transport, and the host or session that uses it.
  /// For a client: starts a connection to the host, and later reports it opened or closed. A session holds at most two
  /// at once. Gives `FAIRSHOT_NO_PEER` if it cannot try.
  fairshot_peer (*dial)(void* user);
  /// Required. Fills in the next event, or returns 0. Under a flood it must still return 0 now and then.
  fairshot_bool (*poll)(void* user, fairshot_transport_event* event);
  /// Required. Copies the bytes. They may wait for `flush`.
  void (*send)(void* user, fairshot_peer peer, const void* packet, size_t size);
  void (*flush)(void* user);
  /// Forgets the connection, with no event. The other end need not be told.
  void (*close)(void* user, fairshot_peer peer);
  /// On a host: this peer has a seat, so limits on strangers no longer apply to it.
  void (*trust)(void* user, fairshot_peer peer);
} fairshot_transport_def;

FAIRSHOT_C_API fairshot_transport_def fairshot_default_transport_def(void);

typedef struct fairshot_transport fairshot_transport;

FAIRSHOT_C_API fairshot_result fairshot_transport_create(const fairshot_transport_def* def,
                                                         fairshot_transport** transport, fairshot_error* error);
FAIRSHOT_C_API void fairshot_transport_destroy(fairshot_transport* transport);

// A host or session makes these calls itself. They are for a transport of your own that wraps another.
FAIRSHOT_C_API fairshot_result fairshot_transport_dial(fairshot_transport* transport, fairshot_peer* peer,
                                                       fairshot_error* error);
/// When nothing waits, the event's peer is `FAIRSHOT_NO_PEER`.
FAIRSHOT_C_API fairshot_result fairshot_transport_poll(fairshot_transport* transport, fairshot_transport_event* event,
                                                       fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_transport_send(fairshot_transport* transport, fairshot_peer peer,
                                                       const void* packet, size_t size, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_transport_flush(fairshot_transport* transport, fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_transport_close(fairshot_transport* transport, fairshot_peer peer,
                                                        fairshot_error* error);
FAIRSHOT_C_API fairshot_result fairshot_transport_trust(fairshot_transport* transport, fairshot_peer peer,
                                                        fairshot_error* error);

typedef struct fairshot_endpoint {
  char host[256];  ///< An IPv4 address or a name. To listen on every interface, "0.0.0.0".
  uint16_t port;   ///< To listen on any free one, 0.
} fairshot_endpoint;

/// Reads "HOST:PORT", "HOST" or ":PORT". What is left out is 127.0.0.1, or `FAIRSHOT_DEFAULT_PORT`.
FAIRSHOT_C_API fairshot_result fairshot_parse_endpoint(const char* text, fairshot_endpoint* endpoint,
                                                       fairshot_error* error);

typedef struct fairshot_listen_def {
  fairshot_endpoint endpoint;  ///< Default 127.0.0.1, on `FAIRSHOT_DEFAULT_PORT`.
  /// Over all rooms, and at most 4,095. A client that reconnects briefly holds two. Default 1,280.
  uint32_t max_connections;
  /// Connections without a seat from one IP address. Further ones wait their turn. Default 64.
  uint32_t max_strangers_per_address;
} fairshot_listen_def;

FAIRSHOT_C_API fairshot_listen_def fairshot_default_listen_def(void);

// ENet over UDP and IPv4. Unlike the rest of the library, it reads the system's clock and calls `malloc`.

/// For a host. Fails if the name is unknown or the port is taken.
FAIRSHOT_C_API fairshot_result fairshot_enet_listen(const fairshot_listen_def* def, fairshot_transport** transport,
                                                    fairshot_error* error);
/// For a client. It blocks while it looks up a name, and sends nothing yet.
FAIRSHOT_C_API fairshot_result fairshot_enet_to_host(const fairshot_endpoint* host, fairshot_transport** transport,
                                                     fairshot_error* error);
/// The port that it is bound to. 0 for a transport of your own.
FAIRSHOT_C_API uint16_t fairshot_enet_get_port(const fairshot_transport* transport);
/// The system's socket, to wait on with `poll` or `select`. Do not read from it. -1 for a transport of your own.
FAIRSHOT_C_API intptr_t fairshot_enet_get_socket(const fairshot_transport* transport);
