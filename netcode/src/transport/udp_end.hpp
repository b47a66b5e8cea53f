// The two ends of `UdpTransport`, on any socket and clock.
#pragma once

#include "transport/admission.hpp"
#include "transport/system_socket.hpp"
#include "transport/udp_datagram.hpp"

namespace fairshot::detail {

/// Milliseconds, which may wrap.
using UdpClock = std::function<std::uint32_t()>;

std::unique_ptr<UdpTransport> make_udp_host(BoundSocket socket, UdpClock clock, const ListenConfig& config);
/// `addresses` are all the host's, best first.
std::unique_ptr<UdpTransport> make_udp_client(BoundSocket socket, UdpClock clock, std::vector<SocketAddress> addresses);

/// Reads the socket, and carries the packets of open connections. Each end opens them in its own way.
class UdpEnd : public UdpTransport {
 public:
  std::optional<TransportEvent> poll() final;
  void send(PeerId id, Bytes packet) final;
  void flush() override { outbox_.send(*socket_.socket); }
  std::string peer_address(PeerId id) const final;
  std::uint16_t port() const final { return socket_.port; }
  std::intptr_t socket() const final { return socket_.socket->handle(); }

 protected:
  struct Slot {
    PeerId id = no_peer;
    std::uint32_t connect_id = 0;
    bool is_open = false;
    Route route;
  };

  UdpEnd(BoundSocket socket, UdpClock clock, std::size_t connections, std::size_t batch_size);

  virtual void read(const AddressedDatagram& from, const UdpDatagram& datagram) = 0;

  bool has(PeerId id) const {
    return id != no_peer && peer_index(id) < slots_.size() && slots_[peer_index(id)].id == id;
  }
  PeerId occupy(std::size_t index, std::uint32_t connect_id);
  /// `place` is the connection's index on the host.
  void open(Slot& slot, const AddressedDatagram& from, std::uint32_t place);
  /// Drops it unless it is from the slot's peer.
  void take_traffic(const Slot& slot, const AddressedDatagram& from, const UdpDatagram& datagram);

  UdpClock clock_;
  std::vector<Slot> slots_;
  TransportInbox inbox_;
  TransportOutbox outbox_;

 private:
  BoundSocket socket_;
  std::vector<AddressedDatagram> batch_;
  std::uint64_t connections_named_ = 0;
  std::size_t reads_left_ = max_reads_per_run;
};

}  // namespace fairshot::detail
