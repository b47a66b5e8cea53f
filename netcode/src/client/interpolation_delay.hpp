#pragma once

#include "inputs/input_codec.hpp"
#include "support/recent_extremes.hpp"
#include "support/running_average.hpp"

namespace fairshot::detail {

/// Chooses how far in the past interpolated entities are drawn: just enough that the next snapshot has arrived.
class InterpolationDelay {
 public:
  explicit InterpolationDelay(const MatchContext& context)
      : context_(context), bridges_gaps_(std::ranges::all_of(context.types, [](const TypeInfo& type) {
          return type.max_delay == 0 || type.lead > 0;
        })) {}

  /// Forgets the ages so far, which were measured on a clock that was wrong.
  void restart() { ages_ = {}, usual_age_ = {}; }

  /// In subticks, for the next tick. `age` is that of the newest snapshot, and `jitter` the round trip's, in ticks.
  int next(Tick tick, Tick age, double jitter) {
    if (!context_.has_delayed_views) return 0;
    const Timing& timing = context_.timing;
    const bool first = ages_.empty();
    ages_.add(tick / timing.tick_hz, static_cast<double>(age));
    // An outage is not worth buffering for: physics carries entities through it.
    constexpr double max_buffer_ms = 250;
    const double least_buffer = timing.least_buffer_ticks();
    usual_age_.add(static_cast<double>(age));
    const double oldest =
        bridges_gaps_ ? std::min(ages_.greatest(), usual_age_.mean() + usual_age_.deviation()) : ages_.greatest();
    const double adaptive = std::clamp(oldest - ages_.least() + 1 + jitter, least_buffer,
                                       std::max<double>(least_buffer, timing.ticks(max_buffer_ms)));
    const double fixed = context_.settings.interpolation_ms * timing.tick_hz / 1000;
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
  const MatchContext& context_;
  bool bridges_gaps_;  ///< Every delayed type extrapolates, so a rare late snapshot is not worth waiting for.
  RecentExtremes ages_;
  RunningAverage usual_age_;
  int delay_ = 0;
};

}  // namespace fairshot::detail
