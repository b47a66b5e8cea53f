#include "play/live/live_address.hpp"

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {
namespace {

bool needs_udp(const Endpoint& endpoint) { return endpoint.host.find(':') != std::string::npos; }

}  // namespace

LiveAddress parse_live_address(std::string_view text) {
  constexpr std::string_view separator = "://";
  const std::size_t end = text.find(separator);
  if (end == std::string_view::npos) {
    const Endpoint endpoint = value_or_throw<InputError>(parse_endpoint(text));
    return {endpoint, needs_udp(endpoint)};
  }
  const bool is_udp = same_name(text.substr(0, end), "udp");
  if (!is_udp && !same_name(text.substr(0, end), "enet")) {
    throw InputError("address '" + std::string(text) + "': the transport must be udp:// or enet://");
  }
  return {value_or_throw<InputError>(parse_endpoint(text.substr(end + separator.size()))), is_udp};
}

std::string address_text(const LiveAddress& address) {
  return (address.is_udp && !needs_udp(address.endpoint) ? "udp://" : "") + endpoint_text(address.endpoint);
}

std::unique_ptr<SocketTransport> transport_to(const LiveAddress& host) {
  if (host.is_udp) return value_or_throw<InputError>(UdpTransport::to_host(host.endpoint));
  return value_or_throw<InputError>(EnetTransport::to_host(host.endpoint));
}

std::unique_ptr<SocketTransport> listen_on(const LiveAddress& address, std::size_t max_connections) {
  const ListenConfig config{address.endpoint, max_connections};
  if (address.is_udp) return value_or_throw<InputError>(UdpTransport::listen(config));
  return value_or_throw<InputError>(EnetTransport::listen(config));
}

}  // namespace fairshot::harness
