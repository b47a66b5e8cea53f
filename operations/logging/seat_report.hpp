// A seat's figures, as part of a log's entry.
#pragma once

#include "fairshot/event_log.hpp"
#include "fairshot/fairness.hpp"

namespace fairshot::operations {

/// Rates are over the `seconds` since `before`.
void add_link_figures(LogEntry& entry, const SeatStatistics& now, const SeatStatistics& before, double seconds);
void add_fairness(LogEntry& entry, const PlayerFairness& fairness);

}  // namespace fairshot::operations
