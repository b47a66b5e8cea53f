// Windows prints one line for each probe: a reply, or a sentence that says why there was none. It is translated, so the
// patterns lean on its punctuation.
#include <algorithm>
#include <cmath>
#include <utility>

#include "network/traces/formats.hpp"
#include "network/traces/hosts.hpp"
#include "network/traces/stamps.hpp"

namespace fairshot::harness {
namespace {

/// Windows waits this long for each reply, and sends the next probe a second later.
constexpr double windows_timeout_s = 4, windows_interval_s = 1;

struct WindowsPatterns {
  // A translated unit may be in any code page, so any letters past ASCII will do where the time belongs.
  Pattern reply{R"(([=<])(\d{1,12}(?:[.,]\d{1,12})?)(?: |\xc2?\xa0|\xff)?(?:ms\b|m TTL|m$|[\x80-\xff]+(?: TTL|$)))"};
  Pattern title{R"(:\s*$)"};
  Pattern summary{R"( = \d)"};
  Pattern counts{R"( = (\d{1,9})(?:,|\xef\xbc\x8c|\xe3\x80\x81|\xa3\xac|\x81\x41)[^=]* = (\d{1,9})\D[^=]* = \d)"};
  // It ends in a full stop: ASCII's, or the ideographic one in UTF-8, GBK, Big5 or Shift JIS. Without one, it
  // must have no digit, or a date with its weekday would pass.
  Pattern sentence{R"(^[^#].*(?:[^ .]\.|\xe3\x80\x82|\xa1[\xa3\x43]|\x81\x42)\s*$|^[^#\d]*[\x80-\xff]$)"};
  Pattern failure{R"((?i)timed out|unreachable|general failure|ttl expired)"};
  Pattern error_at_once{R"((?i)general failure|allgemeiner fehler|error general|faillance g|PING ?:)"};
};

const WindowsPatterns& windows_patterns() {
  static const WindowsPatterns patterns;
  return patterns;
}

class WindowsLog {
 public:
  WindowsLog(TraceLines lines, const TraceOptions& options) : lines_(lines), options_(options), hosts_(options) {}

  Trace read() {
    while (lines_.next()) read_line(lines_.line());
    hosts_.finish(lines_.name());
    if (only_replies_ && options_.gaps != "ignore") restore_timeouts();
    if (timeout_ended_s_) stamps_.push_back({trace_.delays_ms.size(), *timeout_ended_s_ + windows_interval_s});
    undo_round_trips(trace_, stamps_);
    space_probes(trace_, stamps_, 1000 * windows_interval_s);
    // A tool that gives fractions of a millisecond only imitates Windows's ping, and has a timeout of its own.
    const auto has_fraction = [](double delay_ms) { return delay_ms > 1 && delay_ms != std::floor(delay_ms); };
    if (trace_.interval_assumed && std::ranges::none_of(trace_.delays_ms, has_fraction)) space_by_timeouts();
    return std::move(trace_);
  }

 private:
  void read_line(std::string_view line) {
    std::size_t sent = 0, received = 0;
    std::string relation, number;
    if (patterns_.reply.finds(line, &relation, &number)) {
      among_probes_ = true;
      // "time<1ms" is anywhere below the bound.
      if (hosts_.takes_reply(line)) add_reply(*decimal_number(number) / (relation == "<" ? 2 : 1));
    } else if (patterns_.summary.finds(line)) {
      if (patterns_.counts.finds(line, &sent, &received) && hosts_.takes_last_host()) check_footer(sent, received);
      among_probes_ = below_title_ = false;
    } else if (patterns_.title.finds(line)) {
      hosts_.read_heading(line);
      among_probes_ = below_title_ = true;
      only_replies_ = false;
    } else if ((among_probes_ && patterns_.sentence.finds(line)) || patterns_.failure.finds(line)) {
      if (hosts_.takes_last_host()) add_loss(address_in(line).empty() && !patterns_.error_at_once.finds(line));
    }
  }

  void add_probe(double rtt_ms, bool timed_out) {
    if (std::exchange(below_title_, false)) {
      run_is_whole_ = true;
      run_probes_ = run_replies_ = 0;
    }
    ++run_probes_;
    run_replies_ += rtt_ms != lost_probe ? 1 : 0;
    trace_.delays_ms.push_back(rtt_ms);
    timed_out_.push_back(timed_out);
    timeout_ended_s_.reset();
    lines_.check_samples(trace_.delays_ms.size());
  }

  void add_reply(double rtt_ms) {
    lines_.check_delay(rtt_ms);
    if (const std::optional<double> printed_s = stamp_reader_.line_s(lines_.line())) {
      stamps_.push_back({trace_.delays_ms.size(), *printed_s});
    }
    add_probe(rtt_ms, false);
  }

  /// The replies on either side say how long losses took. Their own stamps are needed only at the log's ends.
  void add_loss(bool timed_out) {
    const std::optional<double> printed_s = timed_out ? stamp_reader_.line_s(lines_.line()) : std::nullopt;
    if (printed_s && trace_.delays_ms.empty()) stamps_.push_back({0, *printed_s - windows_timeout_s});
    add_probe(lost_probe, timed_out);
    timeout_ended_s_ = printed_s;
    only_replies_ = false;
  }

  /// Scripts often keep only the replies, and then a timeout shows as nothing but a wait.
  void restore_timeouts() {
    std::vector<double> steps_s;
    for (std::size_t i = 1; i < stamps_.size(); ++i) steps_s.push_back(stamps_[i].at_s - stamps_[i - 1].at_s);
    if (steps_s.empty() || stamps_.size() != trace_.delays_ms.size()) return;
    const double usual_s = quantile(steps_s, 0.5);
    std::vector<double> delays_ms{trace_.delays_ms[0]};
    for (std::size_t i = 1; i < stamps_.size(); ++i) {
      if (steps_s[i - 1] - trace_.delays_ms[i] / 1000 > 1.5 * usual_s + windows_timeout_s / 2) {
        if (options_.gaps.empty()) {
          refuse_gaps(lines_.name(), "the log has only replies, and waits that may be timeouts");
        }
        delays_ms.push_back(lost_probe);
      }
      stamps_[i].probe = delays_ms.size();
      delays_ms.push_back(trace_.delays_ms[i]);
    }
    trace_.delays_ms = std::move(delays_ms);
    timed_out_.clear();
  }

  /// A probe may be under way when ping is stopped, and a router's complaint counts as received.
  void check_footer(std::size_t sent, std::size_t received) const {
    if (!run_is_whole_ || (run_probes_ <= sent && sent <= run_probes_ + 1 && run_replies_ <= received)) return;
    lines_.fail_footer(sent, received, run_probes_, run_replies_);
  }

  /// With no stamps, timeouts in a row are an outage for as long as Windows waited. A lone one shows only one loss.
  void space_by_timeouts() {
    for (std::size_t probe = 1; probe < timed_out_.size(); ++probe) {
      if (!timed_out_[probe - 1] || !timed_out_[probe]) continue;
      trace_.spans_ms.resize(timed_out_.size(), trace_.interval_ms);
      trace_.spans_ms[probe - 1] = trace_.spans_ms[probe] = 1000 * (windows_timeout_s + windows_interval_s);
    }
  }

  const WindowsPatterns& patterns_ = windows_patterns();
  TraceLines lines_;
  const TraceOptions& options_;
  HostChoice hosts_;
  StampReader stamp_reader_;
  Trace trace_{.format = "ping"};
  std::vector<Stamp> stamps_;
  std::vector<bool> timed_out_;
  std::optional<double> timeout_ended_s_;  ///< If that was the last probe.
  bool among_probes_ = false, below_title_ = false, run_is_whole_ = false, only_replies_ = true;
  std::size_t run_probes_ = 0, run_replies_ = 0;
};

}  // namespace

bool is_windows_ping_line(std::string_view line) {
  static const Pattern header("Pinging .* bytes of data:$"), fields(R"(^[^#].*: [^:]*[=<]\d)");
  return header.finds(line) || (fields.finds(line) && windows_patterns().reply.finds(line));
}

Trace read_windows_ping(TraceLines lines, const TraceOptions& options) { return WindowsLog(lines, options).read(); }

}  // namespace fairshot::harness
