// The datagram transport under a session. Use the ENet transport, or implement your own.
#pragma once

#include "fairshot/c/basics.h"

/// Identifies one connection of a transport. It is never `FAIRSHOT_NO_PEER`, and is never reused.
typedef uint64_t fairshot_peer;

enum {
  FAIRSHOT_NO_PEER = 0,
  FAIRSHOT_MAX_TRANSPORT_BYTES = 1218,  ///< The longest packet that a session passes to a transport.
  FAIRSHOT_DEFAULT_PORT = 28400
};

typedef uint8_t fairshot_transport_event_kind;
enum { FAIRSHOT_TRANSPORT_OPENED, FAIRSHOT_TRANSPORT_PACKET, FAIRSHOT_TRANSPORT_CLOSED };

typedef struct fairshot_transport_event {
  fairshot_transport_event_kind kind;
  fairshot_peer peer;
  fairshot_bytes bytes;  ///< The payload of a packet event. It is valid until the next poll.
} fairshot_transport_event;

/// An unreliable datagram transport, which may lose, duplicate, reorder or corrupt packets. No call may block, and a
/// call on a closed connection does nothing. Sessions detect timeouts themselves, so a transport does not need to.
typedef struct fairshot_transport_def {
  void* user;  ///< Must outlive the transport, and the host or session that uses it.
  /// Called on a client. Starts a connection to the host, and later reports it opened or closed. A session holds at
  /// most two connections at once. Returns `FAIRSHOT_NO_PEER` if no attempt can be made.
  fairshot_peer (*dial)(void* user);
  /// Required. Fills in the next event, or returns 0. Under a flood it must still return 0 now and then.
  fairshot_bool (*poll)(void* user, fairshot_transport_event* event);
  /// Required. Copies the packet, and may hold it until `flush`.
  void (*send)(void* user, fairshot_peer peer, const void* packet, size_t size);
  void (*flush)(void* user);
  /// Drops the connection without raising an event. The other end does not have to be notified.
  void (*close)(void* user, fairshot_peer peer);
  /// Called on a host when a peer gets a seat. The limits on unauthenticated connections then no longer apply to it.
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
  char host[256];  ///< An IPv4 address or a host name. Use "0.0.0.0" to listen on every interface.
  uint16_t port;   ///< Use 0 to listen on any free port.
} fairshot_endpoint;

/// Parses "HOST:PORT", "HOST" or ":PORT". An omitted part defaults to 127.0.0.1, or `FAIRSHOT_DEFAULT_PORT`.
FAIRSHOT_C_API fairshot_result fairshot_parse_endpoint(const char* text, fairshot_endpoint* endpoint,
                                                       fairshot_error* error);

typedef struct fairshot_listen_def {
  fairshot_endpoint endpoint;  ///< Default 127.0.0.1, on `FAIRSHOT_DEFAULT_PORT`.
  /// The limit over all rooms, at most 4,095. A reconnecting client briefly holds two connections. The default is
  /// 1,280.
  uint32_t max_connections;
  /// The limit on unauthenticated connections from one IP address. Further connections have to wait. Default 64.
  uint32_t max_strangers_per_address;
} fairshot_listen_def;

FAIRSHOT_C_API fairshot_listen_def fairshot_default_listen_def(void);

// ENet over UDP and IPv4. Unlike the rest of the library, it reads the system's clock and calls `malloc`.

/// Creates a host's transport. Fails if the name does not resolve or the port is in use.
FAIRSHOT_C_API fairshot_result fairshot_enet_listen(const fairshot_listen_def* def, fairshot_transport** transport,
                                                    fairshot_error* error);
/// Creates a client's transport. It blocks while it resolves a host name, and sends nothing yet.
FAIRSHOT_C_API fairshot_result fairshot_enet_to_host(const fairshot_endpoint* host, fairshot_transport** transport,
                                                     fairshot_error* error);
/// Returns the local port, or 0 for a custom transport.
FAIRSHOT_C_API uint16_t fairshot_enet_get_port(const fairshot_transport* transport);
/// Returns the native socket, to wait on with `poll` or `select`. Do not read from it. Returns -1 for a custom
/// transport.
FAIRSHOT_C_API intptr_t fairshot_enet_get_socket(const fairshot_transport* transport);
