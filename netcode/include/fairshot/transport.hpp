// What carries a session's packets: ENet, or a transport of your own.
#pragma once

#include <memory>

#include "fairshot/settings.hpp"

namespace fairshot {

/// One connection of a transport. Never 0, and never given out twice.
using PeerId = std::uint64_t;
inline constexpr PeerId no_peer = 0;

/// What a session adds to a game's packet: a 2-byte header and a 16-byte tag.
inline constexpr std::size_t seal_overhead_bytes = 18;
/// No packet that a session gives to a transport is longer.
inline constexpr std::size_t max_transport_bytes = max_packet_bytes + seal_overhead_bytes;

struct TransportEvent {
  enum class Kind : std::uint8_t { opened, packet, closed };

  Kind kind = Kind::packet;
  PeerId peer = no_peer;
  Bytes bytes;  ///< Of a packet. Valid until the next `poll`.
};

/// Carries whole packets, which it may lose, repeat, reorder or alter. No call blocks. A call that names a closed
/// connection does nothing. Sessions notice silence by themselves, so a transport need not.
class FAIRSHOT_API Transport {
 public:
  virtual ~Transport() = default;

  /// On a client: starts a connection to the host, and later reports it `opened` or `closed`. A session holds at most
  /// two at once. Gives `no_peer` if it cannot try.
  virtual PeerId dial() = 0;
  /// The next event. Under a flood it must still give none now and then, so that the caller's tick can run.
  virtual std::optional<TransportEvent> poll() = 0;
  /// Copies the bytes. They may wait for `flush`.
  virtual void send(PeerId peer, Bytes packet) = 0;
  virtual void flush() = 0;
  /// Forgets the connection, with no event. The other end need not be told.
  virtual void close(PeerId peer) = 0;
  /// On a host: this peer has a seat, so limits on strangers no longer apply to it.
  virtual void trust(PeerId /*peer*/) {}
};

inline constexpr std::uint16_t default_port = 28400;

struct Endpoint {
  std::string host = "127.0.0.1";     ///< An IPv4 address or a name. To listen on every interface, "0.0.0.0".
  std::uint16_t port = default_port;  ///< To listen on any free one, 0.
};

/// Reads "HOST:PORT", "HOST" or ":PORT". What is left out keeps its default.
FAIRSHOT_API Result<Endpoint> parse_endpoint(std::string_view text);

struct ListenConfig {
  Endpoint endpoint;
  /// Over all rooms, and at most 4,095. Leave room above the seats: a client that reconnects briefly holds two.
  std::size_t max_connections = max_clients + 256;
  /// Connections without a seat from one IP address. Further ones wait their turn.
  std::size_t max_strangers_per_address = 64;
};

/// ENet over UDP and IPv4. Packets go unsequenced, and nothing is resent once a connection is open, so no rate of loss
/// can break one. Unlike the rest of the library, ENet reads the system's clock and calls `malloc`.
class FAIRSHOT_API EnetTransport : public Transport {
 public:
  /// For a host. Fails if the name is unknown or the port is taken.
  static Result<std::unique_ptr<EnetTransport>> listen(const ListenConfig& config = {});
  /// For a client. It blocks while it looks up a name, and sends nothing yet.
  static Result<std::unique_ptr<EnetTransport>> to_host(const Endpoint& host = {});

  /// The port that it is bound to.
  virtual std::uint16_t port() const = 0;
  /// The system's socket, to wait on with `poll` or `select`. Do not read from it.
  virtual std::intptr_t socket() const = 0;
};

}  // namespace fairshot
