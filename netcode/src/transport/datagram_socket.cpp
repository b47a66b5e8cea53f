#include "transport/datagram_socket.hpp"

#include <algorithm>
#include <cassert>

#include "transport/system_address.hpp"

namespace fairshot::detail {

#ifdef __linux__
namespace {

struct SystemBatch {
  msghdr& describe(std::size_t index, AddressedDatagram& datagram, std::size_t size, bool ipv6) {
    buffers[index] = {datagram.storage.data(), size};
    msghdr& header = (messages[index] = {}).msg_hdr;
    header.msg_name = &addresses[index], header.msg_namelen = system_address_bytes(ipv6);
    header.msg_iov = &buffers[index], header.msg_iovlen = 1;
    return header;
  }
  void attach_local_address(std::size_t index) {
    msghdr& header = messages[index].msg_hdr;
    header.msg_control = &(locals[index] = {}), header.msg_controllen = sizeof(LocalAddress);
  }

  struct LocalAddress {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> bytes;
  };
  std::array<SystemAddress, DatagramSocket::batch_size> addresses;
  std::array<LocalAddress, DatagramSocket::batch_size> locals;
  std::array<iovec, DatagramSocket::batch_size> buffers;
  std::array<mmsghdr, DatagramSocket::batch_size> messages;
};

std::size_t receive_batch(int socket, bool ipv6, std::span<AddressedDatagram> datagrams) {
  SystemBatch batch;
  for (std::size_t i = 0; i < datagrams.size(); ++i) {
    batch.describe(i, datagrams[i], max_received_datagram_bytes, ipv6);
    if (ipv6) batch.attach_local_address(i);
  }
  const int count = std::max(0, recvmmsg(socket, batch.messages.data(), datagrams.size(), MSG_DONTWAIT, nullptr));
  for (int i = 0; i < count; ++i) {
    msghdr& header = batch.messages[i].msg_hdr;
    datagrams[i].address = from_system(batch.addresses[i]);
    datagrams[i].size = (header.msg_flags & MSG_TRUNC) != 0 ? 0 : batch.messages[i].msg_len;
    datagrams[i].local = {};
    if (cmsghdr* local = CMSG_FIRSTHDR(&header); local != nullptr && local->cmsg_type == IPV6_PKTINFO)
      std::memcpy(datagrams[i].local.data(), CMSG_DATA(local), sizeof(IpBytes));
  }
  return count;
}

void send_batches(int socket, bool ipv6, std::span<AddressedDatagram> datagrams) {
  while (!datagrams.empty()) {
    SystemBatch batch;
    const std::size_t count = std::min(datagrams.size(), DatagramSocket::batch_size);
    for (std::size_t i = 0; i < count; ++i) {
      batch.addresses[i] = to_system(datagrams[i].address, ipv6);
      msghdr& header = batch.describe(i, datagrams[i], datagrams[i].size, ipv6);
      if (!ipv6 || datagrams[i].local == IpBytes{}) continue;
      batch.attach_local_address(i);
      cmsghdr* local = CMSG_FIRSTHDR(&header);
      local->cmsg_level = IPPROTO_IPV6, local->cmsg_type = IPV6_PKTINFO;
      local->cmsg_len = CMSG_LEN(sizeof(in6_pktinfo));
      std::memcpy(CMSG_DATA(local), datagrams[i].local.data(), sizeof(IpBytes));
    }
    // The call stops before a datagram that is refused, and fails if that is its first.
    datagrams = datagrams.subspan(std::max(1, sendmmsg(socket, batch.messages.data(), count, MSG_DONTWAIT)));
  }
}

}  // namespace
#endif

DatagramSocket::DatagramSocket(std::intptr_t handle, bool is_ipv6) : handle_(handle), is_ipv6_(is_ipv6) {
#ifdef __linux__
  // A sandbox or an emulator may lack them. QEMU accepts an empty batch even for a handle that is no socket.
  mmsghdr none{};
  const int socket = static_cast<int>(handle);
  int type = 0;
  socklen_t type_bytes = sizeof type;
  has_batch_calls_ = getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &type_bytes) == 0 &&
                     sendmmsg(socket, &none, 0, MSG_DONTWAIT) == 0 &&
                     recvmmsg(socket, &none, 0, MSG_DONTWAIT, nullptr) == 0;
#endif
}

std::size_t DatagramSocket::receive(std::span<AddressedDatagram> datagrams) {
  assert(datagrams.size() <= batch_size);
#ifdef __linux__
  if (has_batch_calls_) return receive_batch(static_cast<int>(handle_), is_ipv6_, datagrams);
#endif
  std::size_t count = 0;
  while (count < datagrams.size() && receive_one(datagrams[count])) ++count;
  return count;
}

void DatagramSocket::send(std::span<AddressedDatagram> datagrams) {
#ifdef __linux__
  if (has_batch_calls_) return send_batches(static_cast<int>(handle_), is_ipv6_, datagrams);
#endif
  for (AddressedDatagram& datagram : datagrams) send_one(datagram);
}

}  // namespace fairshot::detail
