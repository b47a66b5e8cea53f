#include "harness/traces/table_layout.hpp"

#include <csv.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>

#include "harness/support/input_error.hpp"

namespace fairshot::harness {
namespace {

std::optional<double> time_unit_ms(std::string_view word) {
  static const std::array<std::pair<RE2, double>, 4> units{{{"ms|msecs?|millis|milliseconds?", 1},
                                                            {"s|secs?|seconds?", 1e3},
                                                            {"[uµμ](?:s|secs?)|micros|microseconds?", 1e-3},
                                                            {"ns|nsecs?|nanos|nanoseconds?", 1e-6}}};
  for (const auto& [pattern, ms] : units) {
    if (RE2::FullMatch(word, pattern)) return ms;
  }
  return std::nullopt;
}

std::vector<std::string> split_on_spaces(std::string_view line) {
  std::vector<std::string> cells;
  for (std::size_t start = 0; (start = line.find_first_not_of(" \t", start)) != std::string_view::npos;) {
    const std::string_view word = line.substr(start, line.find_first_of(" \t", start) - start);
    // "delay (ms)" and "12 ms" are one cell each.
    const bool is_unit = word[0] == '(' || word[0] == '[' || (word[0] > '9' && time_unit_ms(word));
    if (is_unit && !cells.empty()) {
      cells.back().append(" ").append(word);
    } else {
      cells.emplace_back(word);
    }
    start += word.size();
  }
  return cells;
}

std::vector<std::string> split_as_csv(std::string_view line, char separator) {
  std::vector<std::string> cells;
  const auto add_cell = [](void* text, std::size_t size, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(std::string_view(static_cast<char*>(text), size));
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
  csv_fini(&parser, add_cell, nullptr, &cells);
  csv_free(&parser);
  return cells;
}

std::vector<std::size_t> columns_named(const std::vector<std::string>& names, const RE2& pattern) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (RE2::PartialMatch(names[column], pattern)) columns.push_back(column);
  }
  return columns;
}

/// The layout, if the line at `header`, split that way, names a delay. If `strict`, the row below must have one there.
std::optional<TableLayout> layout_with(const TraceLines& header, std::string_view first_row, char separator,
                                       bool strict) {
  static const std::array<std::pair<RE2, Trace::Kind>, 3> delay_names{
      {{R"((?:^|[^a-z])s?rtt|round.?trip)", Trace::Kind::round_trip},
       {R"((?:^|[^a-z])owd|one.?way)", Trace::Kind::one_way},
       {R"(delay|latency|(?:^|[^a-z])(?:lag|ping)(?:$|[^a-z]|ms|time))", Trace::Kind::delay}}};
  static const RE2 not_a_delay(R"(var|dev|jitter|count|(?:^|[^a-z])(?:id|no|seq)(?:$|[^a-z]))");
  static const RE2 time_name(R"(time|date|elapsed|epoch|^(?:t|ts|sent|s|secs?|seconds)(?:$|[^a-z]))");
  static const RE2 sequence_name(R"(^(?:icmp.?)?seq(?:uence)?.?(?:no|num|number)?$)");
  static const RE2 lost_name(R"(^(?:is.?)?(?:lost|dropped|timeout|timed.?out)$)");

  const std::string_view line = header.line();
  TableLayout layout{separator, split_cells(line.substr(line.starts_with('#') ? 1 : 0), separator)};
  const std::vector<std::string> row = split_cells(first_row, separator);
  if (separator != single_column && layout.names.size() < 2) return std::nullopt;
  // Otherwise "time_s,value" would head a list with decimal commas.
  const auto has_comma = [](const std::string& cell) { return cell.find(',') != std::string::npos; };
  if (separator == single_column && has_comma(layout.names[0]) && has_comma(row[0])) return std::nullopt;
  if (separator == ' ' && row.size() != layout.names.size()) return std::nullopt;

  for (const auto& [pattern, kind] : delay_names) {
    std::vector<std::size_t> columns = columns_named(layout.names, pattern);
    std::erase_if(columns, [&](std::size_t column) {
      return column >= row.size() || (strict && !delay_cell(row[column])) ||
             (separator != single_column && RE2::PartialMatch(layout.names[column], not_a_delay));
    });
    if (columns.empty() || (columns.size() > 1 && !strict)) continue;
    if (columns.size() > 1) {
      header.fail(fmt::format("both '{}' and '{}' could be the delay; keep one, or name it rtt_ms or one_way_ms",
                              layout.names[columns[0]], layout.names[columns[1]]));
    }
    layout.delay = columns[0];
    const bool by_ping = kind == Trace::Kind::delay && layout.names[layout.delay].find("ping") != std::string::npos;
    layout.kind = by_ping ? Trace::Kind::round_trip : kind;
    const auto other_column = [&](const RE2& name) -> std::optional<std::size_t> {
      for (const std::size_t column : columns_named(layout.names, name)) {
        if (column != layout.delay && column != layout.lost) return column;
      }
      return std::nullopt;
    };
    layout.lost = other_column(lost_name);
    layout.time = other_column(time_name);
    layout.sequence = other_column(sequence_name);
    return layout;
  }
  // A list's heading may give only the unit.
  if (separator == single_column && unit_in_name_ms(layout.names[0]) && delay_cell(row[0])) return layout;
  return std::nullopt;
}

/// Adds a row of units to the names above it. False if the row is anything else.
bool take_units(TableLayout& layout, std::string_view row) {
  const std::vector<std::string> units = split_cells(row, layout.separator);
  if (layout.delay >= units.size()) return false;
  if (!time_unit_ms(boost::trim_copy_if(units[layout.delay], boost::is_any_of("()[]")))) return false;
  for (std::size_t column = 0; column < std::min(units.size(), layout.names.size()); ++column) {
    layout.names[column] += " " + units[column];
  }
  return true;
}

}  // namespace

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::string lower(line);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  std::vector<std::string> cells = separator == single_column ? std::vector{lower}
                                   : separator == ' '         ? split_on_spaces(lower)
                                                              : split_as_csv(lower, separator);
  for (std::string& cell : cells) {
    boost::trim_if(cell, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == ',' || c == ';'; });
  }
  return cells;
}

std::optional<double> unit_in_name_ms(std::string_view name) {
  static const RE2 word(R"((?:s?rtt|owd|delay|latency|ping|timestamp|time)?(\pL*)\PL*)");
  re2::StringPiece rest(name);
  std::optional<double> unit_ms;
  for (std::string letters; !rest.empty() && RE2::Consume(&rest, word, &letters);) {
    // The "s" of "delays" or "player's" is no unit.
    const std::size_t at = name.substr(0, name.size() - rest.size()).rfind(letters);
    const bool plural = letters == "s" && at > 0 && (name[at - 1] >= 'a' || name[at - 1] == '\'');
    if (const std::optional<double> found = time_unit_ms(letters); found && !plural) unit_ms = found;
  }
  return unit_ms;
}

std::optional<DelayCell> delay_cell(std::string_view cell) {
  if (const std::optional<double> value = decimal_number(cell)) {
    return *value == -1 ? DelayCell{} : DelayCell{std::string(cell)};
  }
  // Marks of thousands are plain to see when a decimal mark of another kind follows.
  static const RE2 grouped(R"((\d{1,3})(?:,(\d{3}\.\d+)|\.(\d{3},\d+)|[ '\x{a0}\x{202f}](\d{3}(?:[.,]\d+)?)))");
  if (std::array<std::string, 4> parts; RE2::FullMatch(cell, grouped, &parts[0], &parts[1], &parts[2], &parts[3])) {
    std::string number = parts[0] + parts[1] + parts[2] + parts[3];
    if (decimal_number(number)) return DelayCell{std::move(number)};
  }
  static const RE2 loss(
      R"(|\*|-+|#?n/?a|nan|null|none|inf|lost|loss|drop(?:ped)?|time.?out|(?:request )?timed out\.?)");
  if (RE2::FullMatch(cell, loss)) return DelayCell{};
  const std::string_view number = cell.substr(0, cell.find_first_not_of("0123456789.,"));
  std::string_view unit = cell.substr(number.size());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  const std::optional<double> unit_ms = time_unit_ms(unit);
  if (!unit_ms || !decimal_number(number)) return std::nullopt;
  return DelayCell{std::string(number), unit_ms};
}

TableLayout find_layout(TraceLines& lines) {
  constexpr int max_title_lines = 100;
  // A header above a first row that is no delay. If nothing better follows, reading on from it shows the fault.
  std::optional<std::pair<TraceLines, TableLayout>> doubtful;
  bool titled_with_comma = false;
  for (int titles = 0; titles <= max_title_lines; ++titles) {
    TraceLines header = lines;
    if (!header.next()) break;
    const std::string whole = split_cells(header.line(), single_column)[0];
    // A rule of dashes under a title is no lost probe.
    const bool is_value = delay_cell(whole) && !whole.starts_with("--");
    static const RE2 row_of_numbers(R"([-+\d.e]+(?:[,;\s]+[-+\d.e]+)+)");
    if (is_value || RE2::FullMatch(whole, row_of_numbers)) {
      if (doubtful) break;
      if (is_value && !(titled_with_comma && whole.find(',') != std::string::npos)) return {};
      header.fail("no header says which column is the delay; name it rtt_ms or one_way_ms (or _s, _us, _ns)");
    }

    TraceLines row = header;
    while (row.next() && (row.line().starts_with('#') || row.line().starts_with("--"))) {
    }
    for (const bool strict : {true, false}) {
      for (const char separator : {'\t', ';', ',', '|', ' ', single_column}) {
        std::optional<TableLayout> layout = layout_with(header, row.line(), separator, strict);
        if (!layout) continue;
        if (strict || take_units(*layout, row.line())) {
          lines = strict ? header : row;
          return std::move(*layout);
        }
        // A title may well speak of latency, but seldom with a unit or among other columns.
        const bool in_columns = separator != ' ' && separator != single_column;
        if (in_columns || unit_in_name_ms(layout->names[layout->delay])) doubtful.emplace(header, std::move(*layout));
        break;
      }
    }
    titled_with_comma = whole.find(',') != std::string::npos;
    lines = header;
  }
  if (doubtful) {
    lines = doubtful->first;
    return std::move(doubtful->second);
  }
  throw InputError(lines.name() +
                   ": not a ping log, irtt JSON, a Mahimahi trace, a list of delays, or a table whose header names "
                   "one (rtt_ms, one_way_ms, delay or latency)");
}

}  // namespace fairshot::harness
