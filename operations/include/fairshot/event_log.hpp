// A server's log, which never makes a tick wait for whoever reads it.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "fairshot/basics.hpp"
#include "fairshot/statistics.hpp"

namespace fairshot {

/// Writes lines on a thread of its own. A reader that falls far behind misses the oldest, and is told how many. One
/// that goes away raises no signal. Any thread may call it.
class LineWriter {
 public:
  static constexpr std::size_t max_backlog_bytes = 1 << 20;
  /// Turns the sentence that says how many lines were dropped into a line.
  using DropNotice = std::string (*)(std::size_t lines, const std::string& sentence);

  /// It makes its own copy of `descriptor`, which need not be open.
  explicit LineWriter(int descriptor, DropNotice notice = nullptr);
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;
  ~LineWriter() { finish(); }

  /// `line` includes its line feed.
  void write(std::string line);
  /// Gives the reader two seconds to take the rest, and writes no more. False if a file had no room for some line.
  bool finish();

 private:
  class Backlog;
  std::shared_ptr<Backlog> backlog_;  ///< Shared with the thread, which a stalled reader may hold for good.
};

enum class LogFormat : std::uint8_t { text, json };
enum class LogLevel : std::uint8_t { info, warning, error };

struct LogField {
  std::string name;
  std::variant<bool, std::int64_t, std::uint64_t, double, std::string> value;
};

struct LogEntry {
  std::string_view event;  ///< A fixed name for this kind of entry, such as "joined".
  std::string message;     ///< The whole story, for a person. A text log shows only this and the time.
  std::vector<LogField> fields{};
  LogLevel level = LogLevel::info;
  bool is_banner = false;  ///< A text log leaves out its time, for scripts that wait for the line.
};

/// Writes each entry as one line, whatever its texts hold. Any thread may call it.
class EventLog {
 public:
  /// The default descriptor is standard output.
  explicit EventLog(LogFormat format = LogFormat::text, int descriptor = 1);

  void write(const LogEntry& entry);
  /// As `LineWriter::finish`.
  bool finish() { return lines_.finish(); }

 private:
  LogFormat format_;
  LineWriter lines_;
};

/// Words a connection's statistics. Rates are over the `seconds` since `before`, and include all overhead.
std::string connection_text(const ConnectionStatistics& now, const ConnectionStatistics& before, double seconds);

}  // namespace fairshot
