#pragma once

#include "inputs/input_codec.hpp"
#include "support/recent_extremes.hpp"

namespace fairshot::detail {

/// Chooses how far in the past interpolated entities are drawn: just enough that the next snapshot has arrived.
class ViewDelay {
 public:
  explicit ViewDelay(const Rules& rules) : rules_(rules) {}

  /// In subticks, for the next tick. `age` is that of the newest snapshot, and `jitter` the round trip's, in ticks.
  int next(Tick tick, Tick age, double jitter) {
    if (!rules_.has_delayed_views) return 0;
    const Timing& timing = rules_.timing;
    const bool first = ages_.empty();
    ages_.add(tick / timing.tick_hz, static_cast<double>(age));
    // An outage is not worth buffering for: physics carries entities through it.
    constexpr double max_buffer_ms = 250;
    const double least_buffer = timing.ticks_per_snapshot() + 2;
    const double adaptive = std::clamp(ages_.greatest() - ages_.least() + 1 + jitter, least_buffer,
                                       std::max<double>(least_buffer, timing.ticks(max_buffer_ms)));
    const double fixed = rules_.settings.interpolation_ms * timing.tick_hz / 1000;
    const auto wanted = static_cast<int>(
        std::clamp<double>((ages_.least() + (fixed > 0 ? fixed : adaptive)) * subticks, 0, timing.max_view_delay));
    if (first) {
      delay_ = wanted;
    } else if (wanted > delay_) {
      delay_ += std::min(wanted - delay_, age * subticks >= delay_ ? max_delay_slew : 1);
    } else if (wanted < delay_ - subticks) {
      --delay_;
    }
    return delay_;
  }

 private:
  const Rules& rules_;
  RecentExtremes ages_;
  int delay_ = 0;
};

}  // namespace fairshot::detail
