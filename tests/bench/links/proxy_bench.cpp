// `fairshot proxy` between 64 clients and an echoing server, all on loopback, beside the same traffic without it.
#include <arpa/inet.h>
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "bench/program.hpp"
#include "bench/table/rows.hpp"
#include "common/descriptor.hpp"
#include "common/wall_clock.hpp"

namespace fairshot::bench {
namespace {

constexpr std::size_t proxied_clients = 64;
constexpr double proxied_delay_ms = 50;

sockaddr_in loopback_port(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

/// Datagrams carry the time that they were sent, and the system stamps their arrival, so reading late adds nothing.
class StampingSocket {
 public:
  StampingSocket() {
    const int on = 1, buffer_bytes = 4 << 20;
    setsockopt(socket_.get(), SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof buffer_bytes);
    socklen_t size = sizeof address;
    if (bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size) != 0) throw std::runtime_error("no free port");
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  }

  void send_to(const sockaddr_in& to) const {
    Datagram datagram{};
    clock_gettime(CLOCK_REALTIME, &datagram.sent);
    sendto(socket_.get(), &datagram, sizeof datagram, 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
  }

  /// Adds the delay of each datagram that has come, and answers it if `echo` is set.
  void read(std::vector<double>& delays_ms, bool echo) const {
    for (;;) {
      Datagram datagram{};
      sockaddr_in from{};
      iovec buffer{&datagram, sizeof datagram};
      alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
      msghdr message{&from, sizeof from, &buffer, 1, control.data(), control.size()};
      if (recvmsg(socket_.get(), &message, 0) != sizeof datagram) return;
      timespec came{};
      std::memcpy(&came, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof came);
      delays_ms.push_back(static_cast<double>(came.tv_sec - datagram.sent.tv_sec) * 1e3 +
                          static_cast<double>(came.tv_nsec - datagram.sent.tv_nsec) / 1e6);
      if (echo) send_to(from);
    }
  }

  sockaddr_in address = loopback_port(0);

 private:
  struct Datagram {
    timespec sent;
    std::array<char, 200 - sizeof(timespec)> filling;
  };
  harness::Descriptor socket_{socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "a socket"};
};

struct EchoTraffic {
  /// Clients send in turn at even intervals. The answers make up the other half of the rate.
  void run(const sockaddr_in& to, double packets_per_s, double duration_s) {
    const auto requests = static_cast<std::size_t>(packets_per_s * duration_s / 2);
    delays_ms.reserve(expected += 2 * requests);
    const harness::WallClock clock;
    for (std::size_t i = 0; i < requests; ++i) {
      clock.sleep_until(2 * static_cast<double>(i) / packets_per_s);
      clients[i % proxied_clients].send_to(to);
      clients[i % proxied_clients].read(delays_ms, false);
      server.read(delays_ms, true);
    }
  }

  void await_the_rest() {
    for (const harness::WallClock clock; delays_ms.size() < expected && clock.now_s() < 1;) {
      clock.sleep_until(clock.now_s() + 1e-4);
      server.read(delays_ms, true);
      for (const StampingSocket& client : clients) client.read(delays_ms, false);
    }
  }

  StampingSocket server;
  std::array<StampingSocket, proxied_clients> clients;
  std::vector<double> delays_ms;
  std::size_t expected = 0;
};

double delay_percentile_ms(std::span<const double> delays_ms, double share) {
  if (delays_ms.empty()) throw std::runtime_error("nothing came through the proxy");
  std::vector<double> sorted(delays_ms.begin(), delays_ms.end());
  std::ranges::sort(sorted);
  return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

void measure_direct(benchmark::UserCounters& counters, double packets_per_s) {
  EchoTraffic traffic;
  traffic.run(traffic.server.address, packets_per_s, 2);
  counters["direct_p50_ms"] = delay_percentile_ms(traffic.delays_ms, 0.5);
  counters["direct_p99_ms"] = delay_percentile_ms(traffic.delays_ms, 0.99);
}

void measure_proxied(benchmark::State& state, double packets_per_s) {
  constexpr double duration_s = 10;
  benchmark::UserCounters& counters = state.counters;
  EchoTraffic traffic;
  Program proxy({"bin/fairshot", "proxy", "--listen", "127.0.0.1:0", "--to",
                 fmt::format("127.0.0.1:{}", ntohs(traffic.server.address.sin_port)), "--set",
                 fmt::format("link.rtt_ms={}", 2 * proxied_delay_ms), "--duration", "60"});
  const std::string greeting = proxy.read_line();
  if (!greeting.starts_with("listening on ")) throw std::runtime_error("the proxy did not start");
  const sockaddr_in entrance = loopback_port(std::stoi(greeting.substr(greeting.find(':') + 1)));

  traffic.run(entrance, packets_per_s, duration_s / 5);
  counters["early_mb"] = proxy.peak_mb().value();
  traffic.run(entrance, packets_per_s, duration_s * 4 / 5);
  traffic.await_the_rest();
  counters["late_mb"] = proxy.peak_mb().value();
  proxy.interrupt();

  const std::span<const double> delays_ms = traffic.delays_ms;
  const auto added_ms = [](auto some, double share) { return delay_percentile_ms(some, share) - proxied_delay_ms; };
  counters["p50_ms"] = added_ms(delays_ms, 0.5);
  counters["p99_ms"] = added_ms(delays_ms, 0.99);
  counters["early_ms"] = added_ms(delays_ms.first(delays_ms.size() / 5), 0.5);
  counters["late_ms"] = added_ms(delays_ms.last(delays_ms.size() / 5), 0.5);
  counters["lost"] = static_cast<double>(traffic.expected) - static_cast<double>(delays_ms.size());
  counters["cpu_us_a_packet"] = proxy.finish().cpu_s * 1e6 / static_cast<double>(delays_ms.size());
  if (added_ms(delays_ms, 0) < -0.05) state.SkipWithError("a packet came before its time");
}

void proxy_delay(benchmark::State& state) {
  prctl(PR_SET_TIMERSLACK, 1000);
  for ([[maybe_unused]] auto _ : state) {
    measure_direct(state.counters, static_cast<double>(state.range(0)));
    measure_proxied(state, static_cast<double>(state.range(0)));
  }
}
BENCHMARK(proxy_delay)->Arg(1000)->Arg(50'000)->Iterations(1)->Unit(benchmark::kSecond);

constexpr const char *slow_proxy = "proxy_delay/1000", *fast_proxy = "proxy_delay/50000";

Row added_delay_row(const char* rate, const char* name, const std::string& percentile, double most_ms) {
  return {fmt::format("Proxy at {} packets/s: added delay, {}", rate, percentile),
          "ms",
          {name, percentile + "_ms"},
          {{"no proxy", {name, "direct_" + percentile + "_ms"}}},
          at_most(most_ms)};
}

const Rows proxy_rows(Topic::proxy,
                      {added_delay_row("1,000", slow_proxy, "p50", 0.2),
                       added_delay_row("1,000", slow_proxy, "p99", 1),
                       added_delay_row("50,000", fast_proxy, "p50", 0.2),
                       added_delay_row("50,000", fast_proxy, "p99", 1),
                       {"Proxy at 50,000 packets/s: p50 in the last 2 s",
                        "ms",
                        {fast_proxy, "late_ms"},
                        {{"the first 2 s", {fast_proxy, "early_ms"}}},
                        at_most(0.2)},
                       {"Proxy at 50,000 packets/s: packets lost", "", {fast_proxy, "lost"}, {}, at_most(0)},
                       {"Proxy at 50,000 packets/s: peak memory after 10 s",
                        "MB",
                        {fast_proxy, "late_mb"},
                        {{"after 2 s", {fast_proxy, "early_mb"}}},
                        ratio_at_most(1.1)},
                       {"Proxy at 50,000 packets/s: CPU time a packet", "µs", {fast_proxy, "cpu_us_a_packet"}}});

}  // namespace
}  // namespace fairshot::bench
