// A seat's figures, as part of a log's entry.
#pragma once

#include "fairshot/event_log.hpp"

namespace fairshot::operations {

/// Rates are over the `seconds` since `before`.
void add_link_figures(LogEntry& entry, const SeatStatistics& now, const SeatStatistics& before, double seconds);

}  // namespace fairshot::operations
