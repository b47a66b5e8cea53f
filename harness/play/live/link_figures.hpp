// A connection's statistics as a line of text.
#pragma once

#include <string>

#include "fairshot/statistics.hpp"

namespace fairshot::harness {

/// Rates are over the `seconds` since `before`, with all overhead.
std::string client_figures(const ClientStatistics& now, const ClientStatistics& before, double seconds);
std::string seat_figures(const SeatStatistics& now, const SeatStatistics& before, double seconds);

}  // namespace fairshot::harness
