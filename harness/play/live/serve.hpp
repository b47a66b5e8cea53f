#pragma once

#include <atomic>

#include "play/live/hosted_room.hpp"

namespace fairshot::harness {

struct ServeSpec {
  Endpoint listen;
  SecretKey key;
  std::vector<RoomSpec> rooms;
  double report_every_s = 10;
  double duration_s = std::numeric_limits<double>::infinity();
  unsigned threads = 1;  ///< Rooms are updated in turn, and each shares its work among these.
};

/// Hosts the rooms until the time is up or `stop` is set, and then tells every player so. Throws `InputError` if it
/// cannot start.
void serve(const ServeSpec& spec, const std::atomic<bool>& stop, std::ostream& out, std::ostream& log);

}  // namespace fairshot::harness
