#pragma once

#include "inputs/input_codec.hpp"
#include "server/connection/connection_log.hpp"
#include "server/connection/round_trips.hpp"
#include "views/view_sampler.hpp"

namespace fairshot::detail {

/// What one client drew at each settled tick: what it claims, within the bounds that its measured delay explains.
class ViewClaims {
 public:
  ViewClaims(const MatchContext& context, const RoundTrips& round_trips, ConnectionLog& log);

  /// For each tick in turn. Without a claim, the view of the tick before stands.
  void settle(Tick tick, const ViewClaim* claim);
  /// The client's clock went back, so a jump in the delay that it claims is no lie. It is still followed only slowly.
  void restart() { has_restarted_ = true; }

  const ViewLog& log() const { return views_; }
  /// What can turn at once is far easier to hit in an old view. So for a type with a view lead, snapshots that the
  /// client should have had take the place of any long gap.
  const ViewLog& log_for(const TypeInfo& type) const { return type.lead > 0 ? gapless_views_ : views_; }
  /// Whether that changed which of an entity's `records` was the newest, at `tick` or in what still fades by then.
  bool had_gap(const SequenceWindow& records, Tick tick) const;
  /// How old a view may be, in ticks, before the measured delay no longer explains it.
  double age_limit() const;
  bool is_stale(const View& view) const;

 private:
  void adopt(const ViewClaim& claim, View& view);
  View without_gap(View view) const;

  const MatchContext& context_;
  const RoundTrips& round_trips_;
  ConnectionLog& log_;
  bool needs_gapless_views_;
  ViewLog views_, gapless_views_;
  RunningAverage news_age_;  ///< Of each newest snapshot, in ticks, when it is first applied.
  Tick claimed_tick_ = -1;
  Lane claimed_delay_ = 0;
  bool has_restarted_ = false;
};

}  // namespace fairshot::detail
