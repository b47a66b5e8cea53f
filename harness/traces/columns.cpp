// Tables and lists of delays, and Mahimahi traces, which are lists too.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/support/input_error.hpp"
#include "harness/traces/formats.hpp"
#include "harness/traces/table_layout.hpp"

namespace fairshot::harness {
namespace {

/// Commas are read as decimal ones. This refuses a column in which they may well be something else.
class CommaCheck {
 public:
  void add(const TraceLines& lines, std::string_view number) {
    const std::size_t comma = number.find(',');
    if (comma == std::string_view::npos) {
      (number.find('.') == std::string_view::npos ? whole_numbers_ : points_) = true;
      return;
    }
    if (!first_) first_ = lines;
    all_thousands_ = all_thousands_ && number.size() - comma == 4;
    const double before = decimal_number(number.substr(0, comma)).value_or(0);
    rising_ = rising_ && before > last_before_;
    last_before_ = before;
    ++commas_;
  }

  void finish(bool has_header) const {
    if (!first_) return;
    if (!has_header && (points_ || (rising_ && commas_ > 2 && !whole_numbers_))) {
      first_->fail("the comma may be a decimal one or part two columns; add a header, such as time_s,rtt_ms");
    }
    if (points_ || (all_thousands_ && whole_numbers_)) {
      first_->fail("the comma may be a decimal one or mark thousands; write the delays with a decimal point only");
    }
  }

 private:
  std::optional<TraceLines> first_;
  bool points_ = false, whole_numbers_ = false, all_thousands_ = true, rising_ = true;
  double last_before_ = -1;
  std::size_t commas_ = 0;
};

/// Without a unit in its name, a time is in seconds, or in the unit that makes it a date of our era.
std::optional<double> sent_time_s(std::string_view cell, std::optional<double> unit_ms) {
  const std::optional<double> value = decimal_number(cell);
  if (!value) return time_of_day_s(cell);
  if (unit_ms) return *value * *unit_ms / 1000;
  return *value / (*value > 1e17 ? 1e9 : *value > 1e14 ? 1e6 : *value > 1e11 ? 1e3 : 1);
}

/// Whole numbers that never fall are Mahimahi's times, unless there are too few to tell them from delays.
std::optional<Trace> as_mahimahi(const std::vector<double>& values, const std::string& name) {
  const auto is_time = [](double value) { return value >= 0 && value < 4e9 && value == std::floor(value); };
  if (!std::all_of(values.begin(), values.end(), is_time) || !std::is_sorted(values.begin(), values.end()) ||
      values.back() == 0) {
    return std::nullopt;
  }
  const bool named_so = name.ends_with(".up") || name.ends_with(".down") || name.ends_with(".mahi");
  const bool starts_near_zero = values.size() >= 10 && values.front() <= values.back() / 10;
  if (!named_so && !starts_near_zero) {
    if (values.size() > 1 && values.back() <= 2 * values.front()) return std::nullopt;
    throw InputError(name +
                     ": these rising whole numbers may be delays or a Mahimahi trace; add a first line 'rtt_ms' for "
                     "delays, or end the file's name in .up, .down or .mahi");
  }
  Trace trace{.format = "mahimahi", .kind = Trace::Kind::capacity};
  trace.opportunities_ms.assign(values.begin(), values.end());
  return trace;
}

/// A Mahimahi trace with a line out of order must not pass for a list of ever longer delays.
void refuse_nearly_sorted(const std::vector<double>& values, const std::string& name) {
  std::size_t falls = 0;
  for (std::size_t i = 1; i < values.size(); ++i) falls += values[i] < values[i - 1] ? 1 : 0;
  const auto fall = std::is_sorted_until(values.begin(), values.end());
  if (falls == 0 || falls * 200 > values.size() || values.back() == lost_probe || values.back() < 1000 ||
      values.back() < 100 * values.front()) {
    return;
  }
  throw InputError(
      fmt::format("{}: value {} ({}) is below the one before; a Mahimahi trace's times must not fall, and "
                  "a list of delays like this needs a first line 'rtt_ms'",
                  name, fall - values.begin() + 1, *fall));
}

}  // namespace

Trace read_columns(TraceLines lines) {
  const TableLayout layout = find_layout(lines);
  const bool has_header = !layout.names.empty();
  const std::optional<double> unit_ms = has_header ? unit_in_name_ms(layout.names[layout.delay]) : std::nullopt;
  const std::optional<double> time_unit = layout.time ? unit_in_name_ms(layout.names[*layout.time]) : std::nullopt;

  Trace trace{.format = layout.separator == single_column ? "list" : "table", .kind = layout.kind};
  std::vector<double>& delays_ms = trace.delays_ms;
  Pace pace;
  CommaCheck commas;
  bool unit_known = unit_ms.has_value();
  double last_sequence = lost_probe, last_sent_s = 0;
  std::optional<std::pair<TraceLines, double>> out_of_range;  // No fault if the file turns out to be Mahimahi's.

  while (lines.next()) {
    if (lines.line().starts_with("--") && delays_ms.empty()) continue;
    const std::vector<std::string> cells = split_cells(lines.line(), layout.separator);
    if ((lines.line().starts_with('#') && cells[0] != "#n/a") || cells == layout.names) continue;
    static const RE2 summary_row("(?:grand )?total:?|sum|mean|average|avg|median|min|max");
    if (layout.delay > 0 && !cells.empty() && RE2::FullMatch(cells[0], summary_row)) {
      if (trace.notes.empty()) trace.notes.push_back(fmt::format("the row '{}' and its like are left out", cells[0]));
      continue;
    }
    const auto cell = [&](std::optional<std::size_t> column) {
      return column && *column < cells.size() ? std::string_view(cells[*column]) : std::string_view();
    };
    const bool shifted = layout.separator == ' ' ? cells.size() < layout.names.size()
                                                 : cells.size() > layout.names.size() && !cells.back().empty();
    if (has_header && (shifted || layout.delay >= cells.size())) {
      lines.fail(fmt::format("the row has {} cells and the header {}", cells.size(), layout.names.size()));
    }
    const std::optional<DelayCell> delay = delay_cell(cell(layout.delay));
    if (!delay) lines.fail(fmt::format("'{:.40}' is not a delay", cell(layout.delay)));

    if (const std::optional<double> sequence = decimal_number(cell(layout.sequence))) {
      if (*sequence == last_sequence) continue;  // A duplicate reply.
      if (*sequence<last_sequence&& * sequence> 1 && last_sequence != lost_probe) {
        lines.fail("the sequence number falls; sort the rows by it");
      }
      const double skipped = std::clamp<double>(*sequence - last_sequence - 1, 0, max_trace_samples);
      lines.check_samples(delays_ms.size() + static_cast<std::size_t>(skipped) + 1);
      delays_ms.resize(delays_ms.size() + static_cast<std::size_t>(skipped), lost_probe);
      last_sequence = *sequence;
    }
    if (layout.time) {
      if (const std::optional<double> sent_s = sent_time_s(cell(layout.time), time_unit)) {
        pace.add(delays_ms.size(), *sent_s);
        last_sent_s = *sent_s;
      }
    }
    const std::string_view lost = cell(layout.lost);
    double delay_ms = lost_probe;
    if (!delay->number.empty() && lost != "1" && lost != "yes" && !lost.starts_with("true")) {
      commas.add(lines, delay->number);
      unit_known = unit_known || delay->unit_ms;
      delay_ms = *decimal_number(delay->number) * delay->unit_ms.value_or(unit_ms.value_or(1));
      if (!out_of_range && (delay_ms < 0 || delay_ms > max_trace_delay_ms)) out_of_range.emplace(lines, delay_ms);
    }
    delays_ms.push_back(delay_ms);
    lines.check_samples(delays_ms.size());
  }
  commas.finish(has_header);

  if (!has_header && !unit_known && !delays_ms.empty()) {
    if (std::optional<Trace> capacity = as_mahimahi(delays_ms, lines.name())) return std::move(*capacity);
    refuse_nearly_sorted(delays_ms, lines.name());
  }
  if (out_of_range) out_of_range->first.check_delay(out_of_range->second);
  if (!unit_known) {
    const auto below_one =
        std::count_if(delays_ms.begin(), delays_ms.end(), [](double ms) { return ms > 0 && ms < 1; });
    if (2 * static_cast<std::size_t>(below_one) > delays_ms.size()) {
      throw InputError(lines.name() + ": delays below 1 may be seconds or milliseconds; head them rtt_s or rtt_ms");
    }
    trace.notes.emplace_back("the file gives no unit, so milliseconds are assumed");
  }
  if (has_header) trace.notes.push_back(fmt::format("delays are from the column '{}'", layout.names[layout.delay]));
  pace.settle(trace, 100);
  // A spreadsheet counts dates in days since 1900.
  if (!time_unit && last_sent_s > 35'000 && last_sent_s < 80'000 && trace.interval_ms < 1) trace.interval_ms *= 86'400;
  return trace;
}

}  // namespace fairshot::harness
