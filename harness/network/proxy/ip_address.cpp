#include "network/proxy/ip_address.hpp"

#include <fmt/format.h>
#include <netdb.h>

#include <cstring>

#include "messages/errors.hpp"

namespace fairshot::harness {

IpAddress IpAddress::of(const NativeAddress& native) {
  if (native.any.sa_family == AF_INET6) {
    return {ntohs(native.v6.sin6_port), AF_INET6, std::to_array(native.v6.sin6_addr.s6_addr), native.v6.sin6_scope_id};
  }
  IpAddress address{ntohs(native.v4.sin_port)};
  std::memcpy(address.host.data(), &native.v4.sin_addr, sizeof(in_addr));
  return address;
}

NativeAddress IpAddress::native() const {
  NativeAddress made{};
  if (family == AF_INET6) {
    made.v6 = {.sin6_family = family, .sin6_port = htons(port), .sin6_scope_id = zone};
    std::memcpy(&made.v6.sin6_addr, host.data(), sizeof(in6_addr));
  } else {
    made.v4 = {family, htons(port)};
    std::memcpy(&made.v4.sin_addr, host.data(), sizeof(in_addr));
  }
  return made;
}

bool IpAddress::is_loopback() const {
  return family == AF_INET ? host[0] == 127 : host == std::to_array(in6addr_loopback.s6_addr);
}

IpAddress resolve(const Endpoint& endpoint) {
  addrinfo* found = nullptr;
  int error = 0;
  for (const int family : {AF_INET, AF_INET6}) {
    const addrinfo wanted{.ai_family = family, .ai_socktype = SOCK_DGRAM};
    error = getaddrinfo(endpoint.host.c_str(), nullptr, &wanted, &found);
    if (error == 0) break;
  }
  if (error != 0) throw InputError(fmt::format("address '{}': {}", endpoint.host, gai_strerror(error)));
  NativeAddress native{};
  std::memcpy(&native, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  IpAddress address = IpAddress::of(native);
  address.port = endpoint.port;
  return address;
}

std::string address_text(const IpAddress& address) {
  std::array<char, NI_MAXHOST> text{};
  const NativeAddress native = address.native();
  getnameinfo(&native.any, address.native_bytes(), text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return endpoint_text({text.data(), address.port});
}

}  // namespace fairshot::harness
