#include <arpa/inet.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cstring>

#include "messages/errors.hpp"
#include "network/proxy/relay.hpp"
#include "play/live/briefing.hpp"
#include "play/live/key_file.hpp"
#include "support/files.hpp"

namespace fairshot::harness {
namespace {

/// A socket on a free port of loopback, whose datagrams are one number each.
class NumberSocket {
 public:
  NumberSocket() {
    sockaddr_in own = loopback(0);
    socklen_t size = sizeof own;
    EXPECT_EQ(bind(socket_.get(), reinterpret_cast<sockaddr*>(&own), size), 0);
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&own), &size);
    address.port = ntohs(own.sin_port);
  }
  void send_to(std::uint16_t port, int number, std::size_t bytes = sizeof(int)) const {
    const sockaddr_in to = loopback(port);
    sendto(socket_.get(), &number, bytes, 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
  }
  /// To all other senders, its port is then a closed one.
  void hear_only(std::uint16_t port) const {
    const sockaddr_in peer = loopback(port);
    EXPECT_EQ(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer), 0);
  }
  /// The sender's port, and the number.
  std::optional<std::pair<std::uint16_t, int>> receive() const {
    sockaddr_in from{};
    socklen_t size = sizeof from;
    int number = 0;
    if (recvfrom(socket_.get(), &number, sizeof number, 0, reinterpret_cast<sockaddr*>(&from), &size) < 0) return {};
    return std::pair(ntohs(from.sin_port), number);
  }

  IpAddress address;

 private:
  static sockaddr_in loopback(std::uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

  Descriptor socket_{socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0), "socket"};
};

TEST(Relay, GivesEachClientItsOwnLinkAndItsOwnAnswers) {
  const NumberSocket server, near, far, unwelcome;
  const WallClock clock;
  Relay relay({}, server.address, clock, [&](const IpAddress& client) -> std::optional<Link> {
    if (client == unwelcome.address) return std::nullopt;
    return Link(client == far.address ? LinkSpec{{.delay_ms = 30}, {.delay_ms = 90, .duplicate = 1}} : LinkSpec{}, 1,
                0);
  });
  constexpr int count = 40;
  for (int number = 0; number < count; ++number) {
    unwelcome.send_to(relay.address().port, -1);
    near.send_to(relay.address().port, number);
    far.send_to(relay.address().port, 1000 + number);
  }

  int near_answers = 0, far_answers = 0;
  while ((near_answers < count || far_answers < 2 * count) && clock.now_s() < 30) {
    relay.wait(clock.now_s() + 0.002);
    relay.pump();
    while (const auto request = server.receive()) {
      EXPECT_GE(request->second, 0);
      EXPECT_GE(clock.now_s(), request->second >= 1000 ? 0.030 : 0);
      server.send_to(request->first, request->second);
    }
    while (const auto answer = near.receive()) EXPECT_EQ(answer->second, near_answers++);
    while (const auto answer = far.receive()) {
      EXPECT_EQ(answer->second, 1000 + far_answers++ / 2);
      EXPECT_GE(clock.now_s(), 0.120);
    }
  }
  EXPECT_EQ(near_answers, count);
  EXPECT_EQ(far_answers, 2 * count);

  relay.forget_idle(0);
  EXPECT_EQ(relay.clients(), 2U);
  relay.forget_idle(clock.now_s());
  EXPECT_EQ(relay.clients(), 0U);
  EXPECT_EQ(relay.counts().up.sent_bytes, 2 * count * (28 + sizeof(int)));
  EXPECT_THROW(Relay(server.address, near.address, clock), InputError) << "the port is taken";
}

/// Pumps until `socket` has had `count` datagrams. An empty one reads as 0.
std::vector<int> relayed_to(const NumberSocket& socket, std::size_t count, Relay& relay, const WallClock& clock) {
  std::vector<int> numbers;
  for (const double end_s = clock.now_s() + 10; numbers.size() < count && clock.now_s() < end_s;) {
    relay.wait(clock.now_s() + 0.002);
    relay.pump();
    while (const auto datagram = socket.receive()) numbers.push_back(datagram->second);
  }
  return numbers;
}

TEST(Relay, CarriesEmptyDatagramsAndThoseBehindThem) {
  const NumberSocket server, client;
  const WallClock clock;
  Relay relay({}, server.address, clock);
  relay.add_client(client.address, Link({}, 1, 0));
  for (int copy = 0; copy < 99; ++copy) client.send_to(relay.address().port, 0, 0);
  client.send_to(relay.address().port, 7);
  std::vector<int> expected(100);
  expected.back() = 7;
  EXPECT_EQ(relayed_to(server, 100, relay, clock), expected);
}

TEST(Relay, LosesNoDatagramToTheReportOfAnEarlierOnesClosedPort) {
  const NumberSocket server, client;
  const WallClock clock;
  Relay relay({}, server.address, clock);
  relay.add_client(client.address, Link({}, 1, 0));
  server.hear_only(client.address.port);
  for (int number = 1; number <= 4; ++number) client.send_to(relay.address().port, number);
  while (relay.lateness().packets < 4 && clock.now_s() < 10) relay.pump();
  EXPECT_EQ(relay.lateness().packets, 4U);
  EXPECT_EQ(relay.failures().packets, 0U);
}

TEST(Relay, GoesOnForItsClientsWhileThereIsNoSocketForANewOne) {
  const NumberSocket server, early, late;
  const WallClock clock;
  Relay relay({}, server.address, clock, [](const IpAddress& /*client*/) { return Link({}, 1, 0); });
  early.send_to(relay.address().port, 1);
  EXPECT_EQ(relayed_to(server, 1, relay, clock), std::vector{1});
  // UBSan needs descriptors when it first meets a class, so it meets these before there are none.
  EXPECT_EQ(std::system_error(EMFILE, std::generic_category()).code(), std::errc::too_many_files_open);

  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{0, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  late.send_to(relay.address().port, 2);
  early.send_to(relay.address().port, 3);
  const std::vector<int> numbers = relayed_to(server, 1, relay, clock);
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(numbers, std::vector{3});
  EXPECT_EQ(relay.failures().packets, 1U);
  EXPECT_EQ(relay.failures().last, std::errc::too_many_files_open);

  late.send_to(relay.address().port, 4);
  EXPECT_EQ(relayed_to(server, 1, relay, clock), std::vector{4});
}

TEST(KeyFile, IsMadeOnceAndPrivateAndRefusedWhenEveryoneCanReadIt) {
  using std::filesystem::perms;
  const testing::ScratchFolder folder;
  const auto path = folder.path() / "new/key";
  EXPECT_THROW(read_key_file(path), InputError);
  ASSERT_TRUE(ensure_key_file(path));
  EXPECT_EQ(status(path).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
  const SecretKey key = read_key_file(path);
  EXPECT_FALSE(ensure_key_file(path));
  EXPECT_EQ(read_key_file(path).bytes, key.bytes);
  permissions(path, perms::others_read, std::filesystem::perm_options::add);
  EXPECT_THROW(read_key_file(path), InputError);
}

TEST(Briefing, KeepsEveryKindOfOptionAndRefusesWhatIsNotOne) {
  const OptionTable world{
      parse_toml("a = true\nb = -3\n'c.d' = 0.30000000000000004\ne = 'hills'\nf = [1.0, 2.5]", "w")};
  const RoomBriefing read = read_briefing(write_briefing({"tanks", {~std::uint64_t{0}, false}, world, 7}));
  EXPECT_EQ(read.game, "tanks");
  EXPECT_EQ(read.setup.seed, ~std::uint64_t{0});
  EXPECT_FALSE(read.setup.lethal);
  EXPECT_EQ(read.playing, 7);
  EXPECT_EQ(read.world.values.json(), R"({"a":true,"b":-3,"c.d":0.30000000000000004,"e":"hills","f":[1.0,2.5]})");
  for (const char* bad : {"", "[]", R"({"format":2})", R"({"format":1,"seed":1e300,"playing":0})"}) {
    EXPECT_THROW(read_briefing(bad), std::runtime_error) << bad;
  }
}

}  // namespace
}  // namespace fairshot::harness
