#include "network/traces/stamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "network/traces/formats.hpp"

namespace fairshot::harness {
namespace {

constexpr double day_s = 86'400;

std::optional<double> date_s(std::string_view text) {
  static const Pattern pattern(R"((?:^|\D)([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)(?:$|\D))");
  int year = 0;
  unsigned month = 0, day = 0;
  if (!pattern.finds(text, &year, &month, &day)) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
  if (!date.ok()) return std::nullopt;
  return day_s * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

bool in_whole_seconds(const std::vector<Stamp>& stamps) {
  return std::ranges::all_of(stamps, [](const Stamp& stamp) { return stamp.at_s == std::floor(stamp.at_s); });
}

/// From one stamp to the next.
struct StampStep {
  std::size_t first_probe;
  double probes, seconds;
  bool is_pause = false;  ///< The capture stopped, or the clock jumped.

  double pace_s() const { return std::abs(seconds) / probes; }
};

template <typename Counts>
double mean_pace_s(const std::vector<StampStep>& steps, Counts counts) {
  double probes = 0, seconds = 0;
  for (const StampStep& step : steps) {
    if (step.is_pause || !counts(step)) continue;
    probes += step.probes;
    seconds += step.seconds;
  }
  return probes > 0 ? seconds / probes : 0;
}

/// Gives each probe its own span, unless that would change little. Stamps are exact to `tick_s`.
void keep_own_times(Trace& trace, const std::vector<StampStep>& steps, double usual_s, double tick_s) {
  std::vector<double> spans_ms(trace.delays_ms.size(), 1000 * usual_s);
  bool has_wait = false;
  for (const StampStep& step : steps) {
    const double excess_s = step.seconds - step.probes * usual_s;
    if (step.is_pause || step.seconds <= 0 || std::abs(excess_s) <= tick_s) continue;
    const bool is_slow = excess_s > step.probes * usual_s / 2;
    has_wait = has_wait || (is_slow && excess_s > 2 * usual_s + tick_s);
    // It is for the lost probes that a tool waits, and not for the answered one before them.
    const bool waits = is_slow && step.probes > 1 && trace.delays_ms[step.first_probe + 1] == lost_probe;
    const double sharing = step.probes - (waits ? 1 : 0);
    std::fill_n(spans_ms.data() + step.first_probe + (waits ? 1 : 0), static_cast<std::size_t>(sharing),
                1000 * (step.seconds - (waits ? usual_s : 0)) / sharing);
  }
  const double duration_ms = std::accumulate(spans_ms.begin(), spans_ms.end(), 0.0);
  const double mean_ms = duration_ms / static_cast<double>(spans_ms.size());
  double drift_ms = 0, most_drift_ms = 0;
  for (const double span_ms : spans_ms)
    most_drift_ms = std::max(most_drift_ms, std::abs(drift_ms += span_ms - mean_ms));
  if (!has_wait && most_drift_ms <= 0.02 * duration_ms + mean_ms / 2) return;
  trace.spans_ms = std::move(spans_ms);
  trace.interval_ms = 1000 * usual_s;
}

}  // namespace

std::optional<double> StampReader::clock_s(std::string_view text) {
  // Not next to a colon or a hexadecimal digit, where it would be part of an IPv6 address.
  static const Pattern clock(R"((?i)(?:^|[^:[:xdigit:]])(\d?\d):(\d\d)(?::(\d\d))?([.,]\d{1,9})?(?: ?([ap])\.?m\b)?)"
                             R"((?: ?([-+]\d\d):?(\d\d))?(?:$|[^:[:xdigit:]]|: ))");
  int hours = 0, minutes = 0;
  std::string seconds, fraction, half, zone_hours, zone_minutes;
  std::optional<double> date = date_s(text);
  if (!first_date_s_) first_date_s_ = date;
  // Counting from the first date keeps more digits of a second.
  if (date && first_date_s_) *date -= *first_date_s_;
  if (!clock.finds(text, &hours, &minutes, &seconds, &fraction, &half, &zone_hours, &zone_minutes)) return date;
  const auto number = [](const std::string& digits) { return decimal_number(digits).value_or(0); };
  if (!half.empty()) hours = hours % 12 + (half == "p" || half == "P" ? 12 : 0);
  // A spreadsheet shortens a time with a fraction to its minutes and seconds.
  const bool has_hours = !seconds.empty() || fraction.empty();
  double time_s = (60 * hours + minutes) * (has_hours ? 60 : 1) + number(seconds + fraction);
  time_s -= 3600 * number(zone_hours) + std::copysign(60 * number(zone_minutes), number(zone_hours));
  const double period_s = has_hours ? day_s : 3600;
  time_s += date ? *date : period_s * std::round((last_s_.value_or(time_s) - time_s) / period_s);
  return last_s_ = time_s;
}

std::optional<double> StampReader::line_s(std::string_view line) {
  static const Pattern epoch(R"(^\[?(\d{9,10}(?:[.,]\d{1,9})?)(?:$|[\]:\s]))"), clock(R"(\d:\d\d:\d\d)");
  if (std::string digits; epoch.finds(line, &digits)) return decimal_number(digits);
  return clock.finds(line) ? clock_s(line) : std::nullopt;
}

void undo_round_trips(const Trace& trace, std::vector<Stamp>& stamps) {
  if (in_whole_seconds(stamps)) return;  // Too coarse to correct.
  for (Stamp& stamp : stamps) {
    const bool is_reply = stamp.probe < trace.delays_ms.size() && trace.delays_ms[stamp.probe] != lost_probe;
    if (is_reply) stamp.at_s -= trace.delays_ms[stamp.probe] / 1000;
  }
}

void space_probes(Trace& trace, const std::vector<Stamp>& stamps, double assumed_ms) {
  std::vector<StampStep> steps;
  std::vector<double> paces_s;
  for (std::size_t i = 1; i < stamps.size(); ++i) {
    steps.push_back({stamps[i - 1].probe, static_cast<double>(stamps[i].probe - stamps[i - 1].probe),
                     stamps[i].at_s - stamps[i - 1].at_s});
    if (steps.back().seconds != 0) paces_s.push_back(steps.back().pace_s());
  }
  const double median_s = paces_s.empty() ? 0 : quantile(paces_s, 0.5);
  const auto is_long = [&](std::size_t i) { return i < steps.size() && steps[i].pace_s() > 20 * median_s; };
  std::size_t pauses = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    // Long steps in a row are a slower pace, and one over lost probes is a timeout.
    const bool is_alone = !is_long(i - 1) && !is_long(i + 1) && steps[i].probes == 1;
    steps[i].is_pause = is_long(i) && (is_alone || steps[i].seconds < 0 || steps[i].pace_s() > 600);
    pauses += steps[i].is_pause ? 1 : 0;
  }
  if (pauses > 0) trace.notes.push_back(fmt::format("pauses and jumps of the clock that are left out: {}", pauses));

  const auto is_interval = [](double seconds) { return seconds >= 1e-8 && seconds <= 400 * day_s; };
  const double mean_s = mean_pace_s(steps, [](const StampStep&) { return true; });
  trace.interval_assumed = !is_interval(mean_s);
  trace.interval_ms = trace.interval_assumed ? assumed_ms : 1000 * mean_s;

  const bool is_coarse = 10 * paces_s.size() < 9 * steps.size();
  const double tick_s = is_coarse ? median_s : in_whole_seconds(stamps) ? 1 : 0;
  const double usual_s =
      mean_pace_s(steps, [&](const StampStep& step) { return step.seconds <= 1.5 * median_s * step.probes + tick_s; });
  if (!trace.interval_assumed && is_interval(usual_s)) keep_own_times(trace, steps, usual_s, tick_s);
}

double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace fairshot::harness
