// What a host spends on a thousand thin clients, with real sockets on loopback and with none.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <numeric>

#include "bench/table/rows.hpp"
#include "support/sealed_match.hpp"

namespace fairshot {
namespace {

constexpr std::size_t thin_clients = 1000;
/// An input packet at 200 ms, and a full snapshot.
constexpr std::size_t thin_up_bytes = 36, thin_down_bytes = 470;

struct CountingRoom final : Room {
  std::uint64_t game_fingerprint() const override { return 1; }
  ClientId seat(std::uint64_t /*user*/) override { return seats++; }
  void restart(ClientId /*client*/) override {}
  void unseat(ClientId /*client*/, DisconnectReason /*reason*/) override {}
  void receive(ClientId /*client*/, Bytes /*packet*/, double /*now_s*/) override { ++packets; }

  ClientId seats = 0;
  std::size_t packets = 0;
};

/// `connect` makes a client's transport. Clients take their turn on the host's core, which leaves its caches cold.
template <typename Connect>
void serve_thin_clients(benchmark::State& state, Transport& listener, Connect connect) {
  const SecretKey key = random_key();
  CountingRoom room;
  SessionHost host = value_or_throw(SessionHost::create(listener, {.key = key}));
  host.open_room("crowd", room);
  const std::vector<std::byte> up(thin_up_bytes), down(thin_down_bytes);
  std::vector<std::unique_ptr<Transport>> transports;
  std::vector<SessionClient> sessions;
  std::vector<OutgoingPacket> outgoing;
  for (ClientId client = 0; client < thin_clients; ++client) {
    const JoinConfig join{value_or_throw(mint_token(key, {"crowd", 0, 1})), room.game_fingerprint()};
    sessions.push_back(value_or_throw(SessionClient::create(*transports.emplace_back(connect()), join)));
    outgoing.push_back({client, down});
  }

  double now_s = 0;
  std::size_t delivered = 0;
  testing::Costs receiving, sending;
  const auto tick = [&] {
    now_s += 1.0 / 60;
    for (SessionClient& session : sessions) {
      session.send(up);
      session.flush(now_s);
    }
    receiving.measure([&] { host.receive(now_s, 0); });
    sending.measure([&] { host.send(room, outgoing), host.flush(now_s); });
    for (SessionClient& session : sessions) {
      while (session.receive(now_s)) ++delivered;
    }
  };
  const auto is_seated = [](const SessionClient& session) { return session.status() == SessionClient::Status::seated; };
  for (; !std::ranges::all_of(sessions, is_seated); tick()) {
    if (now_s > JoinConfig{}.connect_timeout_s) return state.SkipWithError("not all clients were seated");
  }
  tick();
  receiving.end_warm_up(), sending.end_warm_up();
  delivered = room.packets = 0;
  for ([[maybe_unused]] auto pass : state) tick();

  const auto mean = [](const std::vector<double>& us) { return std::reduce(us.begin(), us.end()) / us.size(); };
  std::vector<double> tick_us(sending.cpu_us.size());
  std::ranges::transform(receiving.cpu_us, sending.cpu_us, tick_us.begin(), std::plus());
  std::ranges::sort(tick_us);
  state.counters["receive_us"] = mean(receiving.cpu_us);
  state.counters["send_us"] = mean(sending.cpu_us);
  state.counters["tick_p99_us"] = tick_us[(tick_us.size() - 1) * 99 / 100];
  state.counters["lost"] = static_cast<double>(2 * thin_clients * tick_us.size() - delivered - room.packets);
}

template <typename Socket>
void serve_on_loopback(benchmark::State& state) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const auto listener = value_or_throw(Socket::listen({.endpoint = {.port = 0}}));
  serve_thin_clients(state, *listener, [&] { return value_or_throw(Socket::to_host({.port = listener->port()})); });
}

void thin_clients_on_loopback(benchmark::State& state) { serve_on_loopback<EnetTransport>(state); }
BENCHMARK(thin_clients_on_loopback)->Iterations(300);

void thin_clients_over_udp(benchmark::State& state) { serve_on_loopback<UdpTransport>(state); }
BENCHMARK(thin_clients_over_udp)->Iterations(300);

void thin_clients_in_memory(benchmark::State& state) {
  testing::MemoryTransport listener;
  serve_thin_clients(state, listener, [&] {
    auto transport = std::make_unique<testing::MemoryTransport>();
    testing::MemoryTransport::join(listener, *transport);
    return transport;
  });
}
BENCHMARK(thin_clients_in_memory)->Iterations(300);

bench::Row socket_cost_row(const std::string& work, const char* counter) {
  return {"1,000 connections on loopback: " + work,
          "ms",
          {"thin_clients_on_loopback", counter, 1e-3},
          {{"without sockets", {"thin_clients_in_memory", counter, 1e-3}}}};
}

bench::Row udp_cost_row(const std::string& work, const char* counter) {
  return {"1,000 connections over the UDP transport: " + work,
          "ms",
          {"thin_clients_over_udp", counter, 1e-3},
          {{"over ENet", {"thin_clients_on_loopback", counter, 1e-3}}}};
}

const bench::Rows session_rows(
    bench::Topic::server,
    {{"1,000 connections on loopback: the host's tick, p99",
      "ms",
      {"thin_clients_on_loopback", "tick_p99_us", 1e-3},
      {{"the tick", 1000.0 / 60}},
      bench::ratio_at_most(1)},
     socket_cost_row("receiving a packet from each", "receive_us"),
     socket_cost_row("sending a snapshot to each", "send_us"),
     udp_cost_row("receiving a packet from each", "receive_us"),
     udp_cost_row("sending a snapshot to each", "send_us"),
     {"1,000 connections on loopback: packets lost", "", {"thin_clients_on_loopback", "lost"}, {}, bench::at_most(0)}});

}  // namespace
}  // namespace fairshot
