// Real ENet on a virtual clock: virtual_udp.cpp defines ENet's socket and time functions, in place of the library's.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "fairshot/random.hpp"
#include "fairshot/transport.hpp"

namespace fairshot::testing {

struct UdpAddress {
  std::uint32_t host = 0;  ///< As ENet keeps it.
  std::uint16_t port = 0;

  friend auto operator<=>(const UdpAddress&, const UdpAddress&) = default;
};

struct Datagram {
  UdpAddress from, to;
  std::vector<std::byte> bytes;
  bool read_fails = false;  ///< Stands for an error that the socket reports in its turn.
};

/// Each way.
struct UdpConditions {
  double delay_s = 0;
  double jitter_s = 0;  ///< Up to this much more.
  double loss = 0;
};

/// While one exists, ENet opens no real socket.
class VirtualUdp {
 public:
  struct Socket {
    UdpAddress address;
    std::multimap<double, Datagram> arriving;

    bool readable(double at_s) const { return !arriving.empty() && arriving.begin()->first <= at_s; }
  };

  explicit VirtualUdp(std::uint64_t seed = 1);
  VirtualUdp(const VirtualUdp&) = delete;
  VirtualUdp& operator=(const VirtualUdp&) = delete;
  ~VirtualUdp();

  /// Throws if the transport has a real socket, before it can have sent anything.
  UdpAddress address_of(const EnetTransport& transport);
  /// As when a NAT forgets a mapping: what is sent to the old address is lost.
  void move(const EnetTransport& transport, UdpAddress address);
  /// Arrives at once, whatever the conditions.
  void inject(Datagram datagram) { deliver(std::move(datagram), now_s); }

  double now_s = 1;
  UdpConditions conditions;
  /// Sees and may alter everything that is sent. False drops it.
  std::function<bool(Datagram&)> tap;
  std::set<UdpAddress> unroutable;  ///< Sending to these fails.

  // For ENet's functions.
  int open();
  void close(int handle);
  Socket& socket(std::intptr_t handle) { return sockets_.at(handle); }
  bool bind(int handle, UdpAddress address);
  void send(Datagram datagram);

 private:
  void deliver(Datagram datagram, double at_s);

  Random random_;
  std::map<std::intptr_t, Socket> sockets_;
  std::map<UdpAddress, Socket*> by_address_;
  int next_handle_ = 1'000'000;  ///< Above any real one.
  std::uint16_t next_port_ = 40000;
};

}  // namespace fairshot::testing
