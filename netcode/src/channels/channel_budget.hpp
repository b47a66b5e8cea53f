#pragma once

#include "support/running_average.hpp"
#include "support/storage.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// What the game's own packets have shown of the way to the peer.
struct PathState {
  float loss = 0;
  double limit_bytes_per_s = std::numeric_limits<double>::infinity();  ///< Of congestion control.
};

/// How fast one end's channels may send. It looks for spare capacity, and gives way at a shorter queue than congestion
/// control does, so messages slow down before snapshots and inputs have to. All its times are real.
class ChannelBudget {
 public:
  ChannelBudget(double max_bytes_per_s, Memory memory);

  /// What may be sent now. It is not above 0 while earlier packets are being paid for.
  double allowance_bytes(double now_s, const PathState& path);
  /// Returns the parcel's sequence number. `is_held_back` says that more was due than the allowance.
  std::uint32_t note_sent(double now_s, std::size_t bytes, bool is_held_back);
  /// False if it names a parcel that was never sent.
  bool note_receipt(const Receipt& receipt, double now_s);

  /// A later parcel has arrived, so a fragment that was sent before this and is not acknowledged is lost.
  double lost_before_s() const { return heard_.sent.at_s - 0.005 - 4 * fall_s_.mean(); }
  /// When the budget has nothing better to carry, an unacknowledged fragment is repeated after this long.
  double repeat_after_s() const;

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  struct Sent {
    double at_s = -never;
    double bytes_per_s = 0;         ///< The rate then, if that was what held data back.
    std::uint32_t total_bytes = 0;  ///< This parcel and all before it, wrapping.
  };
  struct Heard {
    Sent sent;
    Receipt receipt;
    double at_s = -never, round_trip_s = 0;
  };

  /// The round trips since the rate was last reviewed.
  struct Period {
    int count = 0;
    double least_s = never, sum_s = 0;
  };

  void end_period();
  void adjust_rate(double queue_s);

  double max_bytes_per_s_, bytes_per_s_;
  double allowance_bytes_ = 0, allowed_at_s_ = -never;
  Vector<Sent> sent_;  ///< A ring, empty until first used.
  std::uint32_t sequence_ = 0, total_bytes_ = 0;
  double held_back_at_s_ = -never, unheard_bytes_ = 0;

  Heard heard_, period_start_;
  RunningAverage round_trip_s_;
  RunningAverage fall_s_;  ///< Of the round trip from one receipt to the next, which is jitter and never a queue.
  Period period_;
  double base_round_trip_s_ = never;  ///< The least mean of a period, since one round trip can be far too short.
  double last_queue_s_ = 0;
  double offered_bytes_ = 0, arrived_bytes_ = 0, arrival_s_ = 0;  ///< Fading sums over the last periods.
  double base_loss_ = 0;                                          ///< What the path loses without our help.
  double troubled_at_s_ = -never, calm_at_s_ = 0;
};

}  // namespace fairshot::detail
