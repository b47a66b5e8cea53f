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
  anchor_tick_ = next;
  last_behind_s_ = 0;
}

// The nanosecond forgives a caller who works out the same time with other rounding.
bool ServerClock::is_due(double now_s, Tick next) const { return behind_s(now_s, next) >= -1e-9; }

double ServerClock::ticks_at(double now_s) const {
  assert(anchor_s_);
  return static_cast<double>(anchor_tick_) + (time_.at(now_s) - *anchor_s_) * timing_.tick_hz;
}

double ServerClock::due_s(Tick next) const {
  if (!anchor_s_) return -std::numeric_limits<double>::infinity();
  return time_.to_callers(*anchor_s_ + static_cast<double>(next - anchor_tick_) / timing_.tick_hz);
}

}  // namespace fairshot::detail
