#include "fairshot/event_log.hpp"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "logging/escaped_text.hpp"

namespace fairshot {
namespace {

/// RFC 3339, in UTC.
std::string time_text() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(static_cast<std::time_t>(ms / 1000)), ms % 1000);
}

std::string text_line(const LogEntry& entry) {
  return (entry.is_banner ? "" : time_text() + " ") + operations::escaped_text(entry.message) + "\n";
}

std::string json_line(const LogEntry& entry) {
  constexpr std::array level_names = {"info", "warning", "error"};
  nlohmann::ordered_json line{{"time", time_text()},
                              {"level", level_names.at(static_cast<std::size_t>(entry.level))},
                              {"event", entry.event},
                              {"message", entry.message}};
  for (const LogField& field : entry.fields) {
    std::visit([&](const auto& value) { line.emplace(field.name, value); }, field.value);
  }
  return line.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace) + "\n";
}

template <std::string (*line)(const LogEntry&)>
std::string drop_notice(std::size_t lines, const std::string& sentence) {
  return line({"lines_dropped", sentence, {{"lines", std::uint64_t{lines}}}, LogLevel::warning});
}

}  // namespace

EventLog::EventLog(LogFormat format, int descriptor)
    : format_(format),
      lines_(descriptor, format == LogFormat::json ? drop_notice<json_line> : drop_notice<text_line>) {}

void EventLog::write(const LogEntry& entry) {
  lines_.write(format_ == LogFormat::json ? json_line(entry) : text_line(entry));
}

}  // namespace fairshot
