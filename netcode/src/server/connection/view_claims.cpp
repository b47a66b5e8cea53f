#include "server/connection/view_claims.hpp"

namespace fairshot::detail {
namespace {

/// What an interpolated view may add to the slowest round trip.
constexpr double delay_slack_ms = 350;
/// A client that claims a gap can go on hitting a target that has turned, so only a short one is believed.
constexpr double longest_gap_ms = 33;

}  // namespace

ViewClaims::ViewClaims(const MatchContext& context, const RoundTrips& round_trips, ConnectionLog& log)
    : context_(context),
      round_trips_(round_trips),
      log_(log),
      needs_gapless_views_(std::ranges::any_of(context.types, [](const TypeInfo& type) { return type.lead > 0; })),
      views_(context.memory, context.timing.history),
      gapless_views_(context.memory, needs_gapless_views_ ? context.timing.history : 1) {}

void ViewClaims::settle(Tick tick, const ViewClaim* claim) {
  View& view = views_[tick] = views_[tick - 1];
  view.tick = tick;
  if (claim != nullptr) adopt(*claim, view);
  if (needs_gapless_views_) gapless_views_[tick] = without_gap(view);
}

void ViewClaims::adopt(const ViewClaim& claim, View& view) {
  const Timing& timing = context_.timing;
  if (std::exchange(has_restarted_, false)) claimed_delay_ = claim.delay;
  const bool is_first = claimed_tick_ < 0;
  const Tick ticks = view.tick - std::exchange(claimed_tick_, view.tick);
  const Tick delay_change = Tick{claim.delay} - std::exchange(claimed_delay_, claim.delay);
  const bool is_lie =
      claim.newest < view.applied.newest() || (!is_first && std::abs(delay_change) > ticks * max_delay_slew);
  if (claim.newest > view.applied.newest())
    news_age_.add(static_cast<double>(view.tick - timing.tick_of(claim.newest)));
  view.applied.merge({claim.newest, claim.mask});

  const double explained_ticks =
      round_trips_.recent().greatest() + round_trips_.extra_lead_ticks() + 2 * timing.ticks_per_snapshot() +
      timing.ticks(delay_slack_ms + context_.settings.interpolation_ms + context_.settings.input_margin_ms);
  const auto longest = static_cast<int>(std::clamp<double>(explained_ticks * subticks, 0, timing.max_view_delay));
  const auto slew = static_cast<int>(is_first ? longest : std::min<Tick>(ticks * max_delay_slew, longest));
  view.delay = std::clamp(std::clamp(claim.delay, view.delay - slew, view.delay + slew), 0, longest);
  if (is_lie) {
    log_.count(log_.counts.violations.stale_views, "goes back on the view that it claimed");
  } else if (view.delay != claim.delay || is_stale(view)) {
    log_.count(log_.counts.link_trouble.stale_views, "its view is older than the server will judge");
  }
}

View ViewClaims::without_gap(View view) const {
  const Timing& timing = context_.timing;
  const double oldest_age = news_age_.mean() + 2 * news_age_.deviation() +
                            std::max<double>(timing.ticks(longest_gap_ms), timing.ticks_per_snapshot());
  const SnapshotNumber due = timing.snapshot_at(view.tick - static_cast<Tick>(std::max(oldest_age, 0.0)));
  const SnapshotNumber missing = due - view.applied.newest();
  if (view.applied.newest() >= 0 && missing > 0)
    view.applied.merge({due, ~std::uint64_t{0} >> (64 - std::min<SnapshotNumber>(missing, 64))});
  return view;
}

bool ViewClaims::had_gap(const SequenceWindow& records, Tick tick) const {
  for (Tick then = tick - std::max(context_.timing.fade - 1, 0); then <= tick; ++then) {
    const SequenceWindow &claimed = views_[then].applied, &judged = gapless_views_[then].applied;
    if (claimed != judged && records.within(claimed).last() != records.within(judged).last()) return true;
  }
  return false;
}

double ViewClaims::age_limit() const {
  const Settings& settings = context_.settings;
  return round_trips_.recent().least() + round_trips_.extra_lead_ticks() + 2 * context_.timing.ticks_per_snapshot() +
         context_.timing.ticks(std::max(settings.late_window_ms, delay_slack_ms) + delivery_slack_ms +
                               settings.input_margin_ms);
}

bool ViewClaims::is_stale(const View& view) const {
  return view.applied.newest() < 0 ||
         static_cast<double>(view.tick - context_.timing.tick_of(view.applied.newest())) > age_limit();
}

}  // namespace fairshot::detail
