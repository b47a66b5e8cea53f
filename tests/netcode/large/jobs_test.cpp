// A server gives the same packets on any job system, and on none.
#include <thread>

#include "netcode/large/estate.hpp"

namespace fairshot::testing {
namespace {

/// Its threads take the indices from the last down.
class Threads final : public JobSystem {
 public:
  explicit Threads(std::size_t count) : count_(count) {}
  virtual ~Threads() = default;

  std::size_t workers() const override { return count_; }
  void run(std::size_t count, const Job& job) override {
    ++loops;
    std::atomic<std::ptrdiff_t> left = static_cast<std::ptrdiff_t>(count);
    std::vector<std::jthread> threads;
    threads.reserve(count_);
    for (std::size_t worker = 0; worker < count_; ++worker) {
      threads.emplace_back([&, worker] {
        for (std::ptrdiff_t index = --left; index >= 0; index = --left) job(static_cast<std::size_t>(index), worker);
      });
    }
  }

  std::size_t loops = 0;

 private:
  std::size_t count_;
};

struct Sent {
  std::vector<std::pair<ClientId, Packet>> packets;
  std::size_t hits = 0;

  void add(const Server& server) {
    for (const OutgoingPacket& each : server.outgoing())
      packets.emplace_back(each.client, Packet(each.bytes.begin(), each.bytes.end()));
    hits += server.hits().size();
  }
};

/// 130 players in pairs shoot each other over lossy links, among gates and sliding crates.
class Crowd {
 public:
  static constexpr int player_count = 130, ticks = 60;

  explicit Crowd(JobSystem* jobs) : server_(*Server::create(game_, {.jobs = jobs})) {
    for (int i = 0; i < player_count; ++i) {
      const int pair = i / 2;
      const Vec3d place{pair * 300.0 + i % 2 * 20, 0, 0};
      const Pawn pawn{.position = place};
      const Crate crate{.position = place + Vec3d{0, 7, 0}, .velocity = {0, 3, 0}};
      server_.world().spawn(pawn_type, &pawn, server_.add_client());
      server_.world().spawn(i % 2 == 0 ? crate_type : gate_type, &crate);
    }
  }

  /// Returns what the server was given at each tick.
  std::vector<std::vector<std::pair<ClientId, Packet>>> play() {
    std::vector<std::vector<std::pair<ClientId, Packet>>> arrivals(1);
    std::vector<Client> clients;
    while (clients.size() < player_count) clients.push_back(*Client::create(game_));
    Random random({1});
    for (int tick = 0; tick < ticks; ++tick) {
      serve(tick, arrivals.back());
      for (const OutgoingPacket& each : server_.outgoing()) clients[each.client].receive(each.bytes, tick / 60.0);
      auto& next = arrivals.emplace_back();
      for (ClientId id = 0; id < player_count; ++id) {
        const PawnInput input{.push = static_cast<float>(random.uniform(-9, 9)),
                              .aim = {id % 2 == 0 ? 1.0F : -1.0F, 0, 0},
                              .fire = static_cast<std::uint8_t>(random.chance(0.2))};
        clients[id].update(tick / 60.0, &input);
        const Bytes packet = clients[id].outgoing();
        if (!packet.empty() && random.chance(0.6)) next.emplace_back(id, Packet(packet.begin(), packet.end()));
      }
    }
    return arrivals;
  }

  void serve(int tick, std::span<const std::pair<ClientId, Packet>> arrived) {
    std::vector<IncomingPacket> packets;
    packets.reserve(arrived.size());
    for (const auto& [client, bytes] : arrived) packets.push_back({client, bytes});
    server_.receive(packets, tick / 60.0);
    server_.update(tick / 60.0);
    sent.add(server_);
  }

  Sent sent;

 private:
  Estate game_;
  Server server_;
};

TEST(Jobs, PacketsDoNotDependOnTheWorkers) {
  Crowd alone(nullptr);
  const auto arrivals = alone.play();
  EXPECT_GT(alone.sent.hits, 500U);
  for (const std::size_t count : {2, 5}) {
    Threads threads(count);
    Crowd shared(&threads);
    for (int tick = 0; tick < Crowd::ticks; ++tick) shared.serve(tick, arrivals[tick]);
    EXPECT_TRUE(shared.sent.packets == alone.sent.packets) << count;
    EXPECT_GT(threads.loops, 2U * Crowd::ticks);
  }
}

TEST(Jobs, AJobSystemWithNoWorkersIsRefused) {
  Estate game;
  Threads none(0);
  EXPECT_EQ(Server::create(game, {.jobs = &none}).error(), "a job system must have from 1 to 256 workers");
}

}  // namespace
}  // namespace fairshot::testing
