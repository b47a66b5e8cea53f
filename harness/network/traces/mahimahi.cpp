// Each line of a Mahimahi trace is the millisecond at which a packet may pass, so it looks like a list of delays.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "messages/errors.hpp"
#include "network/traces/formats.hpp"

namespace fairshot::harness {

std::optional<Trace> as_mahimahi(const std::vector<double>& values, const std::string& name) {
  const auto is_time = [](double value) { return value >= 0 && value < 4e9 && value == std::floor(value); };
  if (values.empty() || !std::ranges::all_of(values, is_time) || values.back() == 0) return std::nullopt;
  const double first = values.front(), last = values.back();

  if (const auto fall = std::ranges::is_sorted_until(values); fall != values.end()) {
    // A trace with a line out of order must not pass for ever longer delays.
    std::size_t falls = 0;
    for (std::size_t i = 1; i < values.size(); ++i) falls += values[i] < values[i - 1] ? 1 : 0;
    if (falls * 200 > values.size() || last < 1000 || last < 100 * first) return std::nullopt;
    throw InputError(fmt::format(
        "{}: value {} ({}) is below the one before; a Mahimahi trace's times must not fall, and delays need {}", name,
        fall - values.begin() + 1, *fall, option_names("unit")));
  }
  const bool named_so = name.ends_with(".up") || name.ends_with(".down") || name.ends_with(".mahi");
  const bool starts_near_zero = first <= 1 || (values.size() >= 10 && first <= last / 10);
  if (!named_so && !starts_near_zero) {
    if (values.size() > 1 && first > 4 && last <= 2 * first) return std::nullopt;
    throw InputError(fmt::format(
        "{}: these whole numbers never fall, so they may be delays or a Mahimahi trace; for delays give {}, and "
        "otherwise end the file's name in .up, .down or .mahi",
        name, option_names("unit")));
  }
  Trace trace{.format = "mahimahi", .kind = Trace::Kind::capacity};
  trace.opportunities_ms.assign(values.begin(), values.end());
  return trace;
}

}  // namespace fairshot::harness
