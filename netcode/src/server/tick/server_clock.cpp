#include "server/tick/server_clock.hpp"

#include <cassert>

namespace fairshot::detail {
namespace {

/// Making up a longer stall would keep players waiting for longer than it takes their clocks to go back.
constexpr double max_catch_up_s = 10;

}  // namespace

void ServerClock::advance(double now_s, Tick next) {
  const double steady_s = time_.advance(now_s);
  if (anchor_s_) {
    const double was_behind_s = std::exchange(last_behind_s_, behind_s(now_s, next));
    if (last_behind_s_ <= max_update_s) return;
    const bool is_new_stall = was_behind_s <= max_update_s;
    const bool gains = is_new_stall || last_behind_s_ < was_behind_s - max_update_s / 2;
    if (gains && last_behind_s_ <= max_catch_up_s) {
      if (is_new_stall && hooks_.log) hooks_.log("the server fell over a second behind, and catches up");
      return;
    }
    if (hooks_.log) hooks_.log("the server could not catch up, and gave that time up");
  }
  anchor_s_ = steady_s;
  anchor_unscaled_ = scale_.map().unscaled_at(static_cast<double>(next));
  last_behind_s_ = 0;
}

// The nanosecond forgives a caller who works out the same time with other rounding.
bool ServerClock::is_due(double now_s, Tick next) const { return behind_s(now_s, next) >= -1e-9; }

ServerTime ServerClock::time_at(double now_s) const {
  assert(anchor_s_);
  const double unscaled = anchor_unscaled_ + (time_.at(now_s) - *anchor_s_) * timing_.tick_hz;
  return {scale_.map().game_at(unscaled), unscaled, time_.at(now_s)};
}

double ServerClock::due_s(Tick next) const {
  if (!anchor_s_) return -std::numeric_limits<double>::infinity();
  const double unscaled = scale_.map().unscaled_at(static_cast<double>(next));
  return time_.to_callers(*anchor_s_ + (unscaled - anchor_unscaled_) / timing_.tick_hz);
}

double ServerClock::wake_s(Tick next) const {
  const double tick_s = due_s(next);
  const bool is_slow = scale_.map().revision() > 0 && tick_s - due_s(next - 1) > 1.5 / timing_.tick_hz;
  return is_slow ? std::min(tick_s, time_.to_callers(beat_s_ + 1.0 / timing_.tick_hz)) : tick_s;
}

bool ServerClock::take_beat(double now_s, Tick next, bool has_ticked) {
  if (!has_ticked && now_s < wake_s(next) - 1e-9) return false;
  beat_s_ = time_.at(now_s);
  return true;
}

}  // namespace fairshot::detail
