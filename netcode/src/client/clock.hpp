#pragma once

#include "description/timing.hpp"
#include "support/running_average.hpp"

namespace fairshot::detail {

/// A client's time in ticks. It runs ahead of the server's by the measured delay and a margin, so that input `t`, sent
/// as the clock passes `t - 1`, arrives just before the server needs it.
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
  Tick tick() const { return origin_tick_ + static_cast<Tick>(std::floor(elapsed_ticks_)) + 1; }
  float fraction() const { return static_cast<float>(elapsed_ticks_ - std::floor(elapsed_ticks_)); }

 private:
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
  double elapsed_ticks_ = 0;
  RunningAverage frame_ticks_;
};

}  // namespace fairshot::detail
