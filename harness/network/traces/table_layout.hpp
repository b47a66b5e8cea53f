// Finds a table's header and what its columns mean.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "network/traces/formats.hpp"

namespace fairshot::harness {

inline constexpr char single_column = '\n';

struct TableLayout {
  /// ' ' for any run of spaces and tabs. `single_column` leaves a comma to be a decimal one.
  char separator = single_column;
  std::vector<std::string> names;  ///< Without a header, the columns' numbers, or nothing for a list.
  Trace::Kind kind = Trace::Kind::delay;
  std::size_t delay = 0;
  std::optional<std::size_t> time, date, sequence, lost, answered, status;
  std::optional<std::size_t> loss_figure;  ///< A count or share of losses, which says nothing of any one probe.
  std::vector<std::size_t> hosts;
};

/// The cells of the current line, in lower case, without quotes or the space around them. Where a row has fewer words
/// than the header has `columns`, two spaces in a row may stand around an empty cell.
std::vector<std::string> split_row(const TraceLines& lines, char separator, std::size_t columns);

/// Dashes under a title or a header, which are no lost probe.
bool is_rule(std::string_view line);

/// How many milliseconds the unit that a column's name gives is: "rtt_us", "Delay (s)", "latencyMs".
std::optional<double> unit_in_name_ms(std::string_view name);

struct DelayCell {
  std::string number;  ///< Empty for a lost probe.
  std::optional<double> unit_ms;
};
/// A number, perhaps with a unit, or a mark of loss. Nothing for any other text.
std::optional<DelayCell> delay_cell(std::string_view cell);

/// Passes over titles and the header, and leaves `lines` before the first row. `column` is empty unless the user chose
/// one.
TableLayout find_layout(TraceLines& lines, const std::string& column);

}  // namespace fairshot::harness
