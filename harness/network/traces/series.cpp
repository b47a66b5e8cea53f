#include "network/traces/series.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace fairshot::harness {
namespace {

constexpr std::size_t most_series = 64;

/// What one column says, over the answered rows.
struct Labels {
  std::size_t column;
  bool may_be_numbers;
  std::map<std::string, double> rows_with;
  std::string last;
  double rows = 0, unlabelled = 0, repeats = 0;
  double ties = 0, repeated_ties = 0;  ///< Rows with the time or the number of the one before.
  bool starts_again = false;           ///< The clock went back for a new label.

  void add(const std::string& label, bool is_tie, bool order_turns) {
    if (label.empty() || (!may_be_numbers && delay_cell(label))) {
      ++unlabelled;
      return;
    }
    ++rows;
    const bool is_new = ++rows_with[label] == 1;
    starts_again = starts_again || (is_new && order_turns);
    const bool is_repeat = std::exchange(last, label) == label;
    repeats += is_repeat ? 1 : 0;
    ties += is_tie ? 1 : 0;
    repeated_ties += is_tie && is_repeat ? 1 : 0;
  }

  bool is_ruled_out() const { return rows_with.size() > most_series || unlabelled > 5 + rows / 10; }

  bool parts_series() const {
    double by_chance = 0;
    for (const auto& [label, count] : rows_with) by_chance += count * (count - 1) / rows;
    const bool take_turns = repeats < by_chance / 2;
    const bool share_times = ties > rows / 10 && repeated_ties == 0;
    return rows >= 2 * static_cast<double>(rows_with.size()) && (take_turns || share_times || starts_again);
  }
};

bool is_before(const std::string& a, const std::string& b) {
  return decimal_number(a) ? decimal_number(a) < decimal_number(b) : a < b;
}

}  // namespace

void add_series_columns(TableLayout& layout, TraceLines lines) {
  // Other columns of numbers are measurements.
  static const Pattern numbered("id$|flow|stream|port|probe|conn|client|player|user|link|path|series");
  std::vector<Labels> columns;
  for (std::size_t column = 0; column < layout.names.size(); ++column) {
    if (column == layout.delay || column == layout.time || column == layout.date || column == layout.sequence ||
        column == layout.status || std::ranges::count(layout.hosts, column) != 0) {
      continue;
    }
    columns.push_back({column, numbered.finds(layout.names[column])});
  }
  const std::optional<std::size_t> order = layout.sequence ? layout.sequence : layout.time;
  std::string last_place;
  for (std::optional<bool> falls; !columns.empty() && lines.next();) {
    std::vector<std::string> row = split_row(lines, layout.separator, layout.names.size());
    row.resize(layout.names.size());
    if (delay_cell(row[layout.delay]).value_or(DelayCell()).number.empty()) continue;
    // A table may list its newest row first.
    const std::optional<bool> fell = falls;
    const bool has_place = order && !row[*order].empty(), is_tie = has_place && row[*order] == last_place;
    if (has_place && !is_tie) {
      if (!last_place.empty()) falls = is_before(row[*order], last_place);
      last_place = row[*order];
    }
    for (Labels& labels : columns) labels.add(row[labels.column], is_tie, fell && falls != fell);
    std::erase_if(columns, std::mem_fn(&Labels::is_ruled_out));
  }
  for (const Labels& labels : columns) {
    if (labels.parts_series()) layout.hosts.push_back(labels.column);
  }
}

}  // namespace fairshot::harness
