#include "transport/datagram_batch.hpp"

#include <algorithm>
#include <cassert>

#ifdef __linux__
#include <netinet/in.h>
#include <sys/socket.h>
#endif

namespace fairshot::detail {
namespace {

ENetBuffer enet_buffer(std::span<std::byte> bytes) {
  ENetBuffer buffer;  // The order of its members depends on the system.
  buffer.data = bytes.data();
  buffer.dataLength = bytes.size();
  return buffer;
}

#ifdef __linux__
struct SystemBatch {
  void describe(std::size_t index, AddressedDatagram& datagram, std::size_t size) {
    addresses[index] = {.sin_family = AF_INET, .sin_port = ENET_HOST_TO_NET_16(datagram.address.port)};
    addresses[index].sin_addr.s_addr = datagram.address.host;
    buffers[index] = {datagram.storage.data(), size};
    msghdr& header = (messages[index] = {}).msg_hdr;
    header.msg_name = &addresses[index], header.msg_namelen = sizeof(sockaddr_in);
    header.msg_iov = &buffers[index], header.msg_iovlen = 1;
  }

  std::array<sockaddr_in, DatagramBatcher::batch_size> addresses;
  std::array<iovec, DatagramBatcher::batch_size> buffers;
  std::array<mmsghdr, DatagramBatcher::batch_size> messages;
};

std::size_t receive_batch(ENetSocket socket, std::span<AddressedDatagram> datagrams) {
  SystemBatch batch;
  for (std::size_t i = 0; i < datagrams.size(); ++i) batch.describe(i, datagrams[i], enet_mtu_bytes);
  const int count = std::max(0, recvmmsg(socket, batch.messages.data(), datagrams.size(), MSG_DONTWAIT, nullptr));
  for (int i = 0; i < count; ++i) {
    datagrams[i].address = {batch.addresses[i].sin_addr.s_addr, ENET_NET_TO_HOST_16(batch.addresses[i].sin_port)};
    datagrams[i].size = (batch.messages[i].msg_hdr.msg_flags & MSG_TRUNC) != 0 ? 0 : batch.messages[i].msg_len;
  }
  return count;
}

void send_batches(ENetSocket socket, std::span<AddressedDatagram> datagrams) {
  while (!datagrams.empty()) {
    SystemBatch batch;
    const std::size_t count = std::min(datagrams.size(), DatagramBatcher::batch_size);
    for (std::size_t i = 0; i < count; ++i) batch.describe(i, datagrams[i], datagrams[i].size);
    // The call stops before a datagram that is refused, and fails if that is its first.
    datagrams = datagrams.subspan(std::max(1, sendmmsg(socket, batch.messages.data(), count, MSG_DONTWAIT)));
  }
}
#endif

}  // namespace

DatagramBatcher::DatagramBatcher(ENetSocket socket) : socket_(socket) {
#ifdef __linux__
  // A sandbox or an emulator may lack them.
  mmsghdr none{};
  has_batch_calls_ =
      sendmmsg(socket, &none, 0, MSG_DONTWAIT) == 0 && recvmmsg(socket, &none, 0, MSG_DONTWAIT, nullptr) == 0;
#endif
}

std::size_t DatagramBatcher::receive(std::span<AddressedDatagram> datagrams) const {
  assert(datagrams.size() <= batch_size);
#ifdef __linux__
  if (has_batch_calls_) return receive_batch(socket_, datagrams);
#endif
  std::size_t count = 0;
  for (AddressedDatagram& datagram : datagrams) {
    ENetBuffer buffer = enet_buffer(datagram.storage);
    const int size = enet_socket_receive(socket_, &datagram.address, &buffer, 1);
    if (size <= 0) break;
    datagram.size = size;
    ++count;
  }
  return count;
}

void DatagramBatcher::send(std::span<AddressedDatagram> datagrams) const {
#ifdef __linux__
  if (has_batch_calls_) return send_batches(socket_, datagrams);
#endif
  for (AddressedDatagram& datagram : datagrams)
    send_datagram(socket_, datagram.address, std::span(datagram.storage).first(datagram.size));
}

void send_datagram(ENetSocket socket, const ENetAddress& to, std::span<std::byte> bytes) {
  const ENetBuffer buffer = enet_buffer(bytes);
  enet_socket_send(socket, &to, &buffer, 1);
}

}  // namespace fairshot::detail
