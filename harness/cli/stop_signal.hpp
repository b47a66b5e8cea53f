#pragma once

#include <atomic>

namespace fairshot::cli {

/// From now on, SIGINT, SIGTERM or SIGHUP sets the flag, and a second of the same ends the process.
const std::atomic<bool>& stop_on_signal();

}  // namespace fairshot::cli
