#include "virtual_udp.hpp"

#include <enet/enet.h>

#include <algorithm>

namespace fairshot::testing {
namespace {
VirtualUdp* active_udp = nullptr;
}

VirtualUdp::VirtualUdp(std::uint64_t seed) : random_({seed}) { active_udp = this; }
VirtualUdp::~VirtualUdp() { active_udp = nullptr; }

UdpAddress VirtualUdp::address_of(const EnetTransport& transport) { return socket(transport.socket()).address; }

void VirtualUdp::move(const EnetTransport& transport, UdpAddress address) {
  socket(transport.socket()).arriving.clear();
  bind(static_cast<int>(transport.socket()), address);
}

int VirtualUdp::open() {
  sockets_[next_handle_];
  return next_handle_++;
}

void VirtualUdp::close(int handle) {
  by_address_.erase(socket(handle).address);
  sockets_.erase(handle);
}

bool VirtualUdp::bind(int handle, UdpAddress address) {
  if (address.port == 0) address.port = next_port_++;
  if (!by_address_.emplace(address, &socket(handle)).second) return false;
  by_address_.erase(std::exchange(socket(handle).address, address));
  return true;
}

void VirtualUdp::send(Datagram datagram) {
  if ((tap && !tap(datagram)) || random_.chance(conditions.loss)) return;
  deliver(std::move(datagram), now_s + conditions.delay_s + conditions.jitter_s * random_.uniform());
}

void VirtualUdp::deliver(Datagram datagram, double at_s) {
  const auto found = by_address_.find(datagram.to);
  if (found != by_address_.end()) found->second->arriving.emplace(at_s, std::move(datagram));
}

}  // namespace fairshot::testing

using fairshot::testing::active_udp;

#pragma GCC visibility push(default)
extern "C" {

enet_uint32 enet_time_get() { return static_cast<enet_uint32>(static_cast<std::uint64_t>(active_udp->now_s * 1000)); }
ENetSocket enet_socket_create(ENetSocketType /*type*/) { return active_udp->open(); }
void enet_socket_destroy(ENetSocket socket) { active_udp->close(socket); }
int enet_socket_set_option(ENetSocket /*socket*/, ENetSocketOption /*option*/, int /*value*/) { return 0; }

int enet_socket_bind(ENetSocket socket, const ENetAddress* address) {
  return active_udp->bind(socket, {address->host, address->port}) ? 0 : -1;
}

int enet_socket_get_address(ENetSocket socket, ENetAddress* address) {
  const auto own = active_udp->socket(socket).address;
  *address = {own.host, own.port};
  return 0;
}

int enet_socket_send(ENetSocket socket, const ENetAddress* to, const ENetBuffer* buffers, size_t count) {
  if (active_udp->unroutable.contains({to->host, to->port})) return -1;
  std::vector<std::byte> bytes;
  for (const ENetBuffer& buffer : std::span(buffers, count)) {
    const auto* data = static_cast<const std::byte*>(buffer.data);
    bytes.insert(bytes.end(), data, data + buffer.dataLength);
  }
  const auto size = static_cast<int>(bytes.size());
  active_udp->send({active_udp->socket(socket).address, {to->host, to->port}, std::move(bytes)});
  return size;
}

int enet_socket_wait(ENetSocket socket, enet_uint32* condition, enet_uint32 /*timeout*/) {
  if (!active_udp->socket(socket).readable(active_udp->now_s)) *condition = ENET_SOCKET_WAIT_NONE;
  return 0;
}

int enet_socket_receive(ENetSocket socket, ENetAddress* from, ENetBuffer* buffers, size_t /*count*/) {
  if (!active_udp->socket(socket).readable(active_udp->now_s)) return 0;
  auto& arriving = active_udp->socket(socket).arriving;
  const auto first = arriving.extract(arriving.begin());
  const auto& datagram = first.mapped();
  if (datagram.read_fails || datagram.bytes.size() > buffers->dataLength) return -1;
  *from = {datagram.from.host, datagram.from.port};
  std::ranges::copy(datagram.bytes, static_cast<std::byte*>(buffers->data));
  return static_cast<int>(datagram.bytes.size());
}
}
#pragma GCC visibility pop
