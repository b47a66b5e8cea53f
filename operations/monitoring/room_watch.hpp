#pragma once

#include <chrono>
#include <mutex>

#include "fairshot/monitor.hpp"
#include "monitoring/figures.hpp"

namespace fairshot::operations {

inline double steady_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// What a room's thread leaves for scrapers. Either side holds the lock only to copy.
struct RoomBulletin {
  std::string name;
  std::mutex mutex{};
  RoomFigures figures{};
  double updated_s = steady_s();
};

std::unique_ptr<RoomMonitor> watch_room(std::shared_ptr<RoomBulletin> bulletin, const Server& server);

}  // namespace fairshot::operations
