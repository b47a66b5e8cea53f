#include "play/live/serve.hpp"

#include <fmt/format.h>

#include <list>
#include <ostream>

#include "common/thread_pool.hpp"
#include "common/wall_clock.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::harness {

void serve(const ServeSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log) {
  constexpr double longest_wait_s = 0.02;
  constexpr std::size_t spare_connections = 256, most_connections = 4095;

  ThreadPool threads(spec.threads);
  std::list<HostedRoom> rooms;
  std::size_t connections = spare_connections;
  for (const RoomSpec& room : spec.rooms) {
    rooms.emplace_back(room, out, threads.if_parallel());
    connections += room.seats;
  }
  if (connections > most_connections) {
    throw InputError(fmt::format("a host has at most {} seats over all rooms", most_connections - spare_connections));
  }
  const auto transport = value_or_throw<InputError>(EnetTransport::listen({spec.listen, connections}));
  const Hooks hooks{.log = [&log](std::string_view line) { log << line << '\n'; }};
  SessionHost host =
      value_or_throw(SessionHost::create(*transport, {.key = spec.key, .hooks = hooks, .jobs = threads.if_parallel()}));

  std::string names;
  for (HostedRoom& room : rooms) {
    throw_if_error<InputError>(host.open_room(room.name(), room), fmt::format("room '{}'", room.name()));
    names += (names.empty() ? "" : ", ") + room.name();
  }
  out << printable(fmt::format("listening on {}:{} with rooms {}\n", spec.listen.host, transport->port(), names))
      << std::flush;

  const WallClock clock;
  double report_s = spec.report_every_s;
  for (double now_s = 0; now_s < spec.duration_s && !stop; now_s = clock.now_s()) {
    host.receive(now_s, unix_time_s());
    double wake_s = now_s + longest_wait_s;
    for (HostedRoom& room : rooms) {
      room.update(host, now_s);
      wake_s = std::min(wake_s, room.next_tick_s());
    }
    host.flush(now_s);
    if (now_s >= report_s) {
      for (HostedRoom& room : rooms) room.report();
      report_s = now_s + spec.report_every_s;
    }
    // Packets wait a millisecond at most, so that each wake of a busy host takes in many.
    clock.sleep_until(std::min(wake_s, now_s + 0.001));
    clock.sleep_until(wake_s, {transport->socket()});
  }

  host.shut_down();
  while (!host.idle()) {
    host.flush(clock.now_s());
    clock.sleep_until(clock.now_s() + longest_wait_s);
    host.receive(clock.now_s(), unix_time_s());
  }
  const HostStatistics totals = host.statistics();
  out << fmt::format(
      "shut down: {} joins, {} resumes, {} refusals; packets dropped: {} forged, {} replayed, {} limited\n",
      totals.joins, totals.resumes, totals.refusals, totals.forged_packets, totals.replayed_packets,
      totals.limited_packets);
}

}  // namespace fairshot::harness
