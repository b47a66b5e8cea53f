// Statistics for a net graph. Rates and times are smoothed over a second or two. Counts are totals.
#pragma once

#include "fairshot/c/basics.h"

/// What both ends know about a connection.
typedef struct fairshot_connection_statistics {
  float rtt_ms;
  float jitter_ms;           ///< Standard deviation of the round trip.
  float loss_up, loss_down;  ///< 0 to 1.
  float input_margin_ms;     ///< How early a packet's newest input reaches the server. Negative when late.
  uint64_t guessed_inputs;   ///< Ticks that the server first ran without this client's input.
  uint64_t clamps;           ///< Times that a limit on lag compensation applied.
  float queue_ms;            ///< How long the packets that this end sends wait in queues on their way.
  /// The rate limit set by congestion control, including overhead. It is 0 while there is no limit.
  float send_limit_kbps;
  uint64_t back_offs;  ///< Times that congestion control began to limit this end.
  uint64_t packets_sent, packets_received;
  uint64_t bytes_sent, bytes_received;  ///< Without `FAIRSHOT_PACKET_OVERHEAD_BYTES`.
} fairshot_connection_statistics;

typedef struct fairshot_client_statistics {
  fairshot_connection_statistics connection;
  uint64_t corrections;    ///< Times that reconciliation found a misprediction.
  uint64_t skipped_ticks;  ///< Ticks with no input, because the caller paused or the clock had to jump.
  uint64_t starved_ticks;  ///< Ticks at which some entity was too old to draw as the policy wants.
  uint64_t missed_events;  ///< Dropped by the server during an outage longer than its queue.
  float view_delay_ms;     ///< The current interpolation delay.
  fairshot_bool degraded;  ///< The newest snapshot is older than "max_extrapolation_ms", so remote entities freeze.
  uint64_t resyncs;        ///< Times that the clock went back, because it was over a second ahead of the server's.
} fairshot_client_statistics;

/// Protocol violations that the server dropped or clamped. An honest client never raises these, however bad its link.
typedef struct fairshot_violations {
  uint64_t malformed_packets;
  uint64_t foreign_packets;      ///< Packets that carried another client's id.
  uint64_t flood_packets;        ///< Beyond twice the tick rate, with no stall to explain it.
  uint64_t early_inputs;         ///< Further ahead of the server than any delay so far explains.
  uint64_t expired_inputs;       ///< Late for seconds on end, on a route that has not grown longer.
  uint64_t out_of_range_inputs;  ///< Clamped to the description's range.
  uint64_t false_views;          ///< Named a snapshot that had not been sent.
  uint64_t stale_views;          ///< Went back on an earlier view, or changed its delay too fast.
  uint64_t false_acks;           ///< Acknowledged an event that had not been sent.
} fairshot_violations;

/// Input that the server dropped or clamped, but that a bad link can explain. A lag switch looks the same, and gains
/// nothing by it.
typedef struct fairshot_link_trouble {
  uint64_t burst_packets;   ///< Packets dropped from the burst that follows a stalled link.
  uint64_t early_inputs;    ///< More than a second ahead, after a long delay ended or the server gave time up.
  uint64_t expired_inputs;  ///< Too late to take effect, or for their rounds to count.
  uint64_t stale_views;     ///< Views that were too old for lag compensation.
} fairshot_link_trouble;

typedef struct fairshot_seat_statistics {
  fairshot_connection_statistics connection;
  uint64_t applied_inputs;  ///< Inputs that took effect at their own tick, on time or by resimulation.
  uint64_t late_inputs;     ///< The applied inputs that needed resimulation.
  uint64_t lost_inputs;     ///< Ticks whose input never arrived in time, as in a long outage or with a lag switch.
  fairshot_violations violations;
  fairshot_link_trouble link_trouble;
  uint64_t group_overflows;  ///< Times that a shared body was not predicted or resimulated for this client.
} fairshot_seat_statistics;

typedef struct fairshot_host_statistics {
  uint64_t seats;
  uint64_t connections;  ///< All open connections, including those that have no seat.
  uint64_t joins, resumes, refusals;
  uint64_t forged_packets;    ///< Packets that were malformed, altered, wrongly keyed or very old.
  uint64_t replayed_packets;  ///< Packets seen before, including duplicates made by the network.
  uint64_t limited_packets;   ///< Packets dropped by a rate limit.
} fairshot_host_statistics;
