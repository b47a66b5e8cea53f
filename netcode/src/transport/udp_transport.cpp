#include <sodium.h>

#include <chrono>

#include "support/errors.hpp"
#include "transport/udp_end.hpp"

namespace fairshot {
namespace {

using detail::SocketAddress;

std::uint32_t steady_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint32_t>(std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
}

Error endpoint_error(const Endpoint& endpoint, const std::string& cause) {
  return detail::error_in("address '" + endpoint_text(endpoint) + "'", {cause});
}

Result<std::vector<SocketAddress>> addresses_of(const Endpoint& endpoint) {
  if (sodium_init() < 0) return Error{"the network's cryptography could not be started"};
  std::vector<SocketAddress> addresses = detail::resolve_endpoint(endpoint);
  if (addresses.empty()) return endpoint_error(endpoint, "no such address or name");
  return addresses;
}

/// The families take turns, so that one which is broken holds up the other only briefly.
std::vector<SocketAddress> in_dialling_order(std::vector<SocketAddress> addresses) {
  constexpr std::size_t most = 8;
  for (auto next = addresses.begin() + 1; next != addresses.end(); ++next) {
    const auto other = std::find_if(next, addresses.end(),
                                    [&](const SocketAddress& each) { return each.is_ipv4() != next[-1].is_ipv4(); });
    if (other != addresses.end()) std::rotate(next, other, other + 1);
  }
  addresses.resize(std::min(addresses.size(), most));
  return addresses;
}

/// The narrowest that reaches them all.
SocketAddress local_address_for(const std::vector<SocketAddress>& addresses) {
  if (addresses.size() == 1 && addresses.front().is_loopback()) return {addresses.front().loopback().ip};
  return std::ranges::all_of(addresses, &SocketAddress::is_ipv4) ? SocketAddress::from_ipv4(0, 0) : SocketAddress{};
}

}  // namespace

Result<std::unique_ptr<UdpTransport>> UdpTransport::listen(const ListenConfig& config) {
  if (auto error = detail::check_listen_config(config)) return *error;
  const auto addresses = addresses_of(config.endpoint);
  if (!addresses) return Error{addresses.error()};
  auto bound = detail::bind_socket((*addresses).front(), true);
  if (!bound) return endpoint_error(config.endpoint, "cannot listen: " + bound.error());
  return detail::make_udp_host(std::move(*bound), steady_ms, config);
}

Result<std::unique_ptr<UdpTransport>> UdpTransport::to_host(const Endpoint& host) {
  if (host.port == 0) return endpoint_error(host, "a host cannot be on port 0");
  auto found = addresses_of(host);
  if (!found) return Error{found.error()};
  std::vector<SocketAddress> addresses = in_dialling_order(std::move(*found));
  // "Every interface" means this machine, which answers from its loopback address.
  for (SocketAddress& address : addresses) address = address.is_wildcard() ? address.loopback() : address;

  auto bound = detail::bind_socket(local_address_for(addresses), false);
  // A system may have no IPv6 at all.
  if (!bound && std::erase_if(addresses, [](const SocketAddress& each) { return !each.is_ipv4(); }) > 0 &&
      !addresses.empty()) {
    bound = detail::bind_socket(local_address_for(addresses), false);
  }
  if (!bound) return endpoint_error(host, "no socket could be opened: " + bound.error());
  return detail::make_udp_client(std::move(*bound), steady_ms, std::move(addresses));
}

}  // namespace fairshot
