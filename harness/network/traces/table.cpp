// Tables and lists of delays.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "messages/errors.hpp"
#include "network/traces/formats.hpp"
#include "network/traces/hosts.hpp"
#include "network/traces/series.hpp"
#include "network/traces/stamps.hpp"
#include "network/traces/table_layout.hpp"
#include "network/traces/timed_rows.hpp"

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

class TableReading {
 public:
  TableReading(TraceLines lines, const TraceOptions& options)
      : lines_(lines), options_(options), layout_(find_layout(lines_, options.column)), hosts_(options) {
    add_series_columns(layout_, lines_);
    const std::string name = has_header() ? layout_.names[layout_.delay] : "";
    // Wireshark gives TCP's round trips in seconds, and only for the packets that acknowledge another.
    const bool is_wiresharks = name.starts_with("tcp.analysis.");
    ignores_gaps_ = options.gaps.empty() ? is_wiresharks || name.starts_with("icmp.") : options.gaps == "ignore";
    unit_ms_ = !options.unit.empty() ? time_unit_ms(options.unit) : is_wiresharks ? 1000 : unit_in_name_ms(name);
    unit_is_known_ = unit_ms_.has_value();
    if (layout_.time) time_unit_ms_ = unit_in_name_ms(layout_.names[*layout_.time]);
    trace_ = {.format = layout_.separator == single_column ? "list" : "table", .kind = layout_.kind};
    if (has_header()) trace_.notes.push_back(fmt::format("delays are from the column '{}'", name));
  }

  Trace read() {
    while (lines_.next()) {
      cells_ = split_row(lines_, layout_.separator, layout_.names.size());
      if (is_sample()) read_row();
    }
    hosts_.finish(lines_.name());
    if (trace_.delays_ms.empty()) throw InputError(lines_.name() + ": there are no delays below the header");
    commas_.finish(has_header());
    if (!has_header() && !unit_is_known_) {
      if (std::optional<Trace> capacity = as_mahimahi(trace_.delays_ms, lines_.name())) return std::move(*capacity);
    }
    if (!unit_is_known_) check_milliseconds();
    if (out_of_range_) out_of_range_->first.check_delay(out_of_range_->second);
    if (has_totals_) trace_.notes.emplace_back("rows of totals are left out");
    if (options_.gaps != "ignore") check_zeros();
    place_in_time();
    if (options_.gaps != "ignore") check_losses();
    return std::move(trace_);
  }

 private:
  bool has_header() const { return !layout_.names.empty(); }
  std::string_view cell(std::optional<std::size_t> column) const {
    return column && *column < cells_.size() ? std::string_view(cells_[*column]) : std::string_view();
  }

  bool is_sample() {
    const std::string_view line = lines_.line();
    if (trace_.delays_ms.empty() && is_rule(line)) return false;
    static const Pattern spreadsheet_error("#n/a|#[a-z/0]+[!?]");
    if ((line.starts_with('#') && !spreadsheet_error.matches(cell(0))) || cells_ == layout_.names) return false;
    static const Pattern total("(?:(?:grand )?total|sum|mean|average|avg|median|min|max):?");
    if (layout_.delay > 0 && total.matches(cell(0))) {
      has_totals_ = true;
      return false;
    }
    const bool shifted = layout_.separator == ' ' ? cells_.size() < layout_.names.size()
                                                  : cells_.size() > layout_.names.size() && !cells_.back().empty();
    if (has_header() && (shifted || layout_.delay >= cells_.size())) {
      lines_.fail(fmt::format("the row has {} cells and the header {}", cells_.size(), layout_.names.size()));
    }
    if (ignores_gaps_ && cell(layout_.delay).empty()) return false;
    std::vector<std::string_view> host;
    host.reserve(layout_.hosts.size());
    for (const std::size_t column : layout_.hosts) host.push_back(cell(column));
    // A lost probe's row may not say who failed to answer.
    if (std::ranges::any_of(host, [](std::string_view part) { return part.empty() || part == "*"; })) host.clear();
    return hosts_.takes(host);
  }

  bool is_marked_lost() const {
    static const Pattern yes("1|yes|true.*"), no("0|no|false"),
        failure(".*(?:time.?d?.?out|lost|unreach|fail|error|drop).*");
    return (layout_.lost && yes.matches(cell(layout_.lost))) ||
           (layout_.answered && no.matches(cell(layout_.answered))) ||
           (layout_.status && failure.matches(cell(layout_.status)));
  }

  /// Adds the probes that this row's number skips. False for a duplicate reply.
  bool follow_sequence() {
    const std::optional<double> sequence = decimal_number(cell(layout_.sequence));
    if (!sequence) return true;
    if (sequence == last_sequence_) return false;
    std::vector<double>& delays_ms = trace_.delays_ms;
    if (last_sequence_) {
      // Numbers may wrap at 16 bits. Further from the end, a fall to the start is a new run.
      constexpr double wrap = 1 << 16, most_lost_at_wrap = 1000;
      double step = *sequence - *last_sequence_;
      if (step > -wrap && step <= most_lost_at_wrap - wrap) step += wrap;
      if (step < 0 && *sequence > 1) lines_.fail("the sequence number falls; sort the rows by it");
      ++(step == 1 ? single_steps_ : other_steps_);
      // Rows with no number may have taken some of the places.
      const std::size_t place =
          last_numbered_ + static_cast<std::size_t>(std::clamp<double>(step, 0, max_trace_samples));
      lines_.check_samples(place + 1);
      if (!ignores_gaps_ && place > delays_ms.size()) delays_ms.resize(place, lost_probe);
    }
    last_sequence_ = sequence;
    last_numbered_ = delays_ms.size();
    return true;
  }

  void read_row() {
    const std::optional<DelayCell> delay = delay_cell(cell(layout_.delay));
    if (!delay) lines_.fail(fmt::format("'{}' is not a delay", cell(layout_.delay).substr(0, 40)));
    std::vector<double>& delays_ms = trace_.delays_ms;
    if (layout_.sequence && !follow_sequence()) return;
    if (const std::optional<double> at_s = row_time_s()) stamps_.push_back({delays_ms.size(), *at_s});

    static const Pattern nonzero(R"(^[\d.,]*[1-9])");
    reports_loss_ = reports_loss_ || (layout_.loss_figure && nonzero.finds(cell(layout_.loss_figure)));
    double delay_ms = lost_probe;
    if (!delay->number.empty() && !is_marked_lost()) {
      commas_.add(lines_, delay->number);
      unit_is_known_ = unit_is_known_ || delay->unit_ms;
      delay_ms = *decimal_number(delay->number) * delay->unit_ms.value_or(unit_ms_.value_or(1));
      if (!out_of_range_ && (delay_ms < 0 || delay_ms > max_trace_delay_ms)) out_of_range_.emplace(lines_, delay_ms);
    }
    delays_ms.push_back(delay_ms);
    lines_.check_samples(delays_ms.size());
  }

  /// Without a unit in its name, a number is in seconds, or in the unit that makes it a date of our era.
  std::optional<double> row_time_s() {
    static const RE2 digits_alone(R"(^(20\d\d)([01]\d)([0-3]\d)[t_ -]?([0-2]\d)([0-5]\d)([0-5]\d)(\D|$))");
    std::string text(cell(layout_.time));
    if (text.starts_with("20")) RE2::Replace(&text, digits_alone, R"(\1-\2-\3 \4:\5:\6\7)");
    const std::optional<DelayCell> number = delay_cell(text);
    if (number && number->number.empty()) return std::nullopt;
    std::optional<double> time_s = number ? decimal_number(number->number) : std::nullopt;
    if (time_s) {
      const std::optional<double> unit_ms = number->unit_ms ? number->unit_ms : time_unit_ms_;
      time_is_bare_ = !unit_ms && *time_s < 1e8;
      *time_s /= unit_ms ? 1000 / *unit_ms : *time_s > 1e17 ? 1e9 : *time_s > 1e14 ? 1e6 : *time_s > 1e11 ? 1e3 : 1;
    } else {
      time_s = stamp_reader_.clock_s(fmt::format("{} {}", cell(layout_.date), text));
    }
    if (time_s && std::abs(*time_s) < 1e12) return time_s;
    if (options_.interval_ms) return std::nullopt;
    lines_.fail(fmt::format("'{}' is not a time; write times as 2026-01-05 17:40:00.5 or as seconds, or give {}",
                            text.substr(0, 40), option_names("interval")));
  }

  /// Delays with no unit are milliseconds, unless they are too small or too large for that.
  void check_milliseconds() {
    std::vector<double> answers = trace_.delays_ms;
    std::erase_if(answers, [](double delay) { return delay <= 0 || delay == lost_probe; });
    const double median = answers.empty() ? 1 : quantile(std::move(answers), 0.5);
    if (median < 1 || median >= 3000) {
      throw InputError(fmt::format("{}: delays such as {} may be {}; say which with {}", lines_.name(), median,
                                   median < 1 ? "seconds or milliseconds" : "milliseconds, microseconds or nanoseconds",
                                   option_names("unit")));
    }
    trace_.notes.emplace_back("the file gives no unit, so milliseconds are assumed");
  }

  /// Many scripts write 0 for a timeout. A one-way delay may be counted from its least.
  void check_zeros() {
    std::vector<double>& delays_ms = trace_.delays_ms;
    const auto is_near_zero = [](double delay_ms) { return delay_ms > 0 && delay_ms < 5; };
    const std::size_t zeros = std::ranges::count(delays_ms, 0);
    if (zeros == 0 || zeros == delays_ms.size() || trace_.kind == Trace::Kind::one_way ||
        std::ranges::any_of(delays_ms, is_near_zero)) {
      return;
    }
    if (options_.gaps.empty()) refuse_gaps(lines_.name(), "some delays are 0, far below the rest, and may be timeouts");
    std::ranges::replace(delays_ms, 0.0, lost_probe);
  }

  /// Against the table's own numbers and figures.
  void check_losses() const {
    if (options_.gaps.empty() && !ignores_gaps_ && single_steps_ == 0 && other_steps_ >= 10) {
      refuse_gaps(lines_.name(), "the sequence numbers never rise by 1, so those that they skip may not be probes");
    }
    if (reports_loss_ && std::ranges::count(trace_.delays_ms, lost_probe) == 0) {
      throw InputError(fmt::format(
          "{}: the column '{}' reports loss, but no probe is marked as lost; to replay the delays alone, say 'ignore' "
          "with {}",
          lines_.name(), layout_.names[*layout_.loss_figure], option_names("gaps")));
    }
  }

  void settle_bare_times() {
    const double span = std::abs(stamps_.back().at_s - stamps_.front().at_s);
    const double step = span / static_cast<double>(stamps_.back().probe - stamps_.front().probe);
    const std::string& name = layout_.names[*layout_.time];
    // A spreadsheet counts dates in days since 1900.
    if (stamps_.back().at_s > 35'000 && stamps_.back().at_s < 80'000 && (step < 0.001 || name.starts_with("date"))) {
      for (Stamp& stamp : stamps_) stamp.at_s *= 86'400;
    } else if (step >= 10 && !options_.interval_ms && !name.starts_with("frame.")) {
      throw InputError(
          fmt::format("{}: the column '{}' may count seconds or milliseconds; head it time_s or time_ms, or give {}",
                      lines_.name(), name, option_names("interval")));
    }
  }

  /// For rows that have times and no numbers.
  void order_and_fill() {
    std::vector<TimedRow> rows = timed_rows(trace_.delays_ms, stamps_);
    order_rows(rows, lines_.name());
    if (!ignores_gaps_) add_missing_rows(rows, options_.gaps == "loss", lines_.name());
    if (const std::size_t added = rows.size() - trace_.delays_ms.size(); added > 0) {
      trace_.notes.push_back(fmt::format("rows that the times skip, and that count as lost: {}", added));
    }
    trace_.delays_ms.clear();
    stamps_.clear();
    for (const TimedRow& row : rows) {
      stamps_.push_back({trace_.delays_ms.size(), row.at_s});
      trace_.delays_ms.push_back(row.delay_ms);
    }
  }

  void place_in_time() {
    if (stamps_.size() > 1 && time_is_bare_) settle_bare_times();
    if (stamps_.size() > 1 && !last_sequence_) order_and_fill();
    // A loss may be stamped when its probe left or when it was given up, so only the answers around it are trusted.
    std::erase_if(stamps_, [&](const Stamp& stamp) {
      return trace_.delays_ms[stamp.probe] == lost_probe && stamp.probe > 0 &&
             stamp.probe + 1 < trace_.delays_ms.size();
    });
    space_probes(trace_, stamps_, 100);
  }

  TraceLines lines_;
  const TraceOptions& options_;
  TableLayout layout_;
  HostChoice hosts_;
  StampReader stamp_reader_;
  CommaCheck commas_;
  std::optional<double> unit_ms_, time_unit_ms_, last_sequence_;
  bool unit_is_known_ = false, ignores_gaps_ = false, time_is_bare_ = false, has_totals_ = false, reports_loss_ = false;
  std::size_t last_numbered_ = 0, single_steps_ = 0, other_steps_ = 0;
  std::optional<std::pair<TraceLines, double>> out_of_range_;  ///< No fault if the file turns out to be Mahimahi's.
  std::vector<std::string> cells_;
  std::vector<Stamp> stamps_;
  Trace trace_;
};

}  // namespace

Trace read_table(TraceLines lines, const TraceOptions& options) { return TableReading(lines, options).read(); }

}  // namespace fairshot::harness
