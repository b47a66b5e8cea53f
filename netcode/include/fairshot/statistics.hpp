// Figures for a net graph. Rates and times are smoothed over a second or two. Counts are totals.
#pragma once

#include <cstdint>

namespace fairshot {

/// What both ends know about a connection.
struct ConnectionStatistics {
  float rtt_ms = 0;
  float jitter_ms = 0;               ///< Standard deviation of the round trip.
  float loss_up = 0, loss_down = 0;  ///< 0 to 1.
  float input_margin_ms = 0;         ///< How early a packet's newest input reaches the server. Negative when late.
  std::uint64_t guessed_inputs = 0;  ///< Ticks that the server first ran on a guess.
  std::uint64_t clamps = 0;          ///< Times that the server judged other than the client's view.
  float queue_ms = 0;                ///< How long the packets that this end sends wait in queues on their way.
  float send_limit_kbps = 0;         ///< What this end has backed off to, overhead included. 0 while it has not.
  std::uint64_t back_offs = 0;       ///< Times that this end began to back off.
  std::uint64_t packets_sent = 0, packets_received = 0;
  std::uint64_t bytes_sent = 0, bytes_received = 0;  ///< Without `packet_overhead_bytes`.
};

struct ClientStatistics : ConnectionStatistics {
  std::uint64_t corrections = 0;    ///< Times that the server's state of an own entity differed from the prediction.
  std::uint64_t skipped_ticks = 0;  ///< Ticks with no input, because the caller paused or the clock had to jump.
  std::uint64_t starved_ticks = 0;  ///< Ticks at which some entity was too old to draw as the policy wants.
  std::uint64_t missed_events = 0;  ///< Dropped in an outage, because they overflowed the queue or grew 10 s old.
  float view_delay_ms = 0;          ///< How far in the past an interpolated view lies.
  /// The newest snapshot is older than `max_extrapolation_ms`, so others stand still. Prediction goes on.
  bool degraded = false;
  std::uint64_t resyncs = 0;  ///< Times that the clock went back, because it was over a second ahead of the server's.
};

/// What the server took for lies, and dropped or bounded. No link, however bad, makes an honest client raise these.
struct Violations {
  std::uint64_t malformed_packets = 0;
  std::uint64_t foreign_packets = 0;      ///< In another seat's name.
  std::uint64_t flood_packets = 0;        ///< Beyond twice the tick rate, with no stall to explain it.
  std::uint64_t early_inputs = 0;         ///< Over a second ahead, long after the client has been told the time.
  std::uint64_t expired_inputs = 0;       ///< Late for seconds on end, on a route that has not grown longer.
  std::uint64_t out_of_range_inputs = 0;  ///< Clamped to the description's range.
  std::uint64_t false_views = 0;          ///< Named a snapshot that had not been sent.
  std::uint64_t stale_views = 0;          ///< Went back on an earlier view, or changed its delay too fast.
  std::uint64_t false_acks = 0;           ///< Acknowledged an event that had not been sent.
};

/// What the server dropped or bounded that a bad link explains. A lag switch looks the same, and gains nothing by it.
struct LinkTrouble {
  std::uint64_t burst_packets = 0;   ///< Dropped from the backlog that a stalled link let go at once.
  std::uint64_t early_inputs = 0;    ///< Over a second ahead, until the client has set its clock back.
  std::uint64_t expired_inputs = 0;  ///< Too late to take effect, or for their rounds to count.
  std::uint64_t stale_views = 0;     ///< Older than the server will judge.
};

struct SeatStatistics : ConnectionStatistics {
  std::uint64_t applied_inputs = 0;  ///< Took effect at their own tick, on time or by a rewind.
  std::uint64_t late_inputs = 0;     ///< Those of them that took a rewind.
  std::uint64_t lost_inputs = 0;     ///< Ticks whose guess became final: a long outage, or a lag switch.
  Violations violations;
  LinkTrouble link_trouble;
};

}  // namespace fairshot
