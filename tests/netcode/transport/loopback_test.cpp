// The transports on real loopback sockets, where Linux moves its datagrams in batches.
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>

#include "fairshot/transport.hpp"
#include "transport/enet_datagram.hpp"
#include "transport/enet_socket.hpp"

namespace fairshot {
namespace {

/// Loopback usually delivers within the call that sends.
template <typename Step>
bool soon(Step step) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!step()) {
    if (std::chrono::steady_clock::now() > end) return false;
  }
  return true;
}

/// Clients take turns among the hosts, which are served as one.
void expect_echoes(const std::vector<Transport*>& hosts,
                   const std::function<std::unique_ptr<Transport>(std::size_t)>& dialler) {
  constexpr std::size_t client_count = 80;
  const auto host = combine_transports(hosts);
  struct Caller {
    std::unique_ptr<Transport> transport;
    PeerId peer = no_peer;
    std::vector<std::byte> packet;
    int echoes = 0;
  };
  std::vector<Caller> clients;
  ASSERT_TRUE(soon([&] {
    // They join while the earlier ones talk.
    for (int i = 0; i < 8 && clients.size() < client_count; ++i) {
      Caller& added = clients.emplace_back();
      added.transport = dialler(clients.size() % hosts.size());
      added.peer = added.transport->dial();
      added.packet.assign(clients.size() * 3, static_cast<std::byte>(clients.size()));
    }
    for (Caller& client : clients) {
      while (const auto event = client.transport->poll()) {
        EXPECT_NE(event->kind, TransportEvent::Kind::closed);
        if (event->kind != TransportEvent::Kind::packet) continue;
        EXPECT_TRUE(std::ranges::equal(event->bytes, client.packet));
        ++client.echoes;
      }
      client.transport->send(client.peer, client.packet);
      client.transport->flush();
    }
    while (const auto event = host->poll()) host->send(event->peer, event->bytes);
    host->flush();
    return clients.size() == client_count && std::ranges::all_of(clients, [](auto& each) { return each.echoes >= 5; });
  }));
}

TEST(Loopback, AHostEchoesEachOfManyClientsItsOwnPacketsOverEnetAndUdpAtOnce) {
  const ListenConfig config{.endpoint = {.port = 0}, .max_strangers_per_address = 100};
  const auto enet = *EnetTransport::listen(config);
  const auto udp = *UdpTransport::listen(config);
  EXPECT_FALSE(UdpTransport::listen({.endpoint = {.port = udp->port()}})) << "the port is taken";
  expect_echoes({enet.get(), udp.get()}, [&](std::size_t host) -> std::unique_ptr<Transport> {
    if (host == 0) return *EnetTransport::to_host({.port = enet->port()});
    return *UdpTransport::to_host({.port = udp->port()});
  });
}

TEST(Loopback, AHostEchoesOverIpv6) {
  const auto udp = UdpTransport::listen({.endpoint = {"::1", 0}, .max_strangers_per_address = 100});
  if (!udp) GTEST_SKIP() << udp.error();
  expect_echoes({(*udp).get()}, [&](std::size_t /*host*/) { return *UdpTransport::to_host({"::1", (*udp)->port()}); });
}

TEST(Loopback, BatchesKeepTheirOrderAndHoldNoPartOfADatagramThatIsTooLong) {
  const auto own = *EnetTransport::listen({.endpoint = {.port = 0}, .max_connections = 1});
  const auto socket = static_cast<ENetSocket>(own->socket());
  ENetAddress address{};
  ASSERT_EQ(enet_socket_get_address(socket, &address), 0);
  std::vector<std::byte> too_long(detail::enet_mtu_bytes + 1);
  detail::EnetDatagramSocket batcher(socket);
  batcher.send_now(address, too_long);
  std::vector<detail::AddressedDatagram> datagrams(100);
  std::vector<std::size_t> expected, sizes;
  for (std::size_t i = 0; i < datagrams.size(); ++i) {
    datagrams[i] = {detail::from_enet(address), expected.emplace_back(i + 1)};
  }
  batcher.send(datagrams);
  EXPECT_TRUE(soon([&] {
    const auto room = std::span(datagrams).first(detail::DatagramSocket::batch_size);
    for (const detail::AddressedDatagram& each : room.first(batcher.receive(room))) {
      EXPECT_EQ(each.address.port, address.port);
      if (each.size > 0) sizes.push_back(each.size);
    }
    return sizes.size() >= expected.size();
  }));
  EXPECT_EQ(sizes, expected);
}

}  // namespace
}  // namespace fairshot
