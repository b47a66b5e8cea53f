#include "transport/udp_datagram.hpp"

#include <utility>

namespace fairshot::detail {
namespace {

/// Traffic starts like a handshake, with only the low half of its value.
constexpr std::size_t udp_traffic_header_bytes = 7, udp_length_bytes = 2;
static_assert(udp_traffic_header_bytes + udp_length_bytes + max_transport_bytes <= max_sent_datagram_bytes);

std::uint32_t read_little_endian(Bytes bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::to_integer<std::uint32_t>(bytes[i]) << 8 * i;
  return value;
}

void write_little_endian(std::uint32_t value, std::span<std::byte> bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(value >> 8 * i);
}

}  // namespace

std::optional<Bytes> take_udp_packet(Bytes& packets) {
  if (packets.size() < udp_length_bytes) return std::nullopt;
  const std::size_t length = read_little_endian(packets.first(udp_length_bytes));
  const Bytes rest = packets.subspan(udp_length_bytes);
  if (length == 0 || length > rest.size()) return std::nullopt;
  packets = rest.subspan(length);
  return rest.first(length);
}

std::optional<UdpDatagram> read_udp_datagram(Bytes bytes) {
  using Kind = UdpDatagram::Kind;
  if (bytes.size() < sizeof(UdpHandshake) || bytes.size() > max_sent_datagram_bytes) return std::nullopt;
  const auto kind = static_cast<Kind>(bytes[0]);
  if (kind < Kind::connect || kind > Kind::traffic) return std::nullopt;
  const std::uint32_t connect_id = read_little_endian(bytes.subspan(1, 4));
  if (kind != Kind::traffic) {
    if (bytes.size() != sizeof(UdpHandshake)) return std::nullopt;
    return UdpDatagram{kind, connect_id, read_little_endian(bytes.subspan(5))};
  }
  const Bytes packets = bytes.subspan(udp_traffic_header_bytes);
  for (Bytes rest = packets; !rest.empty();) {
    if (!take_udp_packet(rest)) return std::nullopt;
  }
  return UdpDatagram{kind, connect_id, read_little_endian(bytes.subspan(5, 2)), packets};
}

UdpHandshake udp_handshake(UdpDatagram::Kind kind, std::uint32_t connect_id, std::uint32_t value) {
  UdpHandshake bytes{static_cast<std::byte>(kind)};
  write_little_endian(connect_id, std::span(bytes).subspan(1, 4));
  write_little_endian(value, std::span(bytes).subspan(5));
  return bytes;
}

Route udp_route(const AddressedDatagram& from, std::uint32_t connect_id, std::uint32_t place) {
  Route route{from.address, from.local, {}, udp_traffic_header_bytes};
  const UdpHandshake header = udp_handshake(UdpDatagram::Kind::traffic, connect_id, place);
  std::copy_n(header.begin(), route.header_bytes, route.header.begin());
  return route;
}

void add_udp_packet(TransportOutbox& outbox, Route& route, Bytes packet) {
  if (packet.empty() || packet.size() > max_transport_bytes) return;
  std::byte* out = outbox.append(route, udp_length_bytes + packet.size());
  write_little_endian(static_cast<std::uint32_t>(packet.size()), {out, udp_length_bytes});
  std::ranges::copy(packet, out + udp_length_bytes);
}

}  // namespace fairshot::detail
