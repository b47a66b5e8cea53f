// The reader of each trace format, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/traces/trace.hpp"

namespace fairshot::harness {

/// Walks the lines of a trace that are not blank.
class TraceLines {
 public:
  TraceLines(std::string_view text, const std::string& name) : rest_(text), name_(&name) {}

  bool next();
  /// Without the space around it.
  std::string_view line() const { return line_; }
  const std::string& name() const { return *name_; }
  /// Throws an `InputError` that names the file and this line.
  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails if a trace may not have that many samples, or that delay.
  void check_samples(std::size_t count) const;
  void check_delay(double delay_ms) const;

 private:
  std::string_view rest_, line_;
  const std::string* name_;
  std::size_t number_ = 0;
};

/// Finds the time between probes from when some of them were sent.
class Pace {
 public:
  void add(std::size_t probe, double sent_s);
  /// Sets the trace's interval, to `assumed_ms` if too little is known.
  void settle(Trace& trace, double assumed_ms) const;

 private:
  struct Step {
    double probes, seconds;
  };
  std::vector<Step> steps_;
  std::optional<std::size_t> last_probe_;
  double last_sent_s_ = 0;
};

/// A finite number with a decimal point or comma, and nothing else.
std::optional<double> decimal_number(std::string_view text);
/// The seconds since midnight of the first "HH:MM:SS" or "HH:MM:SS.fraction" in the text.
std::optional<double> time_of_day_s(std::string_view text);

/// Nothing if no line near the start is one of ping's.
std::optional<Trace> read_ping_log(TraceLines lines);
Trace read_irtt(std::string_view text, const std::string& name);
/// A table with a header, a plain list of delays, or a Mahimahi trace.
Trace read_columns(TraceLines lines);

}  // namespace fairshot::harness
