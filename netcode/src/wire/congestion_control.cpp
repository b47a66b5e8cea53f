#include "wire/congestion_control.hpp"

#include <algorithm>
#include <cmath>

#include "fairshot/settings.hpp"

namespace fairshot::detail {
namespace {

constexpr double period_s = 0.1;
/// A queue counts from this length, plus some deviations of the jitter.
constexpr double least_queue_s = 0.04, noise_deviations = 4;
/// While there is a limit, the shares of that length at which draining starts and stops.
constexpr double queued_share = 0.6, drained_share = 0.25;
/// A rise of delay that has neither grown nor passed in this time is the route's own.
constexpr double lasting_s = 1;
/// While there is a limit, a queue of ours empties or at least changes in this time.
constexpr double spell_s = 2;
/// So that a slow change of route is forgotten.
constexpr double base_creep = 0.002;

constexpr double least_bytes_per_s = 2000;
/// However large its packets, an end is never silent for longer, which keeps inputs within the late window.
constexpr double longest_pause_s = 0.25;
/// Packets leave on ticks, so one may use the time that the last left over.
constexpr double pacing_slack_s = 0.04;
constexpr double silence_s = 0.2;
/// The share of the capacity that is left free, to empty a queue in about `drain_s`.
constexpr double least_spare = 0.1, most_spare = 0.75, drain_s = 1;

}  // namespace

void CongestionControl::note_sent(double now_s, std::size_t packet_bytes) {
  packet_bytes_ = static_cast<double>(packet_bytes + packet_overhead_bytes);
  total_bytes_ += packet_bytes_;
  sent_[sent_count_++ % sent_.size()] = {now_s, total_bytes_};
  // Silence may be a burst of loss, so it sets no limit. On a link that is known to be narrow, it is likelier a stall.
  if (limited() && now_s - news_at_s_ > silence_s + 2 * packet_bytes_ / limit_bytes_per_s_) {
    limit_bytes_per_s_ = std::max(limit_bytes_per_s_ / 2, least_bytes_per_s);
    news_at_s_ = now_s;
  }
  free_at_s_ = std::min(std::max(free_at_s_, now_s - pacing_slack_s) + packet_bytes_ / limit_bytes_per_s_,
                        now_s + longest_pause_s);
}

double CongestionControl::total_bytes_at(double sent_s) const {
  // Times come back rounded to the microsecond.
  constexpr double rounding_s = 1e-5;
  for (std::size_t back = 1; back <= sent_.size(); ++back) {
    const Sent& each = sent_[(sent_count_ - back) % sent_.size()];
    if (each.at_s <= sent_s + rounding_s) return each.total_bytes;
  }
  return sent_[sent_count_ % sent_.size()].total_bytes;
}

double CongestionControl::threshold_s() const { return least_queue_s + noise_deviations * std::sqrt(noise_s2_); }

void CongestionControl::note_fall(double fall_s) {
  // A queue that is being drained falls too, and so does the end of a spike.
  if (draining()) return;
  fall_s = std::clamp(fall_s, 0.0, threshold_s());
  noise_s2_ += (fall_s * fall_s - noise_s2_) / 64;
}

void CongestionControl::note_arrival(double sent_s, double arrived_s, double now_s) {
  if (!(sent_s > newest_sent_s_)) return;
  const double delay_s = arrived_s - sent_s;
  if (newest_sent_s_ > -never) note_fall(newest_delay_s_ - delay_s);
  news_at_s_ = now_s;
  newest_sent_s_ = sent_s;
  newest_delay_s_ = delay_s;
  if (arrived_s >= period_end_s_ || arrived_s < period_end_s_ - lasting_s) {
    if (open_.delay_s < never) end_period(now_s);
    open_ = {};
    period_end_s_ = arrived_s + period_s * 0.95;
  }
  open_.round_trip_s = std::min(open_.round_trip_s, now_s - sent_s);
  if (delay_s < open_.delay_s) open_.sent_s = sent_s, open_.delay_s = delay_s;
}

void CongestionControl::end_period(double now_s) {
  open_.total_bytes = total_bytes_at(open_.sent_s);
  if (base_delay_s_ == never) ended_.fill(open_);
  ended_ = {open_, ended_[0], ended_[1]};
  const double rise_s = open_.delay_s - ended_[1].delay_s;
  note_fall(-rise_s);

  const double creep_s = limited() ? 0 : base_creep * (open_.sent_s - ended_[1].sent_s);
  base_round_trip_s_ = std::min(base_round_trip_s_ + creep_s, open_.round_trip_s);
  // A queue lengthens the round trip by as much. Clocks that drift apart do not.
  queue_s_ = std::clamp(open_.delay_s - base_delay_s_ - creep_s, 0.0, open_.round_trip_s - base_round_trip_s_);
  base_delay_s_ = open_.delay_s - queue_s_;

  if (!limited()) {
    if (!queue_grows(rise_s) || !backs_off_) return;
    ++back_offs_;
    calm_periods_ = 0;
    spell_ = {.since_s = open_.sent_s};
  }
  adjust_limit(now_s);
}

bool CongestionControl::queue_grows(double rise_s) {
  if (rise_s > step_s_) step_s_ = rise_s, step_at_s_ = open_.arrived_s();
  step_s_ = std::min(step_s_, queue_s_);
  if (queue_s_ - step_s_ > threshold_s()) return rise_s > 0;
  if (step_s_ > least_queue_s && open_.arrived_s() - step_at_s_ > lasting_s) {
    base_delay_s_ += step_s_;
    queue_s_ -= step_s_;
    step_s_ = 0;
  }
  return false;
}

// Sending less shortens a queue of ours, so a least delay that stays the same from one spell to the next is the
// route's.
void CongestionControl::follow_route(double own_time_s) {
  spell_.least_delay_s = std::min(spell_.least_delay_s, open_.delay_s);
  spell_.least_own_time_s = std::min(spell_.least_own_time_s, own_time_s);
  if (open_.sent_s - spell_.since_s < spell_s) return;
  if (std::abs(spell_.least_delay_s - spell_.former_least_delay_s) < threshold_s() / 2) {
    base_delay_s_ = std::max(base_delay_s_, spell_.least_delay_s - spell_.least_own_time_s);
    queue_s_ = open_.delay_s - base_delay_s_;
  }
  spell_ = {.since_s = open_.sent_s, .former_least_delay_s = spell_.least_delay_s};
}

void CongestionControl::adjust_limit(double now_s) {
  // What was sent, over the time that it took to arrive. Under a queue that is the capacity, whatever is lost by
  // chance.
  const double bytes = open_.total_bytes - ended_[2].total_bytes;
  const double passed_bytes_per_s =
      std::max(bytes / std::max(open_.arrived_s() - ended_[2].arrived_s(), period_s), least_bytes_per_s);

  // A slow link takes a while over each packet even when nothing waits, and the base may not include that.
  const double own_time_s = packet_bytes_ / passed_bytes_per_s / 2;
  follow_route(own_time_s);
  if (queue_s_ - own_time_s > threshold_s() * (draining() ? drained_share : queued_share)) {
    // The news is a round trip old, and what was sent since has changed the queue.
    const double queue_now_s =
        queue_s_ + (total_bytes_ - open_.total_bytes) / passed_bytes_per_s - (now_s - open_.sent_s);
    const double spare = std::clamp(queue_now_s / drain_s, least_spare, most_spare);
    limit_bytes_per_s_ = std::max(passed_bytes_per_s * (1 - spare), least_bytes_per_s);
    calm_periods_ = 0;
    return;
  }
  // Slowly past the last capacity, and ever faster once that is found to be gone: sixfold in 3.5 s.
  ++calm_periods_;
  const double growth = 0.01 + 1e-4 * calm_periods_ * calm_periods_;
  limit_bytes_per_s_ = std::max(limit_bytes_per_s_ * (1 + growth), passed_bytes_per_s * (1 - least_spare));
  if (limit_bytes_per_s_ > 2 * passed_bytes_per_s && now_s > free_at_s_ && calm_periods_ * period_s > lasting_s) {
    limit_bytes_per_s_ = never;
    // What is left is no queue, and must not count towards the next.
    base_delay_s_ = open_.delay_s;
    queue_s_ = step_s_ = 0;
  }
}

void CongestionControl::report(ConnectionStatistics& statistics) const {
  statistics.queue_ms = static_cast<float>(queue_s_ * 1000);
  statistics.send_limit_kbps = limited() ? static_cast<float>(limit_bytes_per_s_ * 8 / 1000) : 0;
  statistics.back_offs += back_offs_;
}

}  // namespace fairshot::detail
