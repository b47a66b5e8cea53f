// The UDP transport on a network in memory, where a test can give a datagram any source and any time.
#include <gtest/gtest.h>
#include <sodium.h>

#include <deque>
#include <map>

#include "fairshot/random.hpp"
#include "transport/udp_end.hpp"

namespace fairshot::detail {
namespace {

using Event = TransportEvent::Kind;
using Payload = std::vector<std::byte>;

SocketAddress at(const std::string& literal, std::uint16_t port = 1) { return resolve_endpoint({literal, port}).at(0); }

Payload payload(std::initializer_list<int> bytes) {
  Payload made;
  for (const int byte : bytes) made.push_back(static_cast<std::byte>(byte));
  return made;
}

class UdpNetwork : public ::testing::Test {
 protected:
  class Socket final : public DatagramSocket {
   public:
    Socket(UdpNetwork& network, SocketAddress own) : DatagramSocket(-1, true), network_(network), own_(own) {}

   private:
    bool receive_one(AddressedDatagram& datagram) override {
      auto& queue = network_.queues[own_];
      if (queue.empty()) return false;
      datagram = queue.front();
      queue.pop_front();
      return true;
    }
    void send_one(AddressedDatagram& datagram) override {
      EXPECT_LE(datagram.size + 48, 1280U);
      if (!network_.random.chance(network_.loss)) network_.inject(own_, datagram.address, datagram.bytes());
    }

    UdpNetwork& network_;
    SocketAddress own_;
  };

  UdpNetwork() {
    EXPECT_GE(sodium_init(), 0);
    listen({});
  }

  void listen(const ListenConfig& config) {
    host = make_udp_host(
        {std::make_unique<Socket>(*this, home)}, [this] { return now_ms; }, config);
  }
  std::unique_ptr<UdpTransport> client(const SocketAddress& own, std::vector<SocketAddress> addresses) {
    return make_udp_client(
        {std::make_unique<Socket>(*this, own)}, [this] { return now_ms; }, std::move(addresses));
  }
  void inject(const SocketAddress& from, const SocketAddress& to, Bytes bytes) {
    AddressedDatagram& datagram = queues[to].emplace_back(AddressedDatagram{from, bytes.size()});
    std::ranges::copy(bytes, datagram.storage.begin());
  }

  /// Returns the host's answer, if it gives one.
  Payload ask(const SocketAddress& from, const Payload& request) {
    inject(from, home, request);
    poll_host();
    const auto answers = std::exchange(queues[from], {});
    EXPECT_LE(answers.size(), 1U);
    return answers.empty() ? Payload() : Payload(answers[0].bytes().begin(), answers[0].bytes().end());
  }
  /// A `connect` with id 7 and the cookie for that address.
  Payload proven_connect(const SocketAddress& from) {
    Payload answer = ask(from, payload({0xf0, 7, 0, 0, 0, 0, 0, 0, 0}));
    answer.at(0) = std::byte{0xf0};
    return answer;
  }
  bool admits(const SocketAddress& from) { return !ask(from, proven_connect(from)).empty(); }
  void poll_host() {
    while (const auto event = host->poll()) {
      seen[event->kind].push_back(event->peer);
      if (event->kind == Event::packet) host->send(event->peer, event->bytes);
    }
    host->flush();
  }
  /// Runs both ends until the client has an event.
  std::optional<TransportEvent> next_event(Transport& end) {
    for (int step = 0; step < 1000; ++step, now_ms += 10) {
      end.flush();
      poll_host();
      if (const auto event = end.poll()) return event;
    }
    return std::nullopt;
  }

  const SocketAddress home = at("2001:db8::1"), guest = at("2001:db8:1::1");
  std::map<SocketAddress, std::deque<AddressedDatagram>> queues;
  std::map<Event, std::vector<PeerId>> seen;
  std::uint32_t now_ms = UINT32_MAX - 100;
  Random random = Random({1, 2});
  double loss = 0;
  std::unique_ptr<UdpTransport> host;
};

TEST_F(UdpNetwork, ConnectsThroughHeavyLossAndCarriesPacketsOfEverySize) {
  const auto end = client(guest, {home});
  const PeerId peer = end->dial();
  loss = 0.6;
  ASSERT_EQ(next_event(*end).value().kind, Event::opened);
  ASSERT_EQ(seen[Event::opened].size(), 1U);
  EXPECT_EQ(host->peer_address(seen[Event::opened][0]), "[2001:db8:1::1]:1");
  loss = 0;
  for (std::size_t size = 1; size <= max_transport_bytes; ++size) {
    const Payload packet(size, static_cast<std::byte>(size));
    for (int copy = 0; copy < 3; ++copy) end->send(peer, packet);
    for (int copy = 0; copy < 3; ++copy) ASSERT_TRUE(std::ranges::equal(next_event(*end).value().bytes, packet));
  }
}

TEST_F(UdpNetwork, AClientMovesOnFromASilentAddressAndGivesUpAfterFiveSeconds) {
  const auto end = client(guest, {at("192.0.2.1"), home});
  const std::uint32_t start_ms = now_ms;
  const PeerId peer = end->dial();
  ASSERT_EQ(next_event(*end).value().kind, Event::opened);
  EXPECT_NEAR(now_ms - start_ms, 260, 20);
  EXPECT_EQ(end->peer_address(peer), "[2001:db8::1]:1");

  loss = 1;
  const PeerId second = end->dial();
  EXPECT_EQ(end->dial(), no_peer);
  const TransportEvent event = next_event(*end).value();
  EXPECT_TRUE(event.kind == Event::closed && event.peer == second);
  EXPECT_NEAR(now_ms - start_ms, 5260, 30);
}

TEST_F(UdpNetwork, ACookieIsGoodOnlyForItsAddressAndForHalfAMinute) {
  const Payload connect = proven_connect(guest);
  for (const SocketAddress& other : {at("2001:db8:1::2"), at("2001:db8:1::1", 2)})
    EXPECT_EQ(ask(other, connect).at(0), std::byte{0xf1});
  EXPECT_TRUE(seen.empty());
  now_ms += 16'000;
  for (int repeat = 0; repeat < 2; ++repeat) EXPECT_EQ(ask(guest, connect), payload({0xf2, 7, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(seen[Event::opened].size(), 1U);
  now_ms += 17'000;
  EXPECT_EQ(ask(guest, connect).at(0), std::byte{0xf1});
}

TEST_F(UdpNetwork, NoiseOpensNothingAndGetsNoLongerAnswer) {
  int answers = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Payload noise(1 + random.below(14));
    for (std::byte& byte : noise) byte = static_cast<std::byte>(random.below(3));
    noise[0] = static_cast<std::byte>(0xef + random.below(6));
    const Payload answer = ask(guest, noise);
    ASSERT_LE(answer.size(), noise.size());
    answers += !answer.empty();
  }
  EXPECT_GT(answers, 0);
  EXPECT_TRUE(seen.empty());
}

TEST_F(UdpNetwork, TrafficNeedsThePeersAddressAndItsConnectionsId) {
  ASSERT_TRUE(admits(guest));
  const Payload traffic = payload({0xf3, 7, 0, 0, 0, 0, 0, 1, 0, 42});
  EXPECT_EQ(ask(guest, traffic), traffic);
  ask(at("2001:db8:1::2"), traffic);
  ask(guest, payload({0xf3, 8, 0, 0, 0, 0, 0, 1, 0, 42}));
  ask(guest, payload({0xf3, 7, 0, 0, 0, 0xff, 0xff, 1, 0, 42}));
  ask(guest, payload({0xf3, 7, 0, 0, 0, 0, 0, 1, 0, 42, 2, 0, 42}));
  host->close(seen[Event::opened].at(0));
  ask(guest, traffic);
  EXPECT_EQ(seen[Event::packet].size(), 1U);
}

TEST_F(UdpNetwork, StrangersAreCountedByIpv4AddressAndByIpv6Prefix) {
  listen({.max_strangers_per_address = 1});
  for (const char* each : {"2001:db8:1::1", "2001:db8:1:1::1", "192.0.2.1", "192.0.2.2", "64:ff9b::1", "64:ff9b::2"}) {
    EXPECT_TRUE(admits(at(each))) << each;
    EXPECT_FALSE(admits(at(each, 2))) << each;
  }
  EXPECT_FALSE(admits(at("2001:db8:1:0:ffff::9")));
  host->trust(seen[Event::opened].at(0));
  EXPECT_TRUE(admits(at("2001:db8:1:0:ffff::9")));
  host->close(seen[Event::opened].at(0));
  EXPECT_FALSE(admits(at("2001:db8:1::3")));
  host->close(seen[Event::opened].back());
  EXPECT_TRUE(admits(at("2001:db8:1::3")));
}

TEST_F(UdpNetwork, TheOldestStrangerGivesWayInAFullTableAndAPlayerNeverDoes) {
  listen({.max_connections = 3});
  const std::vector<PeerId>& opened = seen[Event::opened];
  for (std::uint16_t port = 1; port <= 5; ++port) {
    EXPECT_TRUE(admits(at("192.0.2.1", port)));
    host->trust(opened.at(0));
  }
  EXPECT_EQ(seen[Event::closed], (std::vector{opened.at(1), opened.at(2)}));
  for (const PeerId peer : opened) host->trust(peer);
  EXPECT_FALSE(admits(guest));
}

TEST_F(UdpNetwork, AFloodLeavesTimeForTheTickAndForAnotherTransport) {
  const SocketAddress second_home = at("192.0.2.9");
  const auto second = make_udp_host({std::make_unique<Socket>(*this, second_home)}, [] { return 0U; }, {});
  const auto both = combine_transports(std::array<Transport*, 2>{host.get(), second.get()});
  for (int copy = 0; copy < 5000; ++copy) inject(guest, home, {});
  inject(guest, second_home, payload({0xf0, 7, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_FALSE(both->poll());
  EXPECT_EQ(queues[home].size(), 5000U - 4096);
  EXPECT_EQ(queues[guest].size(), 1U);
}

}  // namespace
}  // namespace fairshot::detail
