#pragma once

#include "fairshot/statistics.hpp"
#include "inputs/input_state.hpp"
#include "server/connection/lateness.hpp"
#include "server/connection/round_trips.hpp"
#include "support/once_log.hpp"
#include "views/view_sampler.hpp"
#include "wire/packets.hpp"

namespace fairshot::detail {

/// One client's inputs, from their arrival until each tick is settled, in order: with the real input, or for good
/// with a guess. Nothing that a client claims is used before it is checked here.
class InputQueue {
 public:
  InputQueue(const MatchContext& context, Tick tick, SeatStatistics& statistics, OnceLog& log);

  /// `now` is the server's clock in ticks. `sent` holds the snapshots that this client was sent. False if malformed.
  bool receive(const InputPacket& packet, double now, const SequenceWindow& sent);

  /// Settles the next tick if that is possible at server tick `now`, and says whether its input is real.
  std::optional<bool> settle_next(Tick now);
  Tick settled_tick() const { return settled_; }
  /// For the tick just settled, until `guess` makes them the controls for the ticks after it.
  InputState& controls() { return controls_; }

  /// What the client says of its predictions after `tick`: 0 if it has not, and nothing without that tick's input.
  std::optional<std::uint32_t> checksum(Tick tick) const {
    return tick >= 0 && arrived_[tick].tick == tick ? std::optional(arrived_[tick].checksum) : std::nullopt;
  }
  Tick newest_input() const { return newest_; }
  const SequenceWindow& acknowledged() const { return acknowledged_; }
  const ViewLog& views() const { return views_; }
  /// The same, with snapshots that the client should have had in place of any long gap.
  const ViewLog& gapless_views() const { return gapless_views_; }
  /// How old a view may be, in ticks, before the measured delay no longer explains it.
  double view_age_limit() const;
  bool is_stale(const View& view) const;

  /// Whether the rounds of an input that is settled so late are lost to lasting lateness.
  bool forfeits(Tick late_ticks) const { return lateness_.forfeits(static_cast<double>(late_ticks)); }
  /// How much earlier than they are needed inputs are due, to even the match.
  double extra_lead_ticks() const { return extra_lead_; }
  void set_extra_lead(double ticks) { extra_lead_ = ticks; }
  /// The server's clock has stood still for so long, and the client's is ahead by as much.
  void excuse_lead(double ticks) { excused_lead_ += ticks; }

  const RoundTrips& round_trips() const { return round_trips_; }
  const RunningAverage& margin_ticks() const { return margin_; }

 private:
  struct Arrived {
    Tick tick = -1;
    bool view_is_false = false;
    WireInput input;
    std::uint32_t checksum = 0;
  };
  void measure_lateness(Tick new_inputs, double now);
  void refuse_early(Tick tick, double now);
  void keep(Tick tick, const WireInput& input, bool view_is_false);
  void adopt_view(const ViewClaim& claim, View& view);
  View without_gap(View view) const;
  void count(std::uint64_t& counter, std::string_view line);

  const MatchContext& context_;
  InputCodec codec_;
  SeatStatistics& statistics_;
  OnceLog& log_;
  Ring<Arrived> arrived_;
  Tick opened_, settled_, newest_ = -1, last_real_ = -1;
  WireInput last_real_input_;
  InputState controls_;
  SequenceWindow acknowledged_;
  ViewLog views_, gapless_views_;
  RoundTrips round_trips_;
  RunningAverage margin_;
  RunningAverage news_age_;  ///< Of each newest snapshot, in ticks, when it is first applied.
  Lateness lateness_;
  double longest_delay_ = 0;  ///< That any of its packets can have had.
  std::int64_t last_sequence_ = -1;
  double extra_lead_ = 0, excused_lead_ = 0;
};

}  // namespace fairshot::detail
