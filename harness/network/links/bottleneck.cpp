#include "network/links/bottleneck.hpp"

#include <algorithm>
#include <cmath>

#include "network/links/replay.hpp"

namespace fairshot::harness {
namespace {

LinkSpec with_rate_phases_only(LinkSpec spec) {
  std::erase_if(spec.phases, [](const Phase& phase) {
    return std::ranges::count(phase.changes, &PathSpec::rate_kbps, &Phase::Change::field) == 0;
  });
  return spec;
}

}  // namespace

Bottleneck::Bottleneck(LinkSpec spec, Direction direction, double trace_start_s)
    : head_(with_rate_phases_only(std::move(spec)), direction), trace_start_s_(trace_start_s) {}

void Bottleneck::send_at_rate(double bits) {
  constexpr int max_changes_a_packet = 1000;
  for (int changes = 0;; ++changes) {
    head_.advance(sent_until_s_);
    const double rate_bps = head_.now().rate_kbps * 1000;
    if (rate_bps == 0) return;
    const double done_s = sent_until_s_ + bits / rate_bps;
    // Rounding may leave a repeating phase's next change where it is.
    const double change_s = std::max(head_.next_change_s(), std::nextafter(sent_until_s_, done_s));
    if (done_s <= change_s || changes == max_changes_a_packet) {
      sent_until_s_ = done_s;
      return;
    }
    bits -= (change_s - sent_until_s_) * rate_bps;
    sent_until_s_ = change_s;
  }
}

double Bottleneck::pass_queue(const PathSpec& path, double now_s, std::size_t bytes) {
  constexpr double no_room = std::numeric_limits<double>::infinity();
  while (!departures_s_.empty() && departures_s_.front() <= now_s) departures_s_.pop_front();
  const bool traced = path.trace && !path.trace->opportunities_ms.empty();
  if (path.rate_kbps == 0 && !traced && departures_s_.empty()) return now_s;
  if (static_cast<double>(departures_s_.size()) >= path.queue_packets) return no_room;
  if (path.queue_ms > 0 && !departures_s_.empty() && departures_s_.back() - now_s > path.queue_ms / 1000) {
    return no_room;
  }

  sent_until_s_ = std::max(now_s, sent_until_s_);
  send_at_rate(static_cast<double>(bytes) * 8);
  const double departure_s = traced ? pass_trace(*path.trace, sent_until_s_, bytes) : sent_until_s_;
  if (departures_s_.full()) departures_s_.set_capacity(2 * departures_s_.capacity() + 16);
  departures_s_.push_back(departure_s);
  return departure_s;
}

double Bottleneck::pass_trace(const Replay& trace, double ready_s, std::size_t bytes) {
  const std::vector<std::uint32_t>& times_ms = trace.opportunities_ms;
  const double period_ms = times_ms.back();
  const auto time_ms = [&](std::size_t opportunity) {
    const std::size_t loop = opportunity / times_ms.size();
    return static_cast<double>(loop) * period_ms + times_ms[opportunity % times_ms.size()];
  };
  // Opportunities that found the queue empty are gone.
  const double ready_ms = (ready_s + trace_start_s_) * 1000;
  if (time_ms(opportunity_) < ready_ms) {
    const double loop = std::floor(ready_ms / period_ms);
    const auto next = std::lower_bound(times_ms.begin(), times_ms.end(), ready_ms - loop * period_ms);
    opportunity_ = static_cast<std::size_t>(loop) * times_ms.size() + static_cast<std::size_t>(next - times_ms.begin());
    used_bytes_ = 0;
  }
  for (used_bytes_ += bytes; used_bytes_ > opportunity_bytes; used_bytes_ -= opportunity_bytes) ++opportunity_;
  return std::max(ready_s, time_ms(opportunity_) / 1000 - trace_start_s_);
}

}  // namespace fairshot::harness
