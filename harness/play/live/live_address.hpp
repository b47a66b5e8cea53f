// Where `serve` listens and `join` connects: an endpoint, and the transport to use there.
#pragma once

#include "fairshot/transport.hpp"

namespace fairshot::harness {

struct LiveAddress {
  Endpoint endpoint;
  bool is_udp = false;  ///< Otherwise it is ENet.
};

/// "udp://" or "enet://" may come first. Without either, it is UDP only for an IPv6 address. All these functions throw
/// `InputError`.
LiveAddress parse_live_address(std::string_view text);
std::string address_text(const LiveAddress& address);

std::unique_ptr<SocketTransport> transport_to(const LiveAddress& host);
std::unique_ptr<SocketTransport> listen_on(const LiveAddress& address, std::size_t max_connections);

}  // namespace fairshot::harness
