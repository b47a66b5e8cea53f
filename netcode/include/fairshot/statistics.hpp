// Statistics for a net graph. Rates and times are smoothed over a second or two. Counts are totals.
#pragma once

#include <cstdint>

namespace fairshot {

/// What both ends know about a connection.
struct ConnectionStatistics {
  float rtt_ms = 0;
  float jitter_ms = 0;               ///< Standard deviation of the round trip.
  float loss_up = 0, loss_down = 0;  ///< 0 to 1.
  float input_margin_ms = 0;         ///< How early a packet's newest input reaches the server. Negative when late.
  std::uint64_t guessed_inputs = 0;  ///< Ticks that the server first ran without this client's input.
  std::uint64_t clamps = 0;          ///< Times that a limit on lag compensation applied.
  float queue_ms = 0;                ///< How long the packets that this end sends wait in queues on their way.
  float send_limit_kbps = 0;         ///< The rate limit of congestion control, including overhead, or 0 for none.
  std::uint64_t back_offs = 0;       ///< Times that congestion control began to limit this end.
  std::uint64_t packets_sent = 0, packets_received = 0;
  std::uint64_t bytes_sent = 0, bytes_received = 0;  ///< Without `packet_overhead_bytes`.
};

struct ClientStatistics : ConnectionStatistics {
  std::uint64_t corrections = 0;    ///< Times that reconciliation found a misprediction.
  std::uint64_t skipped_ticks = 0;  ///< Ticks with no input, because the caller paused or the clock had to jump.
  std::uint64_t starved_ticks = 0;  ///< Ticks at which some entity was too old to draw as the policy wants.
  std::uint64_t missed_events = 0;  ///< Dropped in an outage, because they overflowed the queue or grew 10 s old.
  float view_delay_ms = 0;          ///< The current interpolation delay.
  /// The newest snapshot is older than `max_extrapolation_ms`, so remote entities freeze. Prediction continues.
  bool degraded = false;
  std::uint64_t resyncs = 0;  ///< Times that the clock went back, because it was over a second ahead of the server's.
};

/// Protocol violations that the server dropped or clamped. An honest client never raises these, however bad its link.
struct Violations {
  std::uint64_t malformed_packets = 0;
  std::uint64_t foreign_packets = 0;      ///< Packets that carried another client's id.
  std::uint64_t flood_packets = 0;        ///< Beyond twice the tick rate, with no stall to explain it.
  std::uint64_t early_inputs = 0;         ///< Over a second ahead, long after the client has been told the time.
  std::uint64_t expired_inputs = 0;       ///< Late for seconds on end, on a route that has not grown longer.
  std::uint64_t out_of_range_inputs = 0;  ///< Clamped to the description's range.
  std::uint64_t false_views = 0;          ///< Named a snapshot that had not been sent.
  std::uint64_t stale_views = 0;          ///< Went back on an earlier view, or changed its delay too fast.
  std::uint64_t false_acks = 0;           ///< Acknowledged an event that had not been sent.
};

/// Input that the server dropped or clamped, but that a bad link can explain. A lag switch looks the same, and gains
/// nothing by it.
struct LinkTrouble {
  std::uint64_t burst_packets = 0;   ///< Packets dropped from the burst that follows a stalled link.
  std::uint64_t early_inputs = 0;    ///< Over a second ahead, until the client has set its clock back.
  std::uint64_t expired_inputs = 0;  ///< Too late to take effect, or for their rounds to count.
  std::uint64_t stale_views = 0;     ///< Views that were too old for lag compensation.
};

struct SeatStatistics : ConnectionStatistics {
  std::uint64_t applied_inputs = 0;  ///< Inputs that took effect at their own tick, on time or by resimulation.
  std::uint64_t late_inputs = 0;     ///< The applied inputs that needed resimulation.
  /// Ticks whose input never arrived in time, as in a long outage or with a lag switch.
  std::uint64_t lost_inputs = 0;
  Violations violations;
  LinkTrouble link_trouble;
  /// Times that a shared body was not predicted or resimulated for this client, because of `max_shared_bodies`.
  std::uint64_t group_overflows = 0;
};

}  // namespace fairshot
