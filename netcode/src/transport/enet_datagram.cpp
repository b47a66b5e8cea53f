#include "transport/enet_datagram.hpp"

#include <enet/enet.h>

#include <cstring>
#include <utility>

namespace fairshot::detail {
namespace {

/// No ENet header: it would be a compressed `connect`.
constexpr std::uint16_t cookie_mark = 0xffff;

constexpr int connect_command = int{ENET_PROTOCOL_COMMAND_CONNECT} | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
constexpr int verify_command = int{ENET_PROTOCOL_COMMAND_VERIFY_CONNECT} | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
constexpr int packet_command = int{ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED} | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED;

/// Moves past a `T` at the front of `bytes`.
template <typename T>
std::optional<T> take_front(Bytes& bytes) {
  if (bytes.size() < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.subspan(sizeof value);
  return value;
}

/// A `connect` or `verify` that fills the datagram, and asks for our size, one channel and no limit on bandwidth.
template <typename Command>
std::optional<Command> lone_handshake(Bytes bytes) {
  const auto command = take_front<Command>(bytes);
  const bool ours = command && bytes.empty() && ENET_NET_TO_HOST_32(command->mtu) == enet_mtu_bytes &&
                    ENET_NET_TO_HOST_32(command->channelCount) == 1 && command->incomingBandwidth == 0 &&
                    command->outgoingBandwidth == 0;
  return ours ? command : std::nullopt;
}

std::optional<EnetDatagram> inspect_traffic(std::uint16_t header, Bytes commands) {
  for (Bytes rest = commands; !rest.empty();) {
    if (!take_packet(rest)) return std::nullopt;
  }
  const int session = (header & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT;
  return EnetDatagram{.peer_index = static_cast<std::uint16_t>(header & ENET_PROTOCOL_MAXIMUM_PEER_ID),
                      .session = static_cast<std::uint16_t>(session),
                      .commands = commands};
}

}  // namespace

std::optional<Bytes> take_packet(Bytes& commands) {
  if (commands.empty()) return std::nullopt;
  const int command = std::to_integer<int>(commands.front());
  if (command == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE && take_front<ENetProtocolAcknowledge>(commands)) return Bytes();
  const auto head = take_front<ENetProtocolSendUnsequenced>(commands);
  if (command != packet_command || !head || head->header.channelID != 0) return std::nullopt;
  const std::size_t length = ENET_NET_TO_HOST_16(head->dataLength);
  if (length == 0 || length > commands.size()) return std::nullopt;
  return std::exchange(commands, commands.subspan(length)).first(length);
}

std::size_t write_traffic_header(std::uint16_t header, std::byte* out) {
  const std::uint16_t sent = ENET_HOST_TO_NET_16(header);
  std::memcpy(out, &sent, sizeof sent);
  return sizeof sent;
}

void write_packet(std::uint16_t number, Bytes packet, std::byte* out) {
  const ENetProtocolSendUnsequenced head{{packet_command, 0, 0},
                                         ENET_HOST_TO_NET_16(number),
                                         ENET_HOST_TO_NET_16(static_cast<std::uint16_t>(packet.size()))};
  std::memcpy(out, &head, sizeof head);
  std::memcpy(out + sizeof head, packet.data(), packet.size());
}

std::optional<EnetDatagram> inspect_datagram(Bytes datagram) {
  using Kind = EnetDatagram::Kind;
  Bytes rest = datagram;
  const auto first = take_front<std::uint16_t>(rest);
  if (!first || datagram.size() > enet_mtu_bytes) return std::nullopt;
  const std::uint16_t header = ENET_NET_TO_HOST_16(*first);

  if (header == cookie_mark && datagram.size() == CookieDatagram().size()) {
    const auto words = *take_front<std::array<std::uint32_t, 2>>(rest);
    return EnetDatagram{.kind = Kind::cookie, .connect_id = words[0], .cookie = words[1]};
  }
  if (header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) return std::nullopt;
  if (header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME && !take_front<std::uint16_t>(rest)) return std::nullopt;
  if (rest.empty()) return std::nullopt;

  const auto index = static_cast<std::uint16_t>(header & ENET_PROTOCOL_MAXIMUM_PEER_ID);
  const int command = std::to_integer<int>(rest.front());
  if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    const auto connect = lone_handshake<ENetProtocolConnect>(rest);
    if (command != connect_command || !connect) return std::nullopt;
    return EnetDatagram{Kind::connect, index, connect->connectID, connect->data};
  }
  if (command != verify_command) return inspect_traffic(header, rest);
  const auto verify = lone_handshake<ENetProtocolVerifyConnect>(rest);
  if (!verify) return std::nullopt;
  return EnetDatagram{Kind::verify, index, verify->connectID};
}

CookieDatagram cookie_datagram(std::uint32_t connect_id, std::uint32_t cookie) {
  CookieDatagram datagram;
  std::memcpy(&datagram[0], &cookie_mark, sizeof cookie_mark);
  std::memcpy(&datagram[2], &connect_id, sizeof connect_id);
  std::memcpy(&datagram[6], &cookie, sizeof cookie);
  return datagram;
}

}  // namespace fairshot::detail
