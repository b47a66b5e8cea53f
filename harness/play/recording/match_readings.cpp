#include "play/recording/match_readings.hpp"

#include <fmt/ranges.h>

namespace fairshot::harness {
namespace {

// No entity has generation 0.
constexpr EntityId time_scale_reading{.slot = 1}, messages_reading{.slot = 2};

}  // namespace

void MatchReadings::note_time_scale(double scale, Tick tick, double now_s) {
  if (scale == scale_) return;
  if (scale == 0) paused_at_s_ = now_s;
  if (scale_ == 0) last_pause_ = fmt::format("last pause: {:.1f} s, before tick {}", now_s - paused_at_s_, tick + 1);
  scale_ = scale;
  scale_has_changed_ = true;
}

void MatchReadings::note_message(const Description& description, int client, const Message& message) {
  const Channel& channel = description.channels[message.channel];
  const std::string content =
      channel.message.fields.empty()
          ? fmt::format("{} bytes", message.bytes.size())
          : fmt::format("{}", fmt::join(state_lines(channel.message, message.bytes.data()), ", "));
  Traffic& traffic = traffic_[message.channel];
  traffic.line =
      fmt::format("{}: {} delivered, the last to client {} ({})", channel.name, ++traffic.count, client, content);
  traffic_has_changed_ = true;
}

std::vector<Reading> MatchReadings::take_changes(Tick tick) {
  std::vector<Reading> changed;
  if (std::exchange(scale_has_changed_, false)) {
    changed.push_back({tick, time_scale_reading, "time", {fmt::format("scale: {:g}", scale_)}});
    if (!last_pause_.empty()) changed.back().lines.push_back(last_pause_);
  }
  if (std::exchange(traffic_has_changed_, false)) {
    changed.push_back({tick, messages_reading, "messages"});
    for (const auto& [channel, traffic] : traffic_) changed.back().lines.push_back(traffic.line);
  }
  return changed;
}

}  // namespace fairshot::harness
