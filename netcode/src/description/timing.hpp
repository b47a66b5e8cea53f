#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "description/policy.hpp"

namespace fairshot::detail {

/// Snapshots are numbered from tick 0 at a fixed rate, so a number alone gives its tick.
using SnapshotNumber = std::int64_t;

/// View delays are whole numbers of these to a tick, so that both sides sample exactly the same time.
inline constexpr int subticks = 32;

/// Far beyond any match (34,000 years at the highest rate), and small enough that no arithmetic on ticks overflows.
inline constexpr Tick max_tick = Tick{1} << 48;

/// The settings' durations in ticks.
struct Timing {
  explicit Timing(const Settings& settings)
      : tick_hz(settings.tick_hz),
        regular_stride(settings.boost_loss < 1 && 2 * settings.snapshot_hz <= tick_hz ? 2 : 1),
        snapshot_hz(std::min(settings.snapshot_hz, tick_hz) * regular_stride),
        dt_s(1.0F / static_cast<float>(tick_hz)),
        late_window(ticks(settings.late_window_ms)),
        fade(ticks(settings.fade_ms)),
        max_extrapolation(ticks(settings.max_extrapolation_ms)),
        max_view_delay(caps_delay(settings) ? ticks(settings.rewind_cap_ms * subticks) : tick_hz * subticks),
        history(static_cast<int>(std::bit_ceil(2U * tick_hz + 8))),
        snapshot_history(snapshot_hz <= 32 ? 64 : 128) {}

  int ticks(double duration_ms) const { return static_cast<int>(std::lround(duration_ms * tick_hz / 1000)); }
  double milliseconds(double duration_ticks) const { return duration_ticks * 1000 / tick_hz; }
  /// Between regular snapshots.
  double ticks_per_snapshot() const { return static_cast<double>(tick_hz * regular_stride) / snapshot_hz; }
  /// What an interpolated view lies behind the youngest that snapshots are, at least.
  double least_buffer_ticks() const { return ticks_per_snapshot() + 2; }

  /// What is left when the numbers of a client's regular snapshots are divided by `regular_stride`. In a large match
  /// half of the clients have the other ticks, so that no tick has all the work.
  int snapshot_phase(ClientId client) const {
    constexpr int block = 256;
    return regular_stride == 1 ? 0 : client < 2 * block ? client / block : client % 2;
  }

  /// The newest snapshot taken by `tick`, or -1. Usually each tick has a number, and nothing need be divided.
  SnapshotNumber snapshot_at(Tick tick) const {
    return tick < 0 ? -1 : snapshot_hz == tick_hz ? tick : tick * snapshot_hz / tick_hz;
  }
  Tick tick_of(SnapshotNumber number) const {
    return snapshot_hz == tick_hz && number >= 0 ? number : (number * tick_hz + snapshot_hz - 1) / snapshot_hz;
  }

  int tick_hz;
  int regular_stride;  ///< Every client gets one snapshot in so many. A lossy one gets all.
  int snapshot_hz;     ///< Of numbers.
  float dt_s;
  int late_window, fade, max_extrapolation;
  int max_view_delay;    ///< In subticks.
  int history;           ///< Ticks kept: the longest late window and the longest view delay, a second each.
  int snapshot_history;  ///< Snapshots kept, as delta baselines and to compute views again.
};

}  // namespace fairshot::detail
