// Many datagrams to a system call on Linux, where the calls are most of what a large host's sockets cost. Elsewhere
// they move one by one.
#pragma once

#include "fairshot/basics.hpp"
#include "transport/socket_address.hpp"

namespace fairshot::detail {

inline constexpr std::size_t max_received_datagram_bytes = 1280;
/// What is sent fits a path MTU of 1,280 with its UDP and IPv6 headers.
inline constexpr std::size_t max_sent_datagram_bytes = 1280 - 8 - 40;

struct AddressedDatagram {
  Bytes bytes() const { return {storage.data(), size}; }

  SocketAddress address{};
  std::size_t size = 0;
  /// Which of this machine's addresses it came to, or is to leave from. Zeros leave that to the system.
  IpBytes local{};
  std::array<std::byte, max_received_datagram_bytes> storage{};
};

class DatagramSocket {
 public:
  static constexpr std::size_t batch_size = 64;

  DatagramSocket(std::intptr_t handle, bool is_ipv6);
  DatagramSocket(const DatagramSocket&) = delete;
  DatagramSocket& operator=(const DatagramSocket&) = delete;
  virtual ~DatagramSocket() = default;

  /// Returns how many it has read, of at most `batch_size`. One that is too long is left empty, or ends the batch.
  std::size_t receive(std::span<AddressedDatagram> datagrams);
  /// Drops those that the system refuses.
  void send(std::span<AddressedDatagram> datagrams);

  std::intptr_t handle() const { return handle_; }
  bool is_ipv6() const { return is_ipv6_; }

 private:
  /// False if there is none.
  virtual bool receive_one(AddressedDatagram& datagram) = 0;
  virtual void send_one(AddressedDatagram& datagram) = 0;

  std::intptr_t handle_;
  bool is_ipv6_;
  [[maybe_unused]] bool has_batch_calls_ = false;
};

}  // namespace fairshot::detail
