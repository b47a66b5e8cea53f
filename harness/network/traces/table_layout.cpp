#include "network/traces/table_layout.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <span>

#include "messages/errors.hpp"

namespace fairshot::harness {
namespace {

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
  // Its default would take a tab between empty cells for padding.
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
  csv_fini(&parser, add_cell, nullptr, &cells);
  csv_free(&parser);
  return cells;
}

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::string lower(line);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  std::vector<std::string> cells = separator == single_column ? std::vector{lower}
                                   : separator == ' '         ? split_on_spaces(lower)
                                                              : split_as_csv(lower, separator);
  for (std::string& cell : cells) {
    if (cell.find_first_of("\xa0\xaf") != std::string::npos) {
      for (const char* no_break_space : {"\u00a0", "\u202f"}) boost::replace_all(cell, no_break_space, " ");
    }
    boost::trim_if(cell, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == ',' || c == ';'; });
  }
  return cells;
}

std::vector<std::size_t> columns_named(const std::vector<std::string>& names, const Pattern& pattern) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (pattern.finds(names[column])) columns.push_back(column);
  }
  return columns;
}

/// Fills in what the columns beside the delay mean.
void name_other_columns(TableLayout& layout, const std::vector<std::string>& row) {
  static const Pattern time_name(
      R"(time|date|elapsed|epoch|^(?:t|ts|sent|s|secs?|seconds|zeit|datum|uhrzeit)(?:$|[^a-z]))");
  static const Pattern surely_a_time(R"((?:date.?)?time(?:stamp)?(?:[ _(\[]+[mun]?s[)\]]?)?)");
  static const Pattern not_a_time(R"(out|zone|delta|live|update|(?:resp|reply|trip)\w*.?time)");
  static const Pattern sequence_name(R"(^(?:icmp.?)?seq(?:uence)?.?(?:no|nr|num|number|id)?$)");
  static const Pattern lost_name(R"(^(?:is.?)?(?:lost|dropped|timeout|timed.?out)$)"),
      status_name("^(?:status|result)$"), answered_name("^(?:is.?)?(?:success|ok|reachable|alive|answered)$"),
      loss_name("loss|lost|drop"), radio_loss_name("path|db");
  static const Pattern host_name(
      R"((?:^|[^a-z])(?:target|dest(?:ination)?|dst|remote|peer|server|host|source|src|ip|url|site|node|iface|interface))"
      R"((?:.?(?:name|host|ip|id))?$|addr(?:ess)?$)");
  const auto others = [&](const Pattern& name) {
    std::vector<std::size_t> columns = columns_named(layout.names, name);
    std::erase(columns, layout.delay);
    return columns;
  };
  const auto first = [&](const Pattern& name) {
    const std::vector<std::size_t> columns = others(name);
    return columns.empty() ? std::nullopt : std::optional(columns.front());
  };
  layout.lost = first(lost_name);
  layout.status = first(status_name);
  layout.answered = first(answered_name);
  layout.loss_figure = first(loss_name);
  if (layout.loss_figure && radio_loss_name.finds(layout.names[*layout.loss_figure])) layout.loss_figure.reset();
  layout.sequence = first(sequence_name);
  layout.hosts = others(host_name);
  // A date and a time of day may have a column each.
  static const Pattern only_a_date(R"(\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4})");
  for (const std::size_t column : others(time_name)) {
    // A row of units says nothing of what the cells hold.
    const std::string cell = column < row.size() && delay_cell(row[layout.delay]) ? row[column] : "";
    const bool is_word = !delay_cell(cell) && cell.find_first_of("0123456789") == std::string::npos;
    if ((is_word && !surely_a_time.matches(layout.names[column])) || not_a_time.finds(layout.names[column])) continue;
    auto& found = only_a_date.matches(cell) ? layout.date : layout.time;
    if (!found) found = column;
  }
  if (!layout.time) std::swap(layout.time, layout.date);
}

/// A line that says "timeout" starts a list only if a delay follows. Otherwise it is from some other tool's log.
bool starts_list(TraceLines lines) {
  do {
    const std::optional<DelayCell> delay = delay_cell(split_cells(lines.line(), single_column)[0]);
    if (delay ? !delay->number.empty() : !lines.line().starts_with('#')) return delay.has_value();
  } while (lines.next());
  return false;
}

/// The layout, if the line at `header`, split that way, names a delay. If `strict`, the row below must have one there.
std::optional<TableLayout> layout_with(const TraceLines& header, const TraceLines& first_row, char separator,
                                       const std::string& chosen, bool strict) {
  static const std::array<std::pair<Pattern, Trace::Kind>, 4> delay_names{
      {{R"((?:^|[^a-z])s?rtt|round.?trip|^icmp\.resptime$)", Trace::Kind::round_trip},
       {R"((?:^|[^a-z])owd|one.?way)", Trace::Kind::one_way},
       {R"(delay|latency|(?:^|[^a-z])(?:lag|ping)(?:$|[^a-z]|ms|time))", Trace::Kind::delay},
       {"", Trace::Kind::delay}}};
  static const Pattern not_a_delay(R"(var|dev|jitter|count|(?:^|[^a-z])(?:id|no|seq)(?:$|[^a-z]))");

  const std::string_view line = header.line();
  TableLayout layout{separator, split_cells(line.substr(line.starts_with('#') ? 1 : 0), separator)};
  const std::vector<std::string> row = split_row(first_row, separator, layout.names.size());
  if (separator != single_column && layout.names.size() < 2) return std::nullopt;
  // Otherwise "time_s,value" would head a list with decimal commas.
  const auto has_comma = [](const std::string& cell) { return cell.find(',') != std::string::npos; };
  if (separator == single_column && has_comma(layout.names[0]) && has_comma(row[0])) return std::nullopt;
  // Some other tool's summary, such as "min-rtt=40ms".
  if (!strict && line.find('=') != std::string_view::npos) return std::nullopt;
  if (separator == ' ' && row.size() != layout.names.size()) return std::nullopt;

  // The least or greatest delay, such as TCP's min_rtt, must not be taken for the delay beside it.
  static const Pattern extreme(R"((?:^|[^a-z])(?:min|max)(?:imum)?(?:$|[^a-z]|rtt))");
  const auto is_plain = [&](const std::string& name) {
    return delay_names[2].first.finds(name) && !extreme.finds(name) && !not_a_delay.finds(name);
  };
  const bool skips_extremes = chosen.empty() && std::ranges::any_of(layout.names, is_plain);

  // The last name, which any matches, is only for a column that the user chose.
  for (const auto& [pattern, kind] : std::span(delay_names).first(delay_names.size() - (chosen.empty() ? 1 : 0))) {
    std::vector<std::size_t> columns = columns_named(layout.names, pattern);
    std::erase_if(columns, [&](std::size_t column) {
      const std::string& name = layout.names[column];
      const bool is_other = chosen.empty() ? separator != single_column && not_a_delay.finds(name) : name != chosen;
      return is_other || (skips_extremes && extreme.finds(name)) || column >= row.size() ||
             (strict && !delay_cell(row[column]));
    });
    if (columns.empty() || (columns.size() > 1 && !strict)) continue;
    if (columns.size() > 1) {
      header.fail(fmt::format("both '{}' and '{}' could be the delay; choose one with {}", layout.names[columns[0]],
                              layout.names[columns[1]], option_names("column")));
    }
    layout.delay = columns[0];
    const bool by_ping = kind == Trace::Kind::delay && layout.names[layout.delay].find("ping") != std::string::npos;
    layout.kind = by_ping ? Trace::Kind::round_trip : kind;
    name_other_columns(layout, row);
    return layout;
  }
  // A list's heading may give only the unit.
  const bool heads_list = separator == single_column && unit_in_name_ms(layout.names[0]) && starts_list(first_row);
  return heads_list && chosen.empty() ? std::optional(layout) : std::nullopt;
}

/// For rows of numbers with no header, of which the user chose a column by its number.
std::optional<TableLayout> numbered_layout(const TraceLines& first_row, const std::string& chosen) {
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    TableLayout layout{separator, split_cells(first_row.line(), separator)};
    const std::optional<double> number = decimal_number(chosen);
    if (layout.names.size() < 2 || !(number >= 1 && number <= static_cast<double>(layout.names.size()))) continue;
    layout.delay = static_cast<std::size_t>(*number) - 1;
    if (!delay_cell(layout.names[layout.delay])) continue;
    for (std::size_t column = 0; column < layout.names.size(); ++column)
      layout.names[column] = fmt::format("#{}", column + 1);
    return layout;
  }
  return std::nullopt;
}

/// Past comments and rules. The header itself if there is none.
TraceLines row_below(const TraceLines& header) {
  for (TraceLines row = header; row.next();) {
    if (!row.line().starts_with('#') && !is_rule(row.line())) return row;
  }
  return header;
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

std::vector<std::string> split_row(const TraceLines& lines, char separator, std::size_t columns) {
  std::vector<std::string> cells = split_cells(lines.line(), separator);
  if (separator != ' ' || cells.size() >= columns) return cells;
  std::string tabbed(lines.padded_line());
  std::ranges::replace(tabbed, ' ', '\t');
  std::vector<std::string> with_empty = split_cells(tabbed, '\t');
  if (with_empty.size() == columns + 1 && with_empty.back().empty()) with_empty.pop_back();
  return with_empty.size() == columns ? with_empty : cells;
}

bool is_rule(std::string_view line) {
  static const Pattern rule(R"(^[|+: ]*--)");
  return rule.finds(line);
}

std::optional<double> unit_in_name_ms(std::string_view name) {
  // A unit may be joined to the word before it, but the "s" of "delays" or "player's" is none.
  static const RE2 word(R"(([a-z]*(?:rtt|owd|delay|latency|ping|stamp|time|trip|elapsed|'))?([a-z\x80-\xff]+))",
                        RE2::Latin1);
  re2::StringPiece rest(name);
  std::optional<double> unit_ms;
  for (std::string stem, letters; RE2::FindAndConsume(&rest, word, &stem, &letters);) {
    if (time_unit_ms(letters) && (stem.empty() || letters != "s")) unit_ms = time_unit_ms(letters);
  }
  return unit_ms;
}

std::optional<DelayCell> delay_cell(std::string_view cell) {
  if (const std::optional<double> value = decimal_number(cell)) {
    return *value == -1 ? DelayCell{} : DelayCell{std::string(cell)};
  }
  // Marks of thousands are plain to see when a decimal mark of another kind follows.
  static const Pattern grouped(R"(^(\d{1,3})(?:,(\d{3}\.\d+)|\.(\d{3},\d+)|[ '\xa0](\d{3}(?:[.,]\d+)?))$)");
  if (std::array<std::string, 4> parts; grouped.finds(cell, &parts[0], &parts[1], &parts[2], &parts[3])) {
    std::string number = parts[0] + parts[1] + parts[2] + parts[3];
    if (decimal_number(number)) return DelayCell{std::move(number)};
  }
  static const Pattern loss(
      R"(|\*|-+|#?n/?a|nan|null|none|inf|lost|loss|drop(?:ped)?|time.?out|(?:request )?timed out\.?)");
  if (loss.matches(cell)) return DelayCell{};
  const std::string_view number = cell.substr(0, cell.find_first_not_of("0123456789.,"));
  std::string_view unit = cell.substr(number.size());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  const std::optional<double> unit_ms = time_unit_ms(unit);
  if (!unit_ms || !decimal_number(number)) return std::nullopt;
  return DelayCell{std::string(number), unit_ms};
}

TableLayout find_layout(TraceLines& lines, const std::string& column) {
  const std::string chosen = split_cells(column, single_column)[0];
  constexpr int max_title_lines = 100;
  // A header above a first row that is no delay. If nothing better follows, reading on from it shows the fault.
  std::optional<std::pair<TraceLines, TableLayout>> doubtful;
  std::string title;
  for (int titles = 0; titles <= max_title_lines; ++titles) {
    TraceLines header = lines;
    if (!header.next()) break;
    const std::string whole = split_cells(header.line(), single_column)[0];
    if (std::optional<TableLayout> layout = numbered_layout(header, chosen)) return std::move(*layout);
    const bool is_value = !is_rule(whole) && (titles == 0 ? delay_cell(whole).has_value() : starts_list(header));
    static const Pattern row_of_numbers(R"([-+\d.e]+(?:[,;\s]+[-+\d.e]+)+)");
    if (is_value || row_of_numbers.matches(whole)) {
      if (doubtful || !chosen.empty()) break;
      if (is_value && (title.find(',') == std::string::npos || whole.find(',') == std::string::npos)) return {};
      header.fail("no header says which column is the delay; give its name or number with " + option_names("column"));
    }

    const TraceLines row = row_below(header);
    for (const bool strict : {true, false}) {
      for (const char separator : {'\t', ';', ',', '|', ' ', single_column}) {
        std::optional<TableLayout> layout = layout_with(header, row, separator, chosen, strict);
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
    title = whole;
    lines = header;
  }
  if (doubtful) {
    lines = doubtful->first;
    return std::move(doubtful->second);
  }
  if (!chosen.empty()) throw InputError(fmt::format("{}: no column '{}' holds delays", lines.name(), column));
  throw InputError(
      lines.name() +
      ": unknown format: not a log of ping, fping or irtt, a Mahimahi trace, a list of delays, or a table "
      "whose header names one (rtt_ms, one_way_ms, delay or latency). A table's column can be chosen with " +
      option_names("column"));
}

}  // namespace fairshot::harness
