// Tools that number their probes, and may say nothing of a lost one. Ping is translated, so the patterns lean on its
// punctuation and the order of its fields, and not on its words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "network/traces/formats.hpp"
#include "network/traces/hosts.hpp"
#include "network/traces/stamps.hpp"

namespace fairshot::harness {
namespace {

struct NumberedPatterns {
  const std::string number = R"((\d{1,12}(?:[.,]\d{1,12})?)(?: |\xc2?\xa0|\xe2\x80\xaf)?)";
  const std::string comma = R"((?:,|\xef\xbc\x8c|\xe3\x80\x81|\xd8\x8c))";

  Pattern named_sequence{R"(((?:icmp_[sr]eq[= ]|\bseq=|\bSequence=)(\d{1,9}))\b)"};
  // The number, perhaps an identifier, the TTL, and a time with its unit.
  Pattern translated_sequence{R"((= ?(\d{1,5})) (?:[^=]+=\d+ )?[^=]+= ?\d{1,3} [^=]*[^=Ll]= ?[\d.,]+ ?[^\s\d.,%(])"};
  Pattern time{"([=<]) ?" + number + R"((m?s|m?sec|(?:[nu]|\xc2?\xb5)s)(?:$|[\s,;)]))"};
  // Any word at the end is its unit, unless the number is the TTL.
  Pattern translated_time{"[^Ll]([=<]) ?" + number + R"(([^\s\d.,=()]+)\.?(?: ?\(.*)?$)"};
  Pattern untimed_reply{R"((?i)\bttl=\d|\brtt=)"};
  Pattern damaged_reply{"CHECKSUM"};
  Pattern fping_probe{R"((\S+) +: \[(\d{1,9})\], (?:\d+ bytes, )" + number + "ms)?"};

  Pattern header{R"((?:^|\s)PING6?[ (].*\d|^\[Connecting\])"};
  Pattern footer{R"((?:^|\s)(\d{1,9})[^\d%=]*)" + comma + R"([^\d%=]*(\d{1,9})[^\d%=]*)" + comma + "(.*%.*)"};
  Pattern footer_time{"%.*" + comma + R"([^\d,]+(\d{1,12}) ?[^\d,]+$)"};
  Pattern footer_unprinted{R"((\d{1,9}) packets out of wait time)"};
  Pattern slashed_footer{R"((?:(\S+) +: xmt/rcv/%\w+ =|packets sent/received:) (\d{1,9})/(\d{1,9}))"};
};

const NumberedPatterns& numbered_patterns() {
  static const NumberedPatterns patterns;
  return patterns;
}

/// The line's sequence number, and in `field` the text that gives it.
std::optional<std::int64_t> sequence_in(std::string_view line, re2::StringPiece& field) {
  std::int64_t number = 0;
  const bool found =
      numbered_patterns().named_sequence.finds(line, &field, &number) ||
      (numbered_patterns().translated_sequence.finds(line, &field, &number) && !address_in(line).empty());
  return found ? std::optional(number) : std::nullopt;
}

/// A file may hold several runs.
class NumberedLog {
 public:
  NumberedLog(TraceLines lines, const TraceOptions& options) : lines_(lines), hosts_(options) {}

  Trace read() {
    while (lines_.next()) read_line(lines_.line());
    hosts_.finish(lines_.name());
    end_run();
    undo_round_trips(trace_, stamps_);
    space_probes(trace_, stamps_, 1000);
    if (trace_.interval_assumed) space_by_footers();
    if (duplicates_ > 0) trace_.notes.push_back(fmt::format("duplicate replies left out: {}", duplicates_));
    if (runs_.size() > 1) trace_.notes.push_back(fmt::format("{} runs of ping are joined", runs_.size()));
    return std::move(trace_);
  }

 private:
  struct Answer {
    double rtt_ms = lost_probe;
    std::optional<double> printed_s;
  };
  struct Run {
    std::size_t probes;
    double interval_ms;  ///< From its footer, or 0.
  };

  void read_line(std::string_view line) {
    // A stamp may stand on a line above its reply.
    if (const std::optional<double> stamp_s = stamp_reader_.line_s(line)) printed_s_ = stamp_s;
    std::int64_t number = 0, received = 0;
    std::string host, text;
    if (re2::StringPiece field; const std::optional<std::int64_t> sequence = sequence_in(line, field)) {
      const std::string_view before(line.data(), field.data());
      const std::string rest = std::string(before).append(line.substr(before.size() + field.size()));
      const std::optional<double> read_ms = reply_ms(rest);
      if (!read_ms && patterns_.untimed_reply.finds(rest)) {
        // A log that is still being written may end within a line.
        if (TraceLines(lines_).next()) lines_.fail("this reply has no time that can be read");
        return;
      }
      const double rtt_ms = read_ms.value_or(lost_probe);
      if (rtt_ms == lost_probe ? hosts_.takes_last_host() : hosts_.takes_reply(before)) add_probe(*sequence, rtt_ms);
    } else if (patterns_.fping_probe.finds(line, &host, &number, &text)) {
      trace_.format = "fping";
      if (!hosts_.takes({host})) return;
      add_probe(number, decimal_number(text).value_or(lost_probe));
    } else if (patterns_.slashed_footer.finds(line, &host, &number, &received)) {
      if (host.empty() || hosts_.takes({host})) add_footer(number, received, std::nullopt);
    } else if (patterns_.header.finds(line)) {
      hosts_.read_heading(line);
      if (!hosts_.takes_last_host()) return;
      end_run();
      first_number_ = line.starts_with("[Connecting]") ? 0 : 1;
    } else if (line.starts_with("--- ")) {
      hosts_.read_heading(line);
    } else if (patterns_.footer.finds(line, &number, &received, &text) && hosts_.takes_last_host()) {
      std::int64_t unprinted = 0;
      std::string took_ms;
      if (!patterns_.footer_unprinted.finds(text, &unprinted)) patterns_.footer_time.finds(text, &took_ms);
      add_footer(number, std::max<std::int64_t>(received - unprinted, 0), decimal_number(took_ms));
    }
  }

  /// Of a line without its sequence number.
  std::optional<double> reply_ms(const std::string& line) const {
    std::string relation, number, unit;
    if (patterns_.damaged_reply.finds(line)) return lost_probe;
    if (!patterns_.time.finds(line, &relation, &number, &unit) &&
        !patterns_.translated_time.finds(line, &relation, &number, &unit)) {
      return std::nullopt;
    }
    // "time<1ms" is anywhere below the bound. Ping's own unit is always the millisecond, in whatever language.
    return *decimal_number(number) * time_unit_ms(unit).value_or(1) / (relation == "<" ? 2 : 1);
  }

  void add_probe(std::int64_t number, double rtt_ms) {
    const std::optional<double> printed_s = std::exchange(printed_s_, std::nullopt);
    std::int64_t sequence = number;
    if (!answers_.empty()) {
      // Numbers wrap at 16 bits. A reply is far more likely to follow a long outage than to be very late.
      constexpr std::int64_t wrap = 1 << 16, latest = wrap / 8;
      sequence = highest_ + ((number - highest_ + latest) & (wrap - 1)) - latest;
      if (rtt_ms != lost_probe && restarts(number, sequence)) {
        end_run();
        sequence = number;
      }
    }
    if (answers_.empty()) lowest_ = highest_ = std::min(sequence, first_number_.value_or(sequence));
    lowest_ = std::min(lowest_, sequence);
    extend_run(sequence);

    Answer& answer = answers_.try_emplace(answers_.end(), sequence)->second;
    if (rtt_ms == lost_probe) return;
    lines_.check_delay(rtt_ms);
    if (answer.rtt_ms != lost_probe) {
      ++duplicates_;
    } else {
      answer = {rtt_ms, printed_s};
    }
  }

  /// Whether ping was started again, in a log filtered down to its replies.
  bool restarts(std::int64_t number, std::int64_t sequence) const {
    if (number > 1 || lines_.line().find('!') != std::string_view::npos) return false;
    const auto earlier = answers_.find(sequence);
    const bool answered = earlier != answers_.end() && earlier->second.rtt_ms != lost_probe;
    return answered || sequence - highest_ > 1000;
  }

  void extend_run(std::int64_t sequence) {
    highest_ = std::max(highest_, sequence);
    lines_.check_samples(trace_.delays_ms.size() + run_probes());
  }
  std::size_t run_probes() const { return static_cast<std::size_t>(highest_ - lowest_ + 1); }

  /// Only the footer tells of probes lost at the very end. It also shows whether every reply was understood.
  void add_footer(std::int64_t sent, std::int64_t received, std::optional<double> took_ms) {
    const auto answered = std::ranges::count_if(answers_, [](auto& each) { return each.second.rtt_ms != lost_probe; });
    // The tail of a log has the whole run's footer.
    if (answered == received && highest_ <= sent) lowest_ = std::min<std::int64_t>(lowest_, 1);
    const bool is_whole = answers_.empty() || lowest_ <= 1;
    if (answered > received || (is_whole && answered < received) ||
        (!answers_.empty() && run_probes() > static_cast<std::size_t>(sent))) {
      lines_.fail_footer(sent, received, answers_.empty() ? 0 : run_probes(), answered);
    }
    if (answers_.empty() && sent > 0) answers_.try_emplace(lowest_);
    if (is_whole && sent > 0) extend_run(lowest_ + sent - 1);
    end_run(took_ms && sent > 1 ? *took_ms / static_cast<double>(sent - 1) : 0);
  }

  void end_run(double interval_ms = 0) {
    first_number_.reset();
    if (answers_.empty()) return;
    const std::size_t first = trace_.delays_ms.size();
    trace_.delays_ms.resize(first + run_probes(), lost_probe);
    for (const auto& [sequence, answer] : answers_) {
      const std::size_t probe = first + static_cast<std::size_t>(sequence - lowest_);
      trace_.delays_ms[probe] = answer.rtt_ms;
      if (answer.printed_s) stamps_.push_back({probe, *answer.printed_s});
    }
    runs_.push_back({run_probes(), interval_ms});
    answers_.clear();
    lowest_ = highest_ = 0;
  }

  void space_by_footers() {
    for (const Run& run : runs_) {
      if (run.interval_ms == 0) continue;
      trace_.interval_ms = run.interval_ms;
      trace_.interval_assumed = false;
    }
    const auto differs = [&](const Run& run) {
      return run.interval_ms > 0 && std::abs(run.interval_ms / trace_.interval_ms - 1) > 0.1;
    };
    if (std::ranges::none_of(runs_, differs)) return;
    for (const Run& run : runs_) {
      trace_.spans_ms.insert(trace_.spans_ms.end(), run.probes, differs(run) ? run.interval_ms : trace_.interval_ms);
    }
  }

  const NumberedPatterns& patterns_ = numbered_patterns();
  TraceLines lines_;
  HostChoice hosts_;
  StampReader stamp_reader_;
  std::optional<double> printed_s_;
  Trace trace_{.format = "ping"};
  std::vector<Stamp> stamps_;
  std::vector<Run> runs_;
  std::size_t duplicates_ = 0;

  std::map<std::int64_t, Answer> answers_;  ///< Of this run, by unwrapped sequence number.
  std::int64_t lowest_ = 0, highest_ = 0;
  std::optional<std::int64_t> first_number_;  ///< If the run's header was seen, probes from this one on were sent.
};

}  // namespace

bool is_numbered_ping_line(std::string_view line) {
  static const Pattern addressed_header(R"(^PING6? \S+ ?\([\da-f]*[.:][\da-f.:]+\))");
  re2::StringPiece field;
  return sequence_in(line, field) || numbered_patterns().fping_probe.finds(line) ||
         numbered_patterns().slashed_footer.finds(line) || addressed_header.finds(line);
}

Trace read_numbered_ping(TraceLines lines, const TraceOptions& options) { return NumberedLog(lines, options).read(); }

}  // namespace fairshot::harness
