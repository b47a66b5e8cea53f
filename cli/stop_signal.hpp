#pragma once

#include <atomic>

namespace fairshot::cli {

/// From now on, SIGINT, SIGTERM or SIGHUP only sets the flag, however often it comes: `timeout` sends two.
const std::atomic<bool>& stop_on_signal();

}  // namespace fairshot::cli
