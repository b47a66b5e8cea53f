// Prometheus metrics and a health check. `DedicatedHost` feeds these itself, and a server with its own loop can too.
// A scrape reads a copy of the figures, so no tick waits for a scraper.
#pragma once

#include "fairshot/record.hpp"
#include "fairshot/session.hpp"

namespace fairshot {

/// Watches one room until it is destroyed, which removes the room's series. Call it from the room's thread.
class RoomMonitor {
 public:
  virtual ~RoomMonitor() = default;

  virtual void add_seat(ClientId client) = 0;
  /// Call it before `Server::remove_client`.
  virtual void remove_seat(ClientId client) = 0;
  /// Call these two around all the work of each update, which includes one `Server::update`.
  virtual void begin_update() = 0;
  virtual void end_update() = 0;
  /// Returns the share of the last second that was spent in updates. Near 1, the room cannot keep its tick rate.
  virtual double tick_load() const = 0;
};

struct MonitorConfig {
  /// The host is unhealthy while it, or any room, has finished no update for this long.
  double stall_s = 2;
  /// Returns your own metrics, in Prometheus' text format. It is called on the scrapers' threads.
  std::function<std::string()> more_metrics{};
};

/// Any thread may call it.
class HostMonitor {
 public:
  explicit HostMonitor(MonitorConfig config = {});
  HostMonitor(const HostMonitor&) = delete;
  HostMonitor& operator=(const HostMonitor&) = delete;
  ~HostMonitor();

  /// Serves /metrics and /healthz over HTTP, on threads of its own, and returns the port. They need no password, so
  /// keep the endpoint on loopback or a private network.
  Result<std::uint16_t> listen(const Endpoint& endpoint);

  /// `server` and this monitor must outlive the result. Rooms that exist together need different names.
  std::unique_ptr<RoomMonitor> watch_room(std::string_view name, const Server& server);
  /// Call it in each turn of the host's loop.
  void note_host(const HostStatistics& statistics, bool is_draining);
  /// Call it from `HostConfig::on_event`.
  void note_event(const SessionEvent& event);
  /// Call it now and then, if there is a `RecordWriter`.
  void note_records(const RecordStatistics& statistics);

  /// Returns the body of /metrics.
  std::string metrics() const;
  /// Returns why the host should be given no new players, or nothing if it is healthy.
  std::vector<std::string> problems() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
