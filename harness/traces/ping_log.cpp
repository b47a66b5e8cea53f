// The output of ping on Linux, BusyBox, macOS and Windows. Ping is translated, so the patterns lean on its punctuation
// and not on its words.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include "harness/traces/formats.hpp"

namespace fairshot::harness {
namespace {

struct PingPatterns {
  RE2 sequence{R"((?:icmp_[sr]eq[= ]|\bseq=)(\d{1,9})\b)"};
  // A translated unit may be in any code page, so any letters past ASCII will do where the time belongs.
  RE2 reply{R"(([=<])(\d{1,12}(?:[.,]\d{1,12})?)[ \x{a0}]?(?:ms|[^[:ascii:]]+(?: TTL|$)))"};
  RE2 epoch{R"(^\[?(\d{9,10}(?:[.,]\d{1,9})?)[\]: \t])"};
  RE2 unix_header{R"((?:^|\s)PING6?[ (].*\d)"};
  RE2 unix_footer{R"((?:^|\s)(\d{1,9}) [^\d,]+, \d+ [^\d,]+,.*%(?:.* (\d{1,12}) ?ms)?)"};
  RE2 windows_title{R"(:\s*$)"};
  RE2 windows_summary{R"( = \d)"};
  RE2 windows_sentence{R"(^[^#].*(?:\.|[^[:ascii:]])\s*$)"};
  RE2 windows_failure{R"((?i)timed out|unreachable|general failure|ttl expired)"};
};

const PingPatterns& ping_patterns() {
  static const PingPatterns patterns;
  return patterns;
}

std::optional<double> reply_ms(const TraceLines& lines) {
  std::string relation, number;
  if (!RE2::PartialMatch(lines.line(), ping_patterns().reply, &relation, &number)) return std::nullopt;
  // "time<1ms" is anywhere below the bound.
  const double rtt_ms = *decimal_number(number) / (relation == "<" ? 2 : 1);
  lines.check_delay(rtt_ms);
  return rtt_ms;
}

/// When a reply's probe was sent, from the stamp of `ping -D`, `--apple-time`, or a script.
std::optional<double> probe_sent_s(std::string_view line, double rtt_ms) {
  std::string epoch;
  const std::optional<double> stamp_s =
      RE2::PartialMatch(line, ping_patterns().epoch, &epoch) ? decimal_number(epoch) : time_of_day_s(line);
  // A stamp in whole seconds is too coarse to correct.
  if (!stamp_s || *stamp_s == std::floor(*stamp_s)) return stamp_s;
  return *stamp_s - rtt_ms / 1000;
}

/// Linux and macOS number their probes, and may say nothing of a lost one. A file may hold several runs.
class NumberedLog {
 public:
  Trace read(TraceLines lines) {
    const PingPatterns& patterns = ping_patterns();
    while (lines.next()) {
      std::int64_t number = 0;
      std::string took_ms;
      if (RE2::PartialMatch(lines.line(), patterns.sequence, &number)) {
        add_probe(lines, number);
      } else if (RE2::PartialMatch(lines.line(), patterns.unix_header)) {
        end_run();
        from_start_ = true;
      } else if (RE2::PartialMatch(lines.line(), patterns.unix_footer, &number, &took_ms)) {
        add_footer(lines, number, decimal_number(took_ms));
      }
    }
    end_run();
    pace_.settle(trace_, 1000);
    if (trace_.interval_assumed && footer_interval_ms_ > 0) {
      trace_.interval_ms = footer_interval_ms_;
      trace_.interval_assumed = false;
    }
    if (duplicates_ > 0) trace_.notes.push_back(fmt::format("duplicate replies left out: {}", duplicates_));
    if (runs_ > 1) trace_.notes.push_back(fmt::format("{} runs of ping are joined", runs_));
    return std::move(trace_);
  }

 private:
  void add_probe(const TraceLines& lines, std::int64_t number) {
    const std::optional<double> rtt_ms = reply_ms(lines);
    std::int64_t sequence = number;
    if (!answers_.empty()) {
      // Numbers wrap at 16 bits. A reply is far more likely to follow a long outage than to be very late.
      constexpr std::int64_t wrap = 1 << 16, latest = wrap / 8;
      sequence = highest_ + ((number - highest_ + latest) & (wrap - 1)) - latest;
      if (rtt_ms && restarts(lines.line(), number, sequence)) {
        end_run();
        sequence = number;
      }
    }
    if (answers_.empty()) lowest_ = highest_ = from_start_ ? std::min<std::int64_t>(sequence, 1) : sequence;
    lowest_ = std::min(lowest_, sequence);
    highest_ = std::max(highest_, sequence);
    lines.check_samples(trace_.delays_ms.size() + static_cast<std::size_t>(highest_ - lowest_ + 1));

    double& answer_ms = answers_.try_emplace(answers_.end(), sequence, lost_probe)->second;
    if (!rtt_ms) return;
    if (answer_ms != lost_probe) {
      ++duplicates_;
      return;
    }
    answer_ms = *rtt_ms;
    if (const std::optional<double> sent_s = probe_sent_s(lines.line(), *rtt_ms)) {
      pace_.add(trace_.delays_ms.size() + static_cast<std::size_t>(sequence - lowest_), *sent_s);
    }
  }

  /// Whether ping was started again, in a log filtered down to its replies.
  bool restarts(std::string_view line, std::int64_t number, std::int64_t sequence) const {
    if (number > 1 || line.find("DUP") != std::string_view::npos) return false;
    const auto earlier = answers_.find(sequence);
    const bool answered = earlier != answers_.end() && earlier->second != lost_probe;
    return (answered && highest_ - sequence > 2) || (sequence - highest_ > 1000);
  }

  /// Only the footer tells of probes lost at the very end.
  void add_footer(const TraceLines& lines, std::int64_t sent, std::optional<double> took_ms) {
    if (took_ms && sent > 1) footer_interval_ms_ = *took_ms / static_cast<double>(sent - 1);
    if (answers_.empty() && from_start_ && sent > 0) {
      answers_[1] = lost_probe;
      lowest_ = highest_ = 1;
    }
    if (!answers_.empty() && lowest_ <= 1) highest_ = std::max(highest_, lowest_ + sent - 1);
    lines.check_samples(trace_.delays_ms.size() + static_cast<std::size_t>(highest_ - lowest_ + 1));
    end_run();
  }

  void end_run() {
    from_start_ = false;
    if (answers_.empty()) return;
    const std::size_t first = trace_.delays_ms.size();
    trace_.delays_ms.resize(first + static_cast<std::size_t>(highest_ - lowest_ + 1), lost_probe);
    for (const auto& [sequence, rtt_ms] : answers_) {
      trace_.delays_ms[first + static_cast<std::size_t>(sequence - lowest_)] = rtt_ms;
    }
    answers_.clear();
    lowest_ = highest_ = 0;
    ++runs_;
  }

  Trace trace_{.format = "ping"};
  Pace pace_;
  std::map<std::int64_t, double> answers_;  ///< Of this run, by unwrapped sequence number.
  std::int64_t lowest_ = 0, highest_ = 0;
  bool from_start_ = false;  ///< The run's header was seen, so probes before its first reply were lost.
  double footer_interval_ms_ = 0;
  std::size_t duplicates_ = 0, runs_ = 0;
};

/// Windows prints one line for each probe: a reply, or a sentence that says why there was none.
Trace read_windows_log(TraceLines lines) {
  const PingPatterns& patterns = ping_patterns();
  Trace trace{.format = "ping"};
  Pace pace;
  bool among_probes = false;
  while (lines.next()) {
    const std::string_view line = lines.line();
    if (const std::optional<double> rtt_ms = reply_ms(lines)) {
      if (const std::optional<double> sent_s = probe_sent_s(line, *rtt_ms)) {
        pace.add(trace.delays_ms.size(), *sent_s);
      }
      trace.delays_ms.push_back(*rtt_ms);
      among_probes = true;
    } else if (RE2::PartialMatch(line, patterns.windows_summary)) {
      among_probes = false;
    } else if (RE2::PartialMatch(line, patterns.windows_title)) {
      among_probes = true;
    } else if ((among_probes && RE2::PartialMatch(line, patterns.windows_sentence)) ||
               RE2::PartialMatch(line, patterns.windows_failure)) {
      trace.delays_ms.push_back(lost_probe);
    }
    lines.check_samples(trace.delays_ms.size());
  }
  pace.settle(trace, 1000);
  return trace;
}

}  // namespace

std::optional<Trace> read_ping_log(TraceLines lines) {
  const PingPatterns& patterns = ping_patterns();
  static const RE2 windows_reply(R"(: .*[=<]\d|Pinging .* bytes of data)");
  TraceLines ahead = lines;
  for (int count = 0; count < 1000 && ahead.next(); ++count) {
    const std::string_view line = ahead.line();
    if (RE2::PartialMatch(line, patterns.sequence) || RE2::PartialMatch(line, patterns.unix_footer)) {
      return NumberedLog().read(lines);
    }
    if (!line.starts_with('#') && RE2::PartialMatch(line, windows_reply) &&
        (line.ends_with(':') || RE2::PartialMatch(line, patterns.reply))) {
      return read_windows_log(lines);
    }
  }
  return std::nullopt;
}

}  // namespace fairshot::harness
