#pragma once

#include "match/time_map.hpp"
#include "support/running_average.hpp"

namespace fairshot::detail {

/// A client's time in ticks. It runs ahead of the server's by the measured delay and a margin, so that input `t`, sent
/// as the clock passes `t - 1`, arrives just before the server needs it. It follows the server's unscaled time, and
/// maps that to the game's.
class ClientClock {
 public:
  ClientClock(const Settings& settings, const Timing& timing) : settings_(settings), timing_(timing) {}

  /// A packet sent at `sent_s` reached the server when its clock read `arrival_ticks`. The pair holds both the offset
  /// between the clocks and the delay up, so nothing assumes that the path is symmetric.
  void add_sample(double sent_s, double arrival_ticks);
  /// What the server asks for, to even the match.
  void set_extra_lead(double lead_ms) { extra_lead_ms_ = std::min(lead_ms, settings_.equalise_ms); }
  bool has_sample() const { return sample_count_ > 0; }

  /// It slews toward its target, and jumps there from far behind or far ahead.
  void advance(double now_s);
  /// The step that the clock is in, and how far.
  Tick tick() const { return origin_tick_ + static_cast<Tick>(std::floor(game_ticks_)) + 1; }
  float fraction() const { return static_cast<float>(game_ticks_ - std::floor(game_ticks_)); }

  const TimeMap& map() const { return map_; }
  /// An older one is ignored.
  void set_map(const TimeMap& map) {
    if (map.revision() > map_.revision()) map_ = map;
  }
  double scale() const { return map_.scale_at(unscaled()); }
  /// How many more ticks there would have been in the last `duration_s` at full speed.
  double ticks_withheld(double duration_s) const;

 private:
  /// When a packet that is sent now is due at the server.
  double unscaled() const { return static_cast<double>(origin_tick_) + elapsed_ticks_ + 1; }
  void follow_map();

  const Settings& settings_;
  const Timing& timing_;
  // Times count from the first sample, so that they stay exact however large the tick is.
  Tick origin_tick_ = 0;
  double origin_s_ = 0;
  struct Sample {
    double sent_s = 0, lead_ticks = 0;
  };
  std::array<Sample, 64> samples_{};
  std::size_t sample_count_ = 0;
  double target_lead_ = 0, extra_lead_ms_ = 0;
  std::optional<double> last_s_;
  double elapsed_ticks_ = 0, game_ticks_ = 0;
  TimeMap map_;
  RunningAverage frame_ticks_;
};

}  // namespace fairshot::detail
