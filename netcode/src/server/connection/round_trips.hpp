#pragma once

#include "match/time_map.hpp"
#include "support/recent_extremes.hpp"
#include "support/running_average.hpp"

namespace fairshot::detail {

/// What jitter, the input margin and a frame can add to the fastest round trip.
inline constexpr double delivery_slack_ms = 150;

/// One client's round trips as the server measures them, from a snapshot to its acknowledgement. They are given in the
/// game's ticks, and kept in unscaled ones.
class RoundTrips {
 public:
  RoundTrips(const Timing& timing, const TimeMap& time) : timing_(timing), time_(time) {}

  /// The client held the acknowledgement for `held_ticks` of `round_trip` before it sent this packet.
  void add(double round_trip, double held_ticks, double now);

  const RunningAverage& average() const { return average_; }
  /// Of the last eight seconds, holds included. Above full speed they are in the game's ticks, since they bound views.
  const RecentExtremes& recent() const { return recent_; }
  /// The median, which ignores a spike but follows a new route within seconds.
  double usual() const { return usual_; }
  /// The round trip is longer than the fastest so far by more than jitter explains.
  bool is_queueing() const;
  /// Whether a change of route or a growing queue could have made an honest clock so late.
  bool explain(double late_ticks) const;

  /// Before each snapshot. `slowest` is the longest usual round trip in the match.
  void equalise(double slowest, double most_extra_lead);
  /// How much earlier than they are needed this client's inputs are due, to even the match.
  double extra_lead_ticks() const { return extra_lead_; }
  /// The newest input that should have arrived by `now`.
  double due_input(double now) const { return time_.game_at(time_.unscaled_at(now) + extra_lead_); }
  /// How long before a change of time scale the client must be told, to have heard of it despite loss.
  double notice_ticks() const;
  /// How old its news of others usually is. Snapshots tell it to others.
  int lag_ticks() const { return lag_; }

 private:
  const Timing& timing_;
  const TimeMap& time_;
  RunningAverage average_;
  RecentExtremes recent_, recent_means_;
  std::uint64_t count_ = 0;
  double usual_ = 0, extra_lead_ = 0;
  int lag_ = 0;
  double fastest_ = std::numeric_limits<double>::infinity();
};

}  // namespace fairshot::detail
