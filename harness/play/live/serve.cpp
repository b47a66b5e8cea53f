#include "play/live/serve.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <list>

#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

std::size_t connections_for(std::span<const RoomSpec> rooms) {
  constexpr std::size_t spare_connections = 256, most_connections = 4095;
  std::size_t connections = spare_connections;
  for (const RoomSpec& room : rooms) connections += room.seats;
  if (connections > most_connections) {
    throw InputError(fmt::format("a host has at most {} seats over all rooms", most_connections - spare_connections));
  }
  return connections;
}

LogEntry listening_entry(const std::string& address, const std::string& rooms) {
  return {.event = "listening",
          .message = fmt::format("listening on {} with rooms {}", address, rooms),
          .fields = {{"address", address}},
          .is_banner = true};
}

LogEntry metrics_entry(const Endpoint& endpoint) {
  const std::string address = endpoint_text(endpoint);
  return {.event = "metrics",
          .message = fmt::format("metrics on http://{0}/metrics and health on http://{0}/healthz", address),
          .fields = {{"address", address}},
          .is_banner = true};
}

}  // namespace

void serve(const ServeSpec& spec, HostRequests& requests, EventLog& log) {
  const std::size_t connections = connections_for(spec.rooms);
  std::list<HostedRoom> rooms;
  for (const RoomSpec& room : spec.rooms) rooms.emplace_back(room, spec.threads);

  ThreadPool threads(spec.threads);
  DedicatedHostConfig config = spec.host;
  config.session.jobs = threads.if_parallel();
  std::vector<std::unique_ptr<SocketTransport>> listeners;
  std::vector<fairshot::Transport*> members;
  for (const LiveAddress& address : spec.listen) {
    members.push_back(listeners.emplace_back(listen_on(address, connections)).get());
    config.sockets.push_back(listeners.back()->socket());
  }
  const auto transport = combine_transports(members);
  DedicatedHost host = value_or_throw<InputError>(DedicatedHost::create(*transport, log, std::move(config)));

  std::string names;
  for (HostedRoom& room : rooms) {
    throw_if_error<InputError>(host.open_room(room.name(), room, room.server(), {.description = &room.description()}),
                               fmt::format("room '{}'", room.name()));
    names += (names.empty() ? "" : ", ") + room.name();
  }
  std::optional<Endpoint> metrics = spec.metrics;
  if (metrics) metrics->port = value_or_throw<InputError>(host.monitor().listen(*metrics));
  for (std::size_t i = 0; i < listeners.size(); ++i) {
    LiveAddress bound = spec.listen[i];
    bound.endpoint.port = listeners[i]->port();
    log.write(listening_entry(address_text(bound), names));
  }
  if (metrics) log.write(metrics_entry(*metrics));

  const std::optional<Error> error = host.run(requests, spec.duration_s);
  if (host.has_stuck_room()) {
    // Its thread still uses the room, so nothing may be destroyed.
    constexpr int other_failure_status = 3;
    log.finish();
    std::_Exit(other_failure_status);
  }
  throw_if_error(error);
}

}  // namespace fairshot::harness
