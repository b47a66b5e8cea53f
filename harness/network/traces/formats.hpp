// The reader of each trace format, and what they share.
#pragma once

#include <re2/re2.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "network/traces/trace.hpp"

namespace fairshot::harness {

/// A regular expression over bytes, since a translated tool may write in any code page.
class Pattern {
 public:
  Pattern(const char* expression) : expression_(expression, RE2::Latin1) {}
  explicit Pattern(const std::string& expression) : Pattern(expression.c_str()) {}

  template <typename... Groups>
  bool finds(std::string_view text, Groups*... groups) const {
    return RE2::PartialMatch(text, expression_, groups...);
  }
  bool matches(std::string_view text) const { return RE2::FullMatch(text, expression_); }

 private:
  RE2 expression_;
};

/// Walks the lines of a trace that are not blank.
class TraceLines {
 public:
  TraceLines(std::string_view text, const std::string& name) : rest_(text), name_(&name) {}

  bool next();
  /// Without the space around it.
  std::string_view line() const { return line_; }
  std::string_view padded_line() const { return padded_line_; }
  const std::string& name() const { return *name_; }
  /// Throws an `InputError` that names the file and this line.
  [[noreturn]] void fail(std::string_view cause) const;
  /// Of a footer that counts `sent` and `received`, below lines that show other numbers.
  [[noreturn]] void fail_footer(std::size_t sent, std::size_t received, std::size_t probes, std::size_t replies) const;
  /// Fails if a trace may not have that many samples, or that delay.
  void check_samples(std::size_t count) const;
  void check_delay(double delay_ms) const;

 private:
  std::string_view rest_, padded_line_, line_;
  const std::string* name_;
  std::size_t number_ = 0;
};

/// A finite number with a decimal point or comma, and nothing else.
std::optional<double> decimal_number(std::string_view text);
/// How many milliseconds "ms", "usec", "seconds" and their like are.
std::optional<double> time_unit_ms(std::string_view word);
/// A member of `TraceOptions` as the command and a scenario spell it, for a message.
std::string option_names(std::string_view option);
/// For something that may or may not be loss, when `TraceOptions::gaps` does not say.
[[noreturn]] void refuse_gaps(const std::string& file, std::string_view doubt);

/// Ping on Linux, BusyBox and macOS, fping, and irtt's console.
bool is_numbered_ping_line(std::string_view line);
Trace read_numbered_ping(TraceLines lines, const TraceOptions& options);

bool is_windows_ping_line(std::string_view line);
Trace read_windows_ping(TraceLines lines, const TraceOptions& options);

Trace read_irtt(std::string_view text, const std::string& name);

/// A table, a plain list of delays, or a Mahimahi trace.
Trace read_table(TraceLines lines, const TraceOptions& options);
/// Nothing if a bare list's values are delays. Throws if they could be either.
std::optional<Trace> as_mahimahi(const std::vector<double>& values, const std::string& name);

}  // namespace fairshot::harness
