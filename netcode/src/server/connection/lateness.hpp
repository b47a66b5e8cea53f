#pragma once

#include "description/timing.hpp"

namespace fairshot::detail {

/// Inputs that come no later than this count as on time: it is what jitter, a frame and a lost packet explain.
inline constexpr double on_time_slack_ms = 25;

/// How late one client's inputs come, over time. A client that stays late acts on newer news than others have of it.
/// Times are the server's, in ticks.
class Lateness {
 public:
  /// What the packets so far add up to.
  struct Standing {
    bool is_late = false;     ///< The last packet was.
    bool has_lasted = false;  ///< Most have been, for too long.
    double late_since = 0;
    Tick late_balance = 0;  ///< Inputs that came in late packets, less those that came in timely ones.
  };

  explicit Lateness(const Timing& timing) : timing_(timing) {}

  /// A packet brought `new_inputs`, the last of them `late_ticks` after it was due. Its sender has heard the server as
  /// of tick `heard`.
  void note_packet(Tick new_inputs, double late_ticks, Tick heard, double now);
  const Standing& standing() const { return standing_; }
  /// Undoes the packets since then, whose inputs have been taken back.
  void restore(const Standing& standing) { standing_ = standing; }
  /// Its packets are late, and most have been for longer than a clock needs to adapt to a new route. Loss alone never
  /// does that, since a packet that does arrive has the newest input.
  bool is_lasting() const { return standing_.is_late && standing_.has_lasted; }
  /// A timely packet now and then does not redeem the late inputs that it repeats.
  bool forfeits(double late_ticks) const { return standing_.has_lasted && (standing_.is_late || late_ticks >= 0.5); }

  /// Whether an input that late may still take effect. The mean is bounded, with room for a few outages.
  bool try_to_accept(double late_ticks, double now);

 private:
  const Timing& timing_;
  Standing standing_;
  double debt_ = 0;  ///< Ticks of lateness, summed over inputs, beyond the allowed mean.
  double debt_counted_at_ = 0;
};

}  // namespace fairshot::detail
