#pragma once

#include "description/timing.hpp"

namespace fairshot::detail {

/// Inputs that come no later than this count as on time: it is what jitter, a frame and a lost packet explain.
inline constexpr double on_time_slack_ms = 25;

/// How late one client's inputs come, over time. A client that stays late acts on newer news than others have of it.
/// Times are the server's, in ticks.
class Lateness {
 public:
  explicit Lateness(const Timing& timing) : timing_(timing) {}

  /// A packet brought `new_inputs`, the last of them `late_ticks` after it was due. Its sender has heard the server as
  /// of tick `heard`.
  void note_packet(Tick new_inputs, double late_ticks, Tick heard, double now);
  /// Its packets are late, and most have been for longer than a clock needs to adapt to a new route. Loss alone never
  /// does that, since a packet that does arrive has the newest input.
  bool is_lasting() const { return is_late_ && has_lasted_; }
  /// A timely packet now and then does not redeem the late inputs that it repeats.
  bool forfeits(double late_ticks) const { return has_lasted_ && (is_late_ || late_ticks >= 0.5); }

  /// Whether an input that late may still take effect. The mean is bounded, with room for a few outages.
  bool afford(double late_ticks, double now);

 private:
  const Timing& timing_;
  bool is_late_ = false, has_lasted_ = false;
  double late_since_ = 0;
  Tick late_balance_ = 0;  ///< Inputs that came in late packets, less those that came in timely ones.
  double debt_ = 0;        ///< Ticks of lateness, summed over inputs, beyond the allowed mean.
  double debt_counted_at_ = 0;
};

}  // namespace fairshot::detail
