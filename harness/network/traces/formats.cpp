#include "network/traces/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "messages/errors.hpp"
#include "score/logs/csv_cells.hpp"

namespace fairshot::harness {

bool TraceLines::next() {
  constexpr std::size_t max_line_bytes = 1 << 16;
  while (!rest_.empty()) {
    const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
    padded_line_ = line_ = {rest_.begin(), end};
    rest_.remove_prefix(line_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    if (line_.size() > max_line_bytes) fail(fmt::format("the line is over the limit of {} bytes", max_line_bytes));
    // A spreadsheet saves an empty row as its separators, and DOS ends a file with a control character.
    if (line_.find_first_not_of(" \t,;\"\x1a") == std::string_view::npos) continue;
    // Tabs stay, since they may part empty cells.
    line_.remove_prefix(line_.find_first_not_of(' '));
    line_ = line_.substr(0, line_.find_last_not_of(' ') + 1);
    return true;
  }
  return false;
}

void TraceLines::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", *name_, number_, cause));
}

void TraceLines::fail_footer(std::size_t sent, std::size_t received, std::size_t probes, std::size_t replies) const {
  fail(fmt::format("the footer counts {} probes and {} replies, but the lines above it show {} and {}", sent, received,
                   probes, replies));
}

void TraceLines::check_samples(std::size_t count) const {
  if (count > max_trace_samples) fail(fmt::format("the trace is over the limit of {} samples", max_trace_samples));
}

void TraceLines::check_delay(double delay_ms) const {
  if (delay_ms < 0 || delay_ms > max_trace_delay_ms) {
    fail(fmt::format("a delay of {} ms is outside 0 to {} ms; is its unit right?", delay_ms, max_trace_delay_ms));
  }
}

std::optional<double> decimal_number(std::string_view text) { return real_in_cell(text, ';'); }

std::optional<double> time_unit_ms(std::string_view word) {
  if (word == "ms") return 1;
  static const std::array<std::pair<Pattern, double>, 4> units{
      {{"msecs?|millis|milliseconds?", 1},
       {"s|secs?|seconds?", 1e3},
       {R"((?:u|\xc2?\xb5|\xce\xbc)(?:s|secs?)|micros|microseconds?)", 1e-3},
       {"ns|nsecs?|nanos|nanoseconds?", 1e-6}}};
  for (const auto& [pattern, ms] : units) {
    if (pattern.matches(word)) return ms;
  }
  return std::nullopt;
}

std::string option_names(std::string_view option) {
  return fmt::format("--{0} (in a link, trace_{0}{1})", option, option == "interval" ? "_ms" : "");
}

void refuse_gaps(const std::string& file, std::string_view doubt) {
  throw InputError(fmt::format("{}: {}; say 'loss' or 'ignore' with {}", file, doubt, option_names("gaps")));
}

}  // namespace fairshot::harness
