// The packets of open connections. They are ENet's unsequenced commands, but do not pass through ENet, which would
// allocate for each, make a system call for each, and look at every connection for each few hundred.
#pragma once

#include <vector>

#include "fairshot/transport.hpp"
#include "transport/datagram_batch.hpp"

namespace fairshot::detail {

/// What ENet's handshake has agreed for one connection.
struct EnetRoute {
  ENetAddress address{};
  std::uint16_t outgoing_header = 0, incoming_session = 0;
  std::uint16_t packets_sent = 0;
  std::size_t last_datagram = SIZE_MAX;  ///< Its place in the outbox, if that has not been sent since.
};

/// Packets that have been read, until they are polled.
class EnetInbox {
 public:
  /// `commands` are those of a datagram that has passed inspection.
  void add(PeerId peer, Bytes commands);
  /// Its bytes are valid until the next `add`.
  std::optional<TransportEvent> take();

 private:
  struct Packet {
    PeerId peer;
    std::size_t offset, size;
  };

  std::vector<Packet> packets_;
  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

/// Joins the packets for each peer into datagrams, until they are sent.
class EnetOutbox {
 public:
  void add(EnetRoute& route, Bytes packet);
  void send(const DatagramBatcher& batcher);

 private:
  std::vector<AddressedDatagram> datagrams_;  ///< Those past `count_` are kept for their memory.
  std::vector<EnetRoute*> routes_;
  std::size_t count_ = 0;
};

}  // namespace fairshot::detail
