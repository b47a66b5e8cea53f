#pragma once

#include <chrono>
#include <ctime>
#include <mutex>
#include <thread>

#include "fairshot/dedicated_host.hpp"

namespace fairshot::operations {

/// What the host's loop and the rooms' threads have in common.
struct SharedHost {
  SharedHost(EventLog& events, DedicatedHostConfig given)
      : log(events), config(std::move(given)), monitor(config.monitor) {}

  double now_s() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }
  void sleep_until(double at_s) const { std::this_thread::sleep_for(std::chrono::duration<double>(at_s - now_s())); }
  /// With `mutex` held.
  void receive() {
    session->receive(now_s(), std::time(nullptr));
    received_s = now_s();
  }

  EventLog& log;
  const DedicatedHostConfig config;
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  HostMonitor monitor;
  std::optional<RecordWriter> records;
  /// Held for a room's whole update if rooms take turns, and taken before `mutex`.
  std::mutex turn;

  /// Guards the session, the transport and the rooms' mail. A room's callbacks may take it again, to kick.
  std::recursive_mutex mutex;
  std::optional<SessionHost> session;
  double received_s = 0;  ///< When the last read of the sockets ended.
};

}  // namespace fairshot::operations
