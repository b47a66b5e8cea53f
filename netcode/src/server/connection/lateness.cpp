#include "server/connection/lateness.hpp"

namespace fairshot::detail {
namespace {

/// From when a client can know of a longer route until its clock must have made up for it.
constexpr double new_route_ms = 2000;
constexpr double mean_lateness_ms = 200;
constexpr double outages_in_credit = 3;

}  // namespace

void Lateness::note_packet(Tick new_inputs, double late_ticks, Tick heard, double now) {
  is_late_ = timing_.milliseconds(late_ticks) > on_time_slack_ms;
  if (late_balance_ == 0 && !is_late_) late_since_ = now;
  if (is_late_ && static_cast<double>(heard) < late_since_ + late_ticks) return;
  const Tick limit = timing_.ticks(new_route_ms);
  // A packet says nothing about a silence before it, and a liar could pad one to make it timely.
  const Tick weight = std::min<Tick>(new_inputs, 1 + timing_.ticks(on_time_slack_ms));
  late_balance_ = std::clamp<Tick>(late_balance_ + (is_late_ ? weight : -weight), 0, 2 * limit);
  has_lasted_ = late_balance_ > (has_lasted_ ? 0 : limit);
}

bool Lateness::afford(double late_ticks, double now) {
  const double allowed_ticks = timing_.ticks(mean_lateness_ms);
  const double window = timing_.late_window;
  debt_ = std::max(0.0, debt_ - allowed_ticks * std::max(0.0, now - debt_counted_at_));
  debt_counted_at_ = std::max(debt_counted_at_, now);
  if (late_ticks > allowed_ticks && debt_ > outages_in_credit * window * window / 2) return false;
  debt_ += std::max(0.0, late_ticks);
  return true;
}

}  // namespace fairshot::detail
