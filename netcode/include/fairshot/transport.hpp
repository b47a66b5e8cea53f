// The datagram transport under a session. Use ENet, dual-stack UDP, or your own.
#pragma once

#include <memory>

#include "fairshot/settings.hpp"

namespace fairshot {

/// Identifies one connection of a transport. It is never 0, and is never reused.
using PeerId = std::uint64_t;
inline constexpr PeerId no_peer = 0;

/// A session adds a 2-byte header and a 16-byte authentication tag to each game packet.
inline constexpr std::size_t seal_overhead_bytes = 18;
/// The longest packet that a session passes to a transport.
inline constexpr std::size_t max_transport_bytes = max_packet_bytes + seal_overhead_bytes;

struct TransportEvent {
  enum class Kind : std::uint8_t { opened, packet, closed };

  Kind kind = Kind::packet;
  PeerId peer = no_peer;
  Bytes bytes;  ///< The payload of a packet event. It is valid until the next `poll`.
};

/// An unreliable datagram transport, which may lose, duplicate, reorder or corrupt packets. No call may block, and a
/// call on a closed connection does nothing. Sessions detect timeouts themselves, so a transport does not need to.
class FAIRSHOT_API Transport {
 public:
  virtual ~Transport() = default;

  /// Called on a client. Starts a connection to the host, and later reports it `opened` or `closed`. A session holds at
  /// most two connections at once. Returns `no_peer` if no attempt can be made.
  virtual PeerId dial() = 0;
  /// Returns the next event, if any. Even under a flood it must regularly return nothing, so that the caller's tick can
  /// run.
  virtual std::optional<TransportEvent> poll() = 0;
  /// Copies the packet, and may hold it until `flush`.
  virtual void send(PeerId peer, Bytes packet) = 0;
  virtual void flush() = 0;
  /// Drops the connection without raising an event. The other end does not have to be notified.
  virtual void close(PeerId peer) = 0;
  /// Called on a host when a peer gets a seat. The limits on unauthenticated connections then no longer apply to it.
  virtual void trust(PeerId /*peer*/) {}
  /// Returns where a peer is, for logs, such as "[2001:db8::7]:50123". It is empty if that is not known.
  virtual std::string peer_address(PeerId /*peer*/) const { return {}; }
};

/// Makes one transport of several, which must outlive it. A host accepts players on all of them, and a client dials
/// them in turn.
FAIRSHOT_API std::unique_ptr<Transport> combine_transports(std::span<Transport* const> transports);

inline constexpr std::uint16_t default_port = 28400;

struct Endpoint {
  /// An IP address, without brackets, or a host name. To listen on every interface, use "0.0.0.0" for IPv4, or "::" for
  /// both IPv6 and IPv4.
  std::string host = "127.0.0.1";
  std::uint16_t port = default_port;  ///< Use 0 to listen on any free port.
};

/// Parses "HOST:PORT", "HOST" or ":PORT". An omitted part keeps its default. An IPv6 address needs brackets if a port
/// follows, as in "[::1]:28400".
FAIRSHOT_API Result<Endpoint> parse_endpoint(std::string_view text);
/// Formats an endpoint as `parse_endpoint` reads it.
FAIRSHOT_API std::string endpoint_text(const Endpoint& endpoint);

struct ListenConfig {
  Endpoint endpoint;
  /// The limit over all rooms, at most 4,095. Allow more connections than seats, because a reconnecting client briefly
  /// holds two.
  std::size_t max_connections = max_clients + 256;
  /// The limit on unauthenticated connections from one IPv4 address, or one IPv6 /64. Further connections have to wait.
  std::size_t max_strangers_per_address = 64;
};

/// A transport on one UDP socket.
class FAIRSHOT_API SocketTransport : public Transport {
 public:
  /// Returns the local port.
  virtual std::uint16_t port() const = 0;
  /// Returns the native socket, to wait on with `poll` or `select`. Do not read from it.
  virtual std::intptr_t socket() const = 0;
};

/// ENet over UDP and IPv4. Packets are unsequenced, and nothing is retransmitted once a connection is open, so packet
/// loss never makes ENet disconnect. Unlike the rest of the library, ENet reads the system's clock and calls `malloc`.
class FAIRSHOT_API EnetTransport : public SocketTransport {
 public:
  /// Creates a host's transport. Fails if the name does not resolve or the port is in use.
  static Result<std::unique_ptr<EnetTransport>> listen(const ListenConfig& config = {});
  /// Creates a client's transport. It blocks while it resolves a host name, and sends nothing yet.
  static Result<std::unique_ptr<EnetTransport>> to_host(const Endpoint& host = {});
};

/// Plain UDP over IPv6 and IPv4, with a handshake of its own, so both ends must use it. Like ENet, it reads the
/// system's clock and calls `malloc`.
class FAIRSHOT_API UdpTransport : public SocketTransport {
 public:
  /// Creates a host's transport. Fails if the name does not resolve or the port is in use.
  static Result<std::unique_ptr<UdpTransport>> listen(const ListenConfig& config = {});
  /// Creates a client's transport. It blocks while it resolves a host name, and sends nothing yet. Each connection uses
  /// the first of the name's addresses that answers.
  static Result<std::unique_ptr<UdpTransport>> to_host(const Endpoint& host = {});
};

}  // namespace fairshot
