#include "transport/enet_traffic.hpp"

#include <utility>

namespace fairshot::detail {

void EnetInbox::add(PeerId peer, Bytes commands) {
  if (taken_ == packets_.size()) packets_.clear(), bytes_.clear(), taken_ = 0;
  while (const std::optional<Bytes> packet = take_packet(commands)) {
    if (packet->empty() || packet->size() > max_transport_bytes) continue;
    packets_.push_back({peer, bytes_.size(), packet->size()});
    bytes_.insert(bytes_.end(), packet->begin(), packet->end());
  }
}

std::optional<TransportEvent> EnetInbox::take() {
  if (taken_ == packets_.size()) return std::nullopt;
  const Packet& packet = packets_[taken_++];
  return TransportEvent{TransportEvent::Kind::packet, packet.peer, Bytes(bytes_).subspan(packet.offset, packet.size)};
}

void EnetOutbox::add(EnetRoute& route, Bytes packet) {
  const std::size_t added_bytes = sizeof(ENetProtocolSendUnsequenced) + packet.size();
  if (route.last_datagram >= count_ || datagrams_[route.last_datagram].size + added_bytes > max_sent_datagram_bytes) {
    if (count_ == datagrams_.size()) datagrams_.emplace_back();
    routes_.push_back(&route);
    AddressedDatagram& started = datagrams_[route.last_datagram = count_++];
    started.address = route.address;
    started.size = write_traffic_header(route.outgoing_header, started.storage.data());
  }
  AddressedDatagram& datagram = datagrams_[route.last_datagram];
  datagram.size += write_packet(++route.packets_sent, packet, datagram.storage.data() + datagram.size);
}

void EnetOutbox::send(const DatagramBatcher& batcher) {
  batcher.send(std::span(datagrams_).first(std::exchange(count_, 0)));
  for (EnetRoute* route : routes_) route->last_datagram = SIZE_MAX;
  routes_.clear();
}

}  // namespace fairshot::detail
