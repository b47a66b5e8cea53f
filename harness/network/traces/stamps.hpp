// When probes were sent, from a file's timestamps.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "network/traces/trace.hpp"

namespace fairshot::harness {

/// Reads one file's stamps in order, as seconds from any origin, so that it can follow them past midnight.
class StampReader {
 public:
  /// The first time of day in the text, with its zone, and its date if the year comes first. Or such a date alone.
  std::optional<double> clock_s(std::string_view text);
  /// Of a line of ping's, stamped by `ping -D`, `--apple-time` or a script.
  std::optional<double> line_s(std::string_view line);

 private:
  std::optional<double> first_date_s_, last_s_;
};

struct Stamp {
  std::size_t probe;
  double at_s;
};

/// Moves the stamps of replies back to when their probes left.
void undo_round_trips(const Trace& trace, std::vector<Stamp>& stamps);

/// Sets the trace's interval, and each probe's span unless the stamps only jitter about an even pace. `stamps` are in
/// the order of their probes. If they tell nothing, the interval is `assumed_ms`.
void space_probes(Trace& trace, const std::vector<Stamp>& stamps, double assumed_ms);

/// The value that `share` of the values, of which there must be some, do not exceed.
double quantile(std::vector<double> values, double share);

}  // namespace fairshot::harness
