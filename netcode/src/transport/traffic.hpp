// The packets of open connections, on their way into and out of datagrams.
#pragma once

#include <vector>

#include "fairshot/transport.hpp"
#include "transport/datagram_socket.hpp"

namespace fairshot::detail {

/// One run of `poll` ends after this many reads, however many more datagrams are waiting.
inline constexpr std::size_t max_reads_per_run = 4096;

/// How to send on one connection.
struct Route {
  SocketAddress address;
  IpBytes local{};
  std::array<std::byte, 8> header{};  ///< Starts each datagram.
  std::size_t header_bytes = 0;
  std::size_t last_datagram = SIZE_MAX;  ///< Its place in the outbox, if that has not been sent since.
};

/// Events that have been read, until they are polled.
class TransportInbox {
 public:
  void add(TransportEvent::Kind kind, PeerId peer, Bytes packet = {});
  /// Its bytes are valid until the next `add`.
  std::optional<TransportEvent> take();

 private:
  struct Entry {
    TransportEvent::Kind kind;
    PeerId peer;
    std::size_t offset, size;
  };

  std::vector<Entry> entries_;
  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

/// Joins the packets for each peer into datagrams, until they are sent.
class TransportOutbox {
 public:
  /// Returns where to write that many bytes. `route` must stay in place until `send`.
  std::byte* append(Route& route, std::size_t size);
  void add_datagram(const SocketAddress& to, const IpBytes& local, Bytes bytes);
  void send(DatagramSocket& socket);

 private:
  std::vector<AddressedDatagram> datagrams_;  ///< Those past `count_` are kept for their memory.
  std::vector<Route*> routes_;
  std::size_t count_ = 0;
};

}  // namespace fairshot::detail
