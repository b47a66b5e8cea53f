#pragma once

#include <array>
#include <cstddef>
#include <limits>

#include "fairshot/statistics.hpp"

namespace fairshot::detail {

/// Limits what one end sends while its packets queue on the way. It goes by their one-way delay alone, never by loss: a
/// queue makes delay go on rising, while a new route raises it once.
class CongestionControl {
 public:
  /// Without `backs_off`, it only measures.
  explicit CongestionControl(bool backs_off) : backs_off_(backs_off) {}

  void note_sent(double now_s, std::size_t packet_bytes);
  /// Channels take up capacity, but pace themselves, and never hold back a snapshot or an input.
  void note_unpaced(std::size_t bytes) { total_bytes_ += static_cast<double>(bytes); }
  /// The peer says when a packet arrived, by a clock of its own with any offset.
  void note_arrival(double sent_s, double arrived_s, double now_s);

  bool limited() const { return limit_bytes_per_s_ < never; }
  /// Overhead included. Infinite while there is none.
  double limit_bytes_per_s() const { return limit_bytes_per_s_; }
  bool may_send(double now_s) const { return !limited() || now_s >= free_at_s_; }
  void report(ConnectionStatistics& statistics) const;

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  struct Sent {
    double at_s = -never;
    double total_bytes = 0;  ///< This packet and all before it.
  };
  /// A stretch of arrivals, told by its least delayed packet, which jitter has touched least.
  struct Period {
    double sent_s = 0, delay_s = never, round_trip_s = never;
    double total_bytes = 0;

    double arrived_s() const { return sent_s + delay_s; }
  };
  /// Some seconds under a limit.
  struct Spell {
    double since_s = 0, least_delay_s = never, former_least_delay_s = -never;
    double least_own_time_s = never;
  };

  bool draining() const { return limited() && calm_periods_ == 0; }
  double total_bytes_at(double sent_s) const;
  double threshold_s() const;
  void note_fall(double fall_s);
  void end_period(double now_s);
  bool queue_grows(double rise_s);
  void follow_route(double own_time_s);
  void adjust_limit(double now_s);

  bool backs_off_;
  std::array<Sent, 256> sent_;
  std::size_t sent_count_ = 0;
  double packet_bytes_ = 0, total_bytes_ = 0;  ///< Of the last packet, and of all.
  double free_at_s_ = -never;

  double newest_sent_s_ = -never, newest_delay_s_ = 0;
  double news_at_s_ = 0;
  double period_end_s_ = -never;
  Period open_;
  std::array<Period, 3> ended_;  ///< Newest first.
  double base_delay_s_ = never, base_round_trip_s_ = never;
  double queue_s_ = 0;
  double noise_s2_ = 4e-4;             ///< The variance of delay, from its falls, which no growing queue has.
  double step_s_ = 0, step_at_s_ = 0;  ///< The greatest single rise within `queue_s_`.

  double limit_bytes_per_s_ = never;
  int calm_periods_ = 0;
  Spell spell_;
  std::uint64_t back_offs_ = 0;
};

}  // namespace fairshot::detail
