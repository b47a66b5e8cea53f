#include "transport/system_socket.hpp"

#include <cerrno>
#include <system_error>

#include "transport/system_address.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace fairshot::detail {
namespace {

#ifdef _WIN32
using NativeSocket = SOCKET;
constexpr NativeSocket no_socket = INVALID_SOCKET;
int last_socket_error() { return WSAGetLastError(); }
/// Windows reports a long datagram, and what became of an earlier one, as errors of a read.
bool is_about_one_datagram(int error) {
  return error == WSAEMSGSIZE || error == WSAECONNRESET || error == WSAENETRESET;
}
void close_socket(NativeSocket socket) { closesocket(socket); }

/// Winsock counts its users.
struct SocketLibrary {
  SocketLibrary() {
    WSADATA ignored;
    is_started = WSAStartup(MAKEWORD(2, 2), &ignored) == 0;
  }
  SocketLibrary(const SocketLibrary&) = delete;
  SocketLibrary& operator=(const SocketLibrary&) = delete;
  ~SocketLibrary() {
    if (is_started) WSACleanup();
  }

  bool is_started = false;
};

bool make_private_and_unblocking(NativeSocket socket) {
  SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
  const int exclusive = 1;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&exclusive), sizeof exclusive);
  u_long on = 1;
  return ioctlsocket(socket, FIONBIO, &on) == 0;
}
#else
using NativeSocket = int;
constexpr NativeSocket no_socket = -1;
int last_socket_error() { return errno; }
bool is_about_one_datagram(int /*error*/) { return false; }
void close_socket(NativeSocket socket) { close(socket); }
struct SocketLibrary {};

bool make_private_and_unblocking(NativeSocket socket) {
  return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 && fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}
#endif

bool set_socket_option(NativeSocket socket, int level, int option, int value) {
  return setsockopt(socket, level, option, reinterpret_cast<const char*>(&value), sizeof value) == 0;
}

class SystemSocket final : public DatagramSocket {
 public:
  SystemSocket(NativeSocket socket, bool ipv6)
      : DatagramSocket(static_cast<std::intptr_t>(socket), ipv6), socket_(socket) {}
  ~SystemSocket() override { close_socket(socket_); }

 private:
  bool receive_one(AddressedDatagram& datagram) override {
    SystemAddress from{};
    socklen_t from_bytes = sizeof from;
    const auto size = recvfrom(socket_, reinterpret_cast<char*>(datagram.storage.data()),
                               static_cast<int>(max_received_datagram_bytes), 0, &from.any, &from_bytes);
    if (size < 0 && !is_about_one_datagram(last_socket_error())) return false;
    // One that fills the buffer may have been cut short, and no peer sends one.
    const bool is_whole = size >= 0 && static_cast<std::size_t>(size) < max_received_datagram_bytes;
    datagram.size = is_whole ? static_cast<std::size_t>(size) : 0;
    datagram.address = from_system(from);
    return true;
  }

  void send_one(AddressedDatagram& datagram) override {
    const SystemAddress to = to_system(datagram.address, is_ipv6());
    sendto(socket_, reinterpret_cast<const char*>(datagram.storage.data()), static_cast<int>(datagram.size), 0, &to.any,
           system_address_bytes(is_ipv6()));
  }

  [[maybe_unused]] SocketLibrary library_;
  NativeSocket socket_;
};

}  // namespace

bool is_ipv6_literal(std::string_view text) {
  [[maybe_unused]] const SocketLibrary library{};
  in6_addr ignored;
  return !text.ends_with('%') && text.find('\0') == std::string_view::npos &&
         inet_pton(AF_INET6, std::string(text.substr(0, text.find('%'))).c_str(), &ignored) == 1;
}

std::string address_text(const SocketAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  IpBytes ip = address.ip;
  inet_ntop(address.is_ipv4() ? AF_INET : AF_INET6, &ip[address.is_ipv4() ? 12 : 0], text.data(), text.size());
  return endpoint_text({text.data() + (address.zone != 0 ? "%" + std::to_string(address.zone) : ""), address.port});
}

std::vector<SocketAddress> resolve_endpoint(const Endpoint& endpoint) {
  [[maybe_unused]] const SocketLibrary library{};
  // Literals go through the resolver too. Behind NAT64, Apple's makes an IPv6 address of an IPv4 one.
  addrinfo wanted{};
  wanted.ai_family = AF_UNSPEC;
  wanted.ai_socktype = SOCK_DGRAM;
#ifdef __APPLE__
  wanted.ai_flags = AI_DEFAULT;
#endif
  addrinfo* found = nullptr;
  if (getaddrinfo(endpoint.host.c_str(), nullptr, &wanted, &found) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, &freeaddrinfo);

  std::vector<SocketAddress> addresses;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    if (each->ai_family != AF_INET && each->ai_family != AF_INET6) continue;
    SystemAddress native{};
    std::memcpy(&native, each->ai_addr, std::min<std::size_t>(each->ai_addrlen, sizeof native));
    SocketAddress address = from_system(native);
    address.port = endpoint.port;
    if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
  }
  return addresses;
}

Result<BoundSocket> bind_socket(const SocketAddress& local, bool is_host) {
  [[maybe_unused]] const SocketLibrary library{};
  const auto failure = [] { return Error{std::system_category().message(last_socket_error())}; };
  const bool ipv6 = !local.is_ipv4();
  const NativeSocket handle = socket(ipv6 ? AF_INET6 : AF_INET, SOCK_DGRAM, 0);
  if (handle == no_socket) return failure();
  auto owned = std::make_unique<SystemSocket>(handle, ipv6);
  if (!make_private_and_unblocking(handle)) return failure();
  if (ipv6 && !set_socket_option(handle, IPPROTO_IPV6, IPV6_V6ONLY, 0)) return failure();
  // A client's is ENet's, because Windows' own holds little.
  const int buffer_bytes = is_host ? host_socket_buffer_bytes : 256 << 10;
  for (const int option : {SO_RCVBUF, SO_SNDBUF}) set_socket_option(handle, SOL_SOCKET, option, buffer_bytes);
#ifdef __linux__
  // A machine often has several IPv6 addresses, and a client's firewall takes an answer only from the one that it used.
  if (ipv6 && is_host && local.is_wildcard()) set_socket_option(handle, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
#endif

  SystemAddress bound = to_system(local, ipv6);
  socklen_t size = system_address_bytes(ipv6);
  if (::bind(handle, &bound.any, size) != 0 || getsockname(handle, &bound.any, &size) != 0) return failure();
  return BoundSocket{std::move(owned), from_system(bound).port};
}

}  // namespace fairshot::detail
