// Figures for a net graph. Rates and times are smoothed over a second or two. Counts are totals.
#pragma once

#include "fairshot/c/basics.h"

/// What both ends know about a connection.
typedef struct fairshot_connection_statistics {
  float rtt_ms;
  float jitter_ms;           ///< Standard deviation of the round trip.
  float loss_up, loss_down;  ///< 0 to 1.
  float input_margin_ms;     ///< How early a packet's newest input reaches the server. Negative when late.
  uint64_t guessed_inputs;   ///< Ticks that the server first ran on a guess.
  uint64_t clamps;           ///< Times that the server judged other than the client's view.
  float queue_ms;            ///< How long the packets that this end sends wait in queues on their way.
  float send_limit_kbps;     ///< What this end has backed off to, overhead included. 0 while it has not.
  uint64_t back_offs;        ///< Times that this end began to back off.
  uint64_t packets_sent, packets_received;
  uint64_t bytes_sent, bytes_received;  ///< Without `FAIRSHOT_PACKET_OVERHEAD_BYTES`.
} fairshot_connection_statistics;

typedef struct fairshot_client_statistics {
  fairshot_connection_statistics connection;
  uint64_t corrections;    ///< Times that the server's state of an own entity differed from the prediction.
  uint64_t skipped_ticks;  ///< Ticks with no input, because the caller paused or the clock had to jump.
  uint64_t starved_ticks;  ///< Ticks at which some entity was too old to draw as the policy wants.
  uint64_t missed_events;  ///< Dropped by the server during an outage longer than its queue.
  float view_delay_ms;     ///< How far in the past an interpolated view lies.
  fairshot_bool degraded;  ///< The newest snapshot is older than "max_extrapolation_ms", so others stand still.
} fairshot_client_statistics;

/// What the server took for lies, and dropped or bounded. No link, however bad, makes an honest client raise these.
typedef struct fairshot_violations {
  uint64_t malformed_packets;
  uint64_t foreign_packets;      ///< In another seat's name.
  uint64_t flood_packets;        ///< Beyond twice the tick rate, with no stall to explain it.
  uint64_t early_inputs;         ///< Further ahead of the server than any delay so far explains.
  uint64_t expired_inputs;       ///< Late for seconds on end, on a route that has not grown longer.
  uint64_t out_of_range_inputs;  ///< Clamped to the description's range.
  uint64_t false_views;          ///< Named a snapshot that had not been sent.
  uint64_t stale_views;          ///< Went back on an earlier view, or changed its delay too fast.
  uint64_t false_acks;           ///< Acknowledged an event that had not been sent.
} fairshot_violations;

/// What the server dropped or bounded that a bad link explains. A lag switch looks the same, and gains nothing by it.
typedef struct fairshot_link_trouble {
  uint64_t burst_packets;   ///< Dropped from the backlog that a stalled link let go at once.
  uint64_t early_inputs;    ///< More than a second ahead, after a long delay ended or the server gave time up.
  uint64_t expired_inputs;  ///< Too late to take effect, or for their rounds to count.
  uint64_t stale_views;     ///< Older than the server will judge.
} fairshot_link_trouble;

typedef struct fairshot_seat_statistics {
  fairshot_connection_statistics connection;
  uint64_t applied_inputs;  ///< Took effect at their own tick, on time or by a rewind.
  uint64_t late_inputs;     ///< Those of them that took a rewind.
  uint64_t lost_inputs;     ///< Ticks whose guess became final: a long outage, or a lag switch.
  fairshot_violations violations;
  fairshot_link_trouble link_trouble;
} fairshot_seat_statistics;

typedef struct fairshot_host_statistics {
  uint64_t seats;
  uint64_t connections;  ///< With or without a seat.
  uint64_t joins, resumes, refusals;
  uint64_t forged_packets;    ///< Malformed, altered, sealed with another key, or very old.
  uint64_t replayed_packets;  ///< Seen before. A network that duplicates counts too.
  uint64_t limited_packets;   ///< Dropped by a limit on rate.
} fairshot_host_statistics;
