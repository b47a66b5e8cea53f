#include "server/connection/lateness.hpp"

namespace fairshot::detail {
namespace {

/// From when a client can know of a longer route until its clock must have made up for it.
constexpr double new_route_ms = 2000;
constexpr double mean_lateness_ms = 200;
constexpr double outages_in_credit = 3;

}  // namespace

void Lateness::note_packet(Tick new_inputs, double late_ticks, Tick heard, double now) {
  standing_.is_late = timing_.milliseconds(late_ticks) > on_time_slack_ms;
  if (standing_.late_balance == 0 && !standing_.is_late) standing_.late_since = now;
  if (standing_.is_late && static_cast<double>(heard) < standing_.late_since + late_ticks) return;
  const Tick limit = timing_.ticks(new_route_ms);
  // A packet says nothing about a silence before it, and a liar could pad one to make it timely.
  const Tick weight = std::min<Tick>(new_inputs, 1 + timing_.ticks(on_time_slack_ms));
  standing_.late_balance =
      std::clamp<Tick>(standing_.late_balance + (standing_.is_late ? weight : -weight), 0, 2 * limit);
  standing_.has_lasted = standing_.late_balance > (standing_.has_lasted ? 0 : limit);
}

bool Lateness::try_to_accept(double late_ticks, double now) {
  const double allowed_ticks = timing_.ticks(mean_lateness_ms);
  const double window = timing_.late_window;
  debt_ = std::max(0.0, debt_ - allowed_ticks * std::max(0.0, now - debt_counted_at_));
  debt_counted_at_ = std::max(debt_counted_at_, now);
  if (late_ticks > allowed_ticks && debt_ > outages_in_credit * window * window / 2) return false;
  debt_ += std::max(0.0, late_ticks);
  return true;
}

}  // namespace fairshot::detail
