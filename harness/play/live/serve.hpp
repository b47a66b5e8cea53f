#pragma once

#include "fairshot/dedicated_host.hpp"
#include "play/live/hosted_room.hpp"
#include "play/live/live_address.hpp"

namespace fairshot::harness {

struct ServeSpec {
  std::vector<LiveAddress> listen;
  std::optional<Endpoint> metrics;
  DedicatedHostConfig host;
  std::vector<RoomSpec> rooms;
  double duration_s = std::numeric_limits<double>::infinity();
  unsigned threads = 1;  ///< That share each large room's tick.
};

/// Hosts the rooms until the time is up or it is asked to end, and then tells every player so. Throws `InputError` if
/// it cannot start.
void serve(const ServeSpec& spec, HostRequests& requests, EventLog& log);

}  // namespace fairshot::harness
