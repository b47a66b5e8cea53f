#include "client/hit_reporter.hpp"

namespace fairshot::detail {
namespace {

constexpr std::int64_t max_queued_claims = 1024;
/// Beyond a round trip: the wait for a snapshot, and jitter.
constexpr double report_retry_slack_s = 0.1;

}  // namespace

HitReporter::HitReporter(const MatchContext& context)
    : span_(hit_report_span(context)), heartbeat_(context.timing.tick_hz), queue_(context.memory) {
  queue_.reserve(64);
}

void HitReporter::add(const HitClaim& claim) {
  expect(claim.round);
  if (queue_.end() - queue_.begin() == max_queued_claims) {
    queue_.drop_before(queue_.end());
    has_gap_ = true;
  }
  queue_[queue_.append(1)] = {claim, through_};
}

bool HitReporter::has_news() const {
  return queue_.begin() < queue_.end() ||
         (sent_.through < wanted_through_ && through_ >= std::min(wanted_through_, sent_.through + heartbeat_));
}

void HitReporter::make_report() {
  HitReportWriter writer(buffer_, through_);
  auto next = queue_.begin();
  while (queue_.holds(next) && writer.add(queue_[next].claim)) ++next;
  queue_.drop_before(next);
  sent_ = {sent_.number + 1, queue_.holds(next) ? queue_[next].through_before : through_,
           std::exchange(has_gap_, false)};
  report_ = writer.finish(sent_);
  carriers_ = {};
  copies_left_ = 0;
  retry_s_ = -HUGE_VAL;
}

Bytes HitReporter::next_report(const Link& link, double now_s) {
  for (auto each = carriers_.last(); each >= 0 && !report_.empty(); each = carriers_.last_up_to(each - 1)) {
    if (link.delivered.contains(each)) report_ = {};
  }
  if (report_.empty() && has_news()) make_report();
  if (report_.empty()) return {};
  // A snapshot echoes only the last packet before it, so even a perfect link needs two in a row.
  if (copies_left_ == 0 && now_s >= retry_s_) copies_left_ = 2 + static_cast<int>(std::min(8 * link.loss, 4.0));
  if (copies_left_ == 0) return {};
  --copies_left_;
  carriers_.add(link.sequence);
  retry_s_ = now_s + link.round_trip_s + report_retry_slack_s;
  return report_;
}

}  // namespace fairshot::detail
