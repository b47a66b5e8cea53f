#include "transport/traffic.hpp"

#include <utility>

namespace fairshot::detail {

void TransportInbox::add(TransportEvent::Kind kind, PeerId peer, Bytes packet) {
  if (taken_ == entries_.size()) entries_.clear(), bytes_.clear(), taken_ = 0;
  if (kind == TransportEvent::Kind::packet && (packet.empty() || packet.size() > max_transport_bytes)) return;
  entries_.push_back({kind, peer, bytes_.size(), packet.size()});
  bytes_.insert(bytes_.end(), packet.begin(), packet.end());
}

std::optional<TransportEvent> TransportInbox::take() {
  if (taken_ == entries_.size()) return std::nullopt;
  const Entry& entry = entries_[taken_++];
  return TransportEvent{entry.kind, entry.peer, Bytes(bytes_).subspan(entry.offset, entry.size)};
}

std::byte* TransportOutbox::append(Route& route, std::size_t size) {
  if (route.last_datagram >= count_ || datagrams_[route.last_datagram].size + size > max_sent_datagram_bytes) {
    routes_.push_back(&route);
    route.last_datagram = count_;
    add_datagram(route.address, route.local, Bytes(route.header).first(route.header_bytes));
  }
  AddressedDatagram& datagram = datagrams_[route.last_datagram];
  return datagram.storage.data() + std::exchange(datagram.size, datagram.size + size);
}

void TransportOutbox::add_datagram(const SocketAddress& to, const IpBytes& local, Bytes bytes) {
  if (count_ == datagrams_.size()) datagrams_.emplace_back();
  AddressedDatagram& datagram = datagrams_[count_++];
  datagram.address = to, datagram.local = local, datagram.size = bytes.size();
  std::ranges::copy(bytes, datagram.storage.begin());
}

void TransportOutbox::send(DatagramSocket& socket) {
  socket.send(std::span(datagrams_).first(std::exchange(count_, 0)));
  for (Route* route : routes_) route->last_datagram = SIZE_MAX;
  routes_.clear();
}

}  // namespace fairshot::detail
