#pragma once

#include <enet/enet.h>

#include "transport/datagram_socket.hpp"

namespace fairshot::detail {

inline SocketAddress from_enet(const ENetAddress& address) {
  return SocketAddress::from_ipv4(address.host, address.port);
}
inline ENetAddress to_enet(const SocketAddress& address) { return {address.ipv4(), address.port}; }

/// The socket of an ENet host, which keeps it.
class EnetDatagramSocket final : public DatagramSocket {
 public:
  explicit EnetDatagramSocket(ENetSocket socket)
      : DatagramSocket(static_cast<std::intptr_t>(socket), false), socket_(socket) {}

  void send_now(const ENetAddress& to, std::span<std::byte> bytes) const {
    const ENetBuffer buffer = buffer_of(bytes);
    enet_socket_send(socket_, &to, &buffer, 1);
  }

 private:
  static ENetBuffer buffer_of(std::span<std::byte> bytes) {
    ENetBuffer buffer;  // The order of its members depends on the system.
    buffer.data = bytes.data();
    buffer.dataLength = bytes.size();
    return buffer;
  }

  bool receive_one(AddressedDatagram& datagram) override {
    ENetBuffer buffer = buffer_of(datagram.storage);
    ENetAddress from{};
    const int size = enet_socket_receive(socket_, &from, &buffer, 1);
    if (size <= 0) return false;
    datagram.address = from_enet(from);
    datagram.size = static_cast<std::size_t>(size);
    return true;
  }

  void send_one(AddressedDatagram& datagram) override {
    send_now(to_enet(datagram.address), std::span(datagram.storage).first(datagram.size));
  }

  ENetSocket socket_;
};

}  // namespace fairshot::detail
