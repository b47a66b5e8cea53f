#include "server/tick/time_scale.hpp"

namespace fairshot::detail {
namespace {

/// A game that ramps its scale gets it in steps of this length, so that the map stays short.
constexpr double shortest_span_ms = 100;
constexpr double longest_notice_ms = 1000;
/// Snapshots and inputs that are under way are dated by the spans of their time.
constexpr double kept_ms = 3000, least_kept_ms = 400;
/// Clients then draw nearly the state of the tick. It is exact in a double at any tick.
constexpr double paused_fraction = 15.0 / 16;

}  // namespace

void TimeScale::request(double scale) {
  if (!std::isnan(scale)) wanted_ = scale <= 0 ? 0 : std::clamp(scale, min_time_scale, max_time_scale);
}

void TimeScale::schedule(double notice) {
  if (std::abs(now_ - scheduled_at_) < timing_.ticks(shortest_span_ms)) return;
  map_.forget_before(now_ - timing_.ticks(map_.is_full() ? least_kept_ms : kept_ms));
  if (map_.is_full()) return;
  scheduled_at_ = now_;
  const double start =
      std::max(now_ + std::min<double>(notice, timing_.ticks(longest_notice_ms)), map_.last().unscaled);
  const double game = map_.game_at(start);
  if (wanted_ > 0) return map_.add({start, game, wanted_});

  // It stops on a tick that has a regular snapshot, so that all see that state, and a newcomer can be sent it.
  SnapshotNumber number = timing_.snapshot_at(static_cast<Tick>(std::ceil(game - paused_fraction)) - 1) + 1;
  number += number % timing_.regular_stride;
  const double stop = static_cast<double>(timing_.tick_of(number)) + paused_fraction;
  map_.add({start + (stop - game) / map_.last().scale, stop, 0});
}

}  // namespace fairshot::detail
