#include "harness/traces/formats.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "harness/support/input_error.hpp"

namespace fairshot::harness {

bool TraceLines::next() {
  constexpr std::size_t max_line_bytes = 1 << 16;
  while (!rest_.empty()) {
    const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
    line_ = {rest_.begin(), end};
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

void TraceLines::check_samples(std::size_t count) const {
  if (count > max_trace_samples) fail(fmt::format("the trace is over the limit of {} samples", max_trace_samples));
}

void TraceLines::check_delay(double delay_ms) const {
  if (delay_ms < 0 || delay_ms > max_trace_delay_ms) {
    fail(fmt::format("a delay of {} ms is outside 0 to {} ms; is its unit right?", delay_ms, max_trace_delay_ms));
  }
}

void Pace::add(std::size_t probe, double sent_s) {
  if (last_probe_ && probe <= *last_probe_) return;
  if (last_probe_) steps_.push_back({static_cast<double>(probe - *last_probe_), sent_s - last_sent_s_});
  last_probe_ = probe;
  last_sent_s_ = sent_s;
}

void Pace::settle(Trace& trace, double assumed_ms) const {
  // The mean, since stamps may be coarser than the interval, but without pauses and jumps of the clock.
  std::vector<double> gaps_s;
  for (const Step& step : steps_) {
    if (step.seconds != 0) gaps_s.push_back(std::abs(step.seconds) / step.probes);
  }
  Step total{0, 0};
  if (!gaps_s.empty()) {
    const auto median = gaps_s.begin() + static_cast<std::ptrdiff_t>((gaps_s.size() - 1) / 2);
    std::nth_element(gaps_s.begin(), median, gaps_s.end());
    for (const Step& step : steps_) {
      if (std::abs(step.seconds) / step.probes > 20 * *median) continue;
      total.probes += step.probes;
      total.seconds += step.seconds;
    }
  }
  const double measured_ms = total.probes > 0 ? 1000 * total.seconds / total.probes : 0;
  trace.interval_assumed = !(measured_ms >= 1e-5 && measured_ms <= 86'400'000);
  trace.interval_ms = trace.interval_assumed ? assumed_ms : measured_ms;
}

std::optional<double> decimal_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::array<char, 64> digits{};
  if (text.size() > digits.size()) return std::nullopt;
  const char* end = std::replace_copy(text.begin(), text.end(), digits.data(), ',', '.');
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> time_of_day_s(std::string_view text) {
  // Not next to a colon or a hexadecimal digit, where it would be part of an IPv6 address.
  static const RE2 clock(R"((?:^|[^:[:xdigit:]])(\d?\d):(\d\d):(\d\d(?:[.,]\d{1,9})?)(?:$|[^:[:xdigit:]]|: ))");
  int hours = 0, minutes = 0;
  std::string seconds;
  if (!RE2::PartialMatch(text, clock, &hours, &minutes, &seconds)) return std::nullopt;
  return 3600 * hours + 60 * minutes + *decimal_number(seconds);
}

}  // namespace fairshot::harness
