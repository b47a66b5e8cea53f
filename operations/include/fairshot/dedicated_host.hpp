// The whole loop of a dedicated server: each room on its own thread, with logs, metrics and draining.
//
//   EventLog log(LogFormat::json);
//   auto host = DedicatedHost::create(*transport, log, {.session = {.key = key}, .sockets = {transport->socket()}});
//   host->monitor().listen({"127.0.0.1", 9464});
//   host->open_room("match-81", room, server);
//   host->run(requests_from_signals());
#pragma once

#include <atomic>
#include <limits>

#include "fairshot/event_log.hpp"
#include "fairshot/monitor.hpp"

namespace fairshot {

/// What a running host is asked to do. Any thread, or a signal handler, may set these.
struct HostRequests {
  std::atomic<bool> drain = false;   ///< Refuse new players, and stop once the rooms are empty or the time is up.
  std::atomic<bool> stop = false;    ///< Tell every player that the host is shutting down, and stop.
  std::atomic<bool> record = false;  ///< Save the flight recording of each room that has one. The host clears it.
};

/// From now on, SIGTERM drains, SIGINT and SIGHUP stop, and SIGUSR1 records. SIGHUP stays ignored under `nohup`.
HostRequests& requests_from_signals();

struct DedicatedHostConfig {
  /// Its `on_event`, `hooks` and `jobs` are used from any of the host's threads, one at a time, while rooms run. So
  /// they must not touch a room, and a job system or memory resource that a server also has must be thread-safe.
  HostConfig session;
  /// The transport's sockets, to sleep on. With none, the transport is polled every millisecond.
  std::vector<std::intptr_t> sockets{};
  /// How long matches may go on once the host drains. The default ends within the 10 s that Docker allows.
  double drain_limit_s = 8;
  double report_every_s = 10;  ///< How often each player's figures are logged.
  /// Set it to false if rooms share state. They then take turns, and a slow one holds up the rest.
  bool parallel_rooms = true;
  MonitorConfig monitor{};
  /// Keeps each room's shot logs in a folder, and the flight recordings of those whose server has a `flight_s`.
  std::optional<RecordWriterConfig> record{};
};

struct RoomConfig {
  /// Called on the room's thread after each `Server::update`, to read its messages and hits, and run the game's rules.
  std::function<void(double now_s)> after_update{};
  /// Called within `run` once the room's thread has ended. The room and its server may be destroyed from here on.
  std::function<void()> on_closed{};
  /// The game's, which a host that records needs. It must outlive the room.
  const Description* description = nullptr;
};

/// Any thread may call its functions, including a room's own.
class DedicatedHost {
 public:
  /// `transport` and `log` must outlive the host.
  static Result<DedicatedHost> create(Transport& transport, EventLog& log, DedicatedHostConfig config);
  DedicatedHost(DedicatedHost&&) noexcept;
  DedicatedHost& operator=(DedicatedHost&&) noexcept;
  /// Waits for the rooms' threads, so if `has_stuck_room`, end the process without it.
  ~DedicatedHost();

  /// Reads the room's fingerprint and briefing, and starts its thread. From then until it has closed, the room and its
  /// server are called only from that thread. Its `admit`, `restart` and `briefing` hold up the host's other rooms, so
  /// keep them short.
  std::optional<Error> open_room(std::string_view name, Room& room, Server& server, RoomConfig config = {});
  /// Has `run` disconnect the room's players and end its thread.
  void close_room(Room& room);
  /// As `SessionHost`'s. Call these from the room's thread, because an id may be reused.
  void kick(Room& room, ClientId client);
  std::string token_data(Room& room, ClientId client) const;

  HostMonitor& monitor();

  /// Carries packets until it is stopped, has drained, or `duration_s` is up, and then closes every room. Call it once.
  /// A room that throws is closed, and the host drains. That, or a stuck room, is the error.
  std::optional<Error> run(HostRequests& requests, double duration_s = std::numeric_limits<double>::infinity());
  /// After `run`: whether it gave up waiting for a room's update to finish.
  bool has_stuck_room() const;

 private:
  class Impl;
  explicit DedicatedHost(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
