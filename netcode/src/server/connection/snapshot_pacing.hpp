#pragma once

#include "match/context.hpp"
#include "match/time_map.hpp"
#include "wire/congestion_control.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// Congestion control for one client: which snapshots it is sent, and how large they may be.
class SnapshotPacing {
 public:
  SnapshotPacing(const MatchContext& context, const TimeMap& time, ClientId client)
      : context_(context),
        time_(time),
        phase_(context.timing.snapshot_phase(client)),
        congestion_(context.settings.back_off) {}

  /// The client says that snapshot `number` arrived at `heard_at_ms` on its own clock. `now` is in unscaled ticks.
  void note_heard(SnapshotNumber number, std::uint16_t heard_at_ms, double now);
  /// The client would go on firing at, or from, an entity that was killed in this tick.
  void hurry(Tick tick) { hurried_tick_ = tick; }

  /// Asked once for each snapshot. `loss` is the share of its snapshots that the client does not acknowledge.
  bool is_due(SnapshotNumber number, float loss, bool is_queueing);
  /// How many regular snapshots were held back since the last call.
  std::uint8_t take_skipped() { return std::exchange(skipped_, 0); }
  /// What the entities of a snapshot with so many bytes of events should stay under.
  std::size_t entity_budget_bytes(std::size_t event_bytes) const;
  /// A snapshot, or a welcome in its place.
  void note_sent(SnapshotNumber number, std::size_t packet_bytes);
  void note_bulletin(std::size_t packet_bytes) { congestion_.note_unpaced(packet_bytes + packet_overhead_bytes); }
  double limit_bytes_per_s() const { return congestion_.limit_bytes_per_s(); }

  void report(ConnectionStatistics& statistics) const { congestion_.report(statistics); }

 private:
  /// In unscaled ticks.
  double sent_at(SnapshotNumber number) const;
  double sent_s(SnapshotNumber number) const;
  double allowance_bytes() const;

  const MatchContext& context_;
  const TimeMap& time_;
  int phase_;
  CongestionControl congestion_;
  Tick hurried_tick_ = -1;
  bool boosted_ = false;
  double excess_losses_ = 0;    ///< Recent lost snapshots beyond those that `boost_loss` allows.
  double overdrawn_bytes_ = 0;  ///< What recent snapshots took beyond their allowance, which the next ones pay back.
  std::uint8_t skipped_ = 0;
  SnapshotNumber heard_ = -1;
  std::int64_t heard_delay_ms_ = 0;  ///< Of the snapshot last heard of, with the offset between the clocks.
};

}  // namespace fairshot::detail
