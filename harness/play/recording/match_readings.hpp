// A replay runs in ticks and draws only entities, so a recording has the time scale and the messages in words.
#pragma once

#include "play/recording/readings.hpp"

namespace fairshot::harness {

class MatchReadings {
 public:
  void note_time_scale(double scale, Tick tick, double now_s);
  void note_message(const Description& description, int client, const Message& message);
  /// The readings that differ from the last ones.
  std::vector<Reading> take_changes(Tick tick);

 private:
  struct Traffic {
    std::uint64_t count = 0;
    std::string line;
  };

  double scale_ = 1, paused_at_s_ = 0;
  std::string last_pause_;
  std::map<ChannelId, Traffic> traffic_;
  bool scale_has_changed_ = false, traffic_has_changed_ = false;
};

}  // namespace fairshot::harness
