// Finds a table's header and what its columns mean.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/traces/formats.hpp"

namespace fairshot::harness {

inline constexpr char single_column = '\n';

struct TableLayout {
  /// ' ' for any run of spaces and tabs. `single_column` leaves a comma to be a decimal one.
  char separator = single_column;
  std::vector<std::string> names;  ///< Empty without a header.
  Trace::Kind kind = Trace::Kind::delay;
  std::size_t delay = 0;
  std::optional<std::size_t> time, sequence, lost;
};

/// In lower case, without quotes or the space around them.
std::vector<std::string> split_cells(std::string_view line, char separator);

/// How many milliseconds the unit that a column's name gives is: "rtt_us", "Delay (s)", "latencyMs".
std::optional<double> unit_in_name_ms(std::string_view name);

struct DelayCell {
  std::string number;  ///< Empty for a lost probe.
  std::optional<double> unit_ms;
};
/// A number, perhaps with a unit, or a mark of loss. Nothing for any other text.
std::optional<DelayCell> delay_cell(std::string_view cell);

/// Passes over titles and the header, and leaves `lines` before the first row.
TableLayout find_layout(TraceLines& lines);

}  // namespace fairshot::harness
