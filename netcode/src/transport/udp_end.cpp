#include "transport/udp_end.hpp"

namespace fairshot::detail {

UdpEnd::UdpEnd(BoundSocket socket, UdpClock clock, std::size_t connections, std::size_t batch_size)
    : clock_(std::move(clock)), slots_(connections), socket_(std::move(socket)), batch_(batch_size) {}

std::optional<TransportEvent> UdpEnd::poll() {
  for (;;) {
    while (const std::optional<TransportEvent> event = inbox_.take()) {
      if (event->kind == TransportEvent::Kind::closed || has(event->peer)) return event;
    }
    if (reads_left_ == 0) {
      reads_left_ = max_reads_per_run;
      return std::nullopt;
    }
    const std::size_t count = socket_.socket->receive(batch_);
    reads_left_ = count < batch_.size() ? 0 : reads_left_ - std::min(count, reads_left_);
    for (const AddressedDatagram& arrived : std::span(batch_).first(count)) {
      if (const std::optional<UdpDatagram> datagram = read_udp_datagram(arrived.bytes())) read(arrived, *datagram);
    }
    // At once, so that a flood's answers never pile up.
    UdpEnd::flush();
  }
}

void UdpEnd::send(PeerId id, Bytes packet) {
  if (has(id) && slots_[peer_index(id)].is_open) add_udp_packet(outbox_, slots_[peer_index(id)].route, packet);
}

std::string UdpEnd::peer_address(PeerId id) const {
  return has(id) && slots_[peer_index(id)].is_open ? address_text(slots_[peer_index(id)].route.address) : "";
}

PeerId UdpEnd::occupy(std::size_t index, std::uint32_t connect_id) {
  slots_[index] = {++connections_named_ << peer_index_bits | index, connect_id};
  return slots_[index].id;
}

void UdpEnd::open(Slot& slot, const AddressedDatagram& from, std::uint32_t place) {
  slot.route = udp_route(from, slot.connect_id, place);
  slot.is_open = true;
  inbox_.add(TransportEvent::Kind::opened, slot.id);
}

void UdpEnd::take_traffic(const Slot& slot, const AddressedDatagram& from, const UdpDatagram& datagram) {
  if (!slot.is_open || slot.connect_id != datagram.connect_id || slot.route.address != from.address) return;
  Bytes rest = datagram.packets;
  while (const std::optional<Bytes> packet = take_udp_packet(rest))
    inbox_.add(TransportEvent::Kind::packet, slot.id, *packet);
}

}  // namespace fairshot::detail
