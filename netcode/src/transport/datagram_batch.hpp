// Many datagrams to a system call on Linux, where the calls are most of what a large host's sockets cost. Elsewhere
// ENet's own functions move them one by one.
#pragma once

#include <enet/enet.h>

#include "transport/enet_datagram.hpp"

namespace fairshot::detail {

struct AddressedDatagram {
  Bytes bytes() const { return {storage.data(), size}; }

  ENetAddress address{};
  std::size_t size = 0;
  std::array<std::byte, enet_mtu_bytes> storage{};
};

class DatagramBatcher {
 public:
  static constexpr std::size_t batch_size = 64;

  explicit DatagramBatcher(ENetSocket socket);

  /// Returns how many it has read, of at most `batch_size`. One that is too long is left empty, or ends the batch.
  std::size_t receive(std::span<AddressedDatagram> datagrams) const;
  /// Drops those that the system refuses.
  void send(std::span<AddressedDatagram> datagrams) const;

 private:
  ENetSocket socket_;
  [[maybe_unused]] bool has_batch_calls_ = false;
};

void send_datagram(ENetSocket socket, const ENetAddress& to, std::span<std::byte> bytes);

}  // namespace fairshot::detail
