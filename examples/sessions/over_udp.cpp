// One host on two transports: a player comes over ENet, and another over UDP, which is the way to IPv6.
#include "match.hpp"

using namespace fairshot;

int main(int count, char** words) {
  const std::string address = count > 1 ? words[1] : "127.0.0.1";  // Try ::1.
  const auto enet = checked(EnetTransport::listen({.endpoint = {"127.0.0.1", /*any free port*/ 0}}));
  const auto udp = checked(UdpTransport::listen({.endpoint = {address, 0}}));
  const auto both = combine_transports(std::array<Transport*, 2>{enet.get(), udp.get()});

  const auto first = checked(EnetTransport::to_host({"127.0.0.1", enet->port()}));
  const auto second = checked(UdpTransport::to_host({address, udp->port()}));
  return play_match(*both, {first.get(), second.get()}, next_real_frame);
}
