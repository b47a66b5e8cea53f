#include <fmt/format.h>

#include "http/http_server.hpp"
#include "logging/escaped_text.hpp"
#include "monitoring/room_watch.hpp"

namespace fairshot {

class HostMonitor::Impl {
 public:
  explicit Impl(MonitorConfig given) : config(std::move(given)) {}

  struct Reading {
    operations::HostFigures host;
    std::map<std::string, operations::RoomFigures> rooms;
    std::vector<std::string> problems;
  };

  Reading read() {
    std::unique_lock lock(mutex);
    Reading reading{host};
    const auto watched = rooms;
    const std::optional<double> host_s = host_updated_s;
    lock.unlock();

    const double now_s = operations::steady_s();
    if (reading.host.is_draining) reading.problems.emplace_back("the host is draining");
    if (!host_s) {
      reading.problems.emplace_back("the host has not started");
    } else if (now_s - *host_s > config.stall_s) {
      reading.problems.push_back(fmt::format("the host's loop has not turned for {:.1f} s", now_s - *host_s));
    }
    for (const auto& each : watched) {
      const std::shared_ptr<operations::RoomBulletin> room = each.lock();
      if (!room) continue;
      operations::RoomFigures& figures = reading.rooms[room->name];
      std::unique_lock room_lock(room->mutex);
      figures = room->figures;
      const double silent_s = now_s - room->updated_s;
      room_lock.unlock();
      if (silent_s <= config.stall_s) continue;
      figures.tick_load = 1;
      reading.problems.push_back(fmt::format("room '{}' has finished no update for {:.1f} s", room->name, silent_s));
    }
    reading.host.is_healthy = reading.problems.empty();
    return reading;
  }

  std::string metrics() {
    const Reading reading = read();
    return operations::exposition(reading.host, reading.rooms) + (config.more_metrics ? config.more_metrics() : "");
  }

  operations::HttpAnswer answer(std::string_view path) {
    if (path == "/metrics") return {200, metrics()};
    if (path != "/healthz") return {404, "there are only /metrics and /healthz\n"};
    std::string problems;
    for (const std::string& problem : read().problems) problems += problem + "\n";
    return problems.empty() ? operations::HttpAnswer{200, "ok\n"} : operations::HttpAnswer{503, problems};
  }

  const MonitorConfig config;
  std::mutex mutex;
  operations::HostFigures host;
  std::optional<double> host_updated_s;
  std::vector<std::weak_ptr<operations::RoomBulletin>> rooms;
  /// Last, so that its threads stop first.
  operations::HttpServer http{[this](std::string_view path) { return answer(path); }};
};

HostMonitor::HostMonitor(MonitorConfig config) : impl_(std::make_unique<Impl>(std::move(config))) {}
HostMonitor::~HostMonitor() = default;

Result<std::uint16_t> HostMonitor::listen(const Endpoint& endpoint) { return impl_->http.listen(endpoint); }

std::unique_ptr<RoomMonitor> HostMonitor::watch_room(std::string_view name, const Server& server) {
  auto bulletin = std::make_shared<operations::RoomBulletin>();
  bulletin->name = operations::escaped_text(name);
  const std::lock_guard lock(impl_->mutex);
  std::erase_if(impl_->rooms, [](const auto& room) { return room.expired(); });
  impl_->rooms.push_back(bulletin);
  return operations::watch_room(std::move(bulletin), server);
}

void HostMonitor::note_host(const HostStatistics& statistics, bool is_draining) {
  const std::lock_guard lock(impl_->mutex);
  impl_->host.statistics = statistics;
  impl_->host.is_draining = is_draining;
  impl_->host_updated_s = operations::steady_s();
}

void HostMonitor::note_event(const SessionEvent& event) {
  const std::lock_guard lock(impl_->mutex);
  if (event.kind == SessionEvent::Kind::refused) ++impl_->host.refusals[static_cast<std::size_t>(event.reason)];
  if (event.kind == SessionEvent::Kind::ended) ++impl_->host.disconnects[static_cast<std::size_t>(event.reason)];
}

void HostMonitor::note_records(const RecordStatistics& statistics) {
  const std::lock_guard lock(impl_->mutex);
  impl_->host.records = statistics;
}

std::string HostMonitor::metrics() const { return impl_->metrics(); }
std::vector<std::string> HostMonitor::problems() const { return impl_->read().problems; }

}  // namespace fairshot
