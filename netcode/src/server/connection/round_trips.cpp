#include "server/connection/round_trips.hpp"

namespace fairshot::detail {

void RoundTrips::add(double round_trip, double held_ticks, double now) {
  if (round_trip < -1) return;
  const Tick second = static_cast<Tick>(now) / timing_.tick_hz;
  const TimeMap::Span& span = time_.at_game(now);
  // Across a change of scale, the time that the client held the acknowledgement is not known.
  if (span.scale == 0 || &span != &time_.at_game(now - round_trip)) return;
  recent_.add(second, round_trip / std::min(span.scale, 1.0));
  // It creeps up by a millisecond a second or so, to forget a route that is gone.
  fastest_ = std::min(fastest_ + timing_.tick_hz * 30e-6, round_trip / span.scale);

  // A snapshot waits half a tick on average to be applied. A client that catches up after a hitch dates it too early.
  const double unheld = round_trip - held_ticks;
  if (unheld < -1) return;
  constexpr std::uint64_t first_samples = 16;
  // Slow ticks are too coarse a measure to replace a good one.
  if (span.scale < 0.5 && count_ >= first_samples) return;
  const double sample = std::max(0.0, unheld - 0.5) / span.scale;
  average_.add(sample);
  recent_means_.add(second, average_.mean());

  const bool is_new_route = std::abs(average_.mean() - usual_) > 2 + average_.deviation();
  const double step = (is_new_route ? 10 : 1) * timing_.ticks_per_snapshot() / timing_.tick_hz;
  usual_ = ++count_ <= first_samples ? average_.mean() : std::clamp(sample, usual_ - step, usual_ + step);
}

double RoundTrips::notice_ticks() const {
  constexpr double unknown_ms = 200;
  const double round_trip = count_ > 0 ? average_.mean() + 2 * average_.deviation() : timing_.ticks(unknown_ms);
  return round_trip + extra_lead_ + timing_.ticks(delivery_slack_ms);
}

bool RoundTrips::is_queueing() const {
  constexpr double standing_queue_ms = 40;
  return average_.mean() > fastest_ + timing_.ticks(standing_queue_ms) + 2 * average_.deviation();
}

// Over a round trip of seconds, the growth is forgotten here before the client has heard of it.
bool RoundTrips::explain(double late_ticks) const {
  return recent_means_.greatest() - recent_means_.least() >= late_ticks / 2 ||
         recent_means_.greatest() >= 2 * timing_.tick_hz;
}

void RoundTrips::equalise(double slowest, double most_extra_lead) {
  // A client that does not count towards `slowest`, such as a spectator, may be slower still.
  extra_lead_ = usual_ > 0 ? std::clamp(slowest - usual_, 0.0, most_extra_lead) : 0;
  // Each change moves its entities on others' screens, so it does not follow a round trip that lies between two ticks.
  const double lag = usual_ + extra_lead_;
  if (std::abs(lag - lag_) > 0.75) lag_ = static_cast<int>(std::lround(lag));
}

}  // namespace fairshot::detail
