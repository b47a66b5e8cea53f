#pragma once

#include "support/sequence_window.hpp"
#include "support/sliding_array.hpp"
#include "wire/hit_report.hpp"

namespace fairshot::detail {

/// Tells the server where its verdicts differ from what this client saw. The echoes that time the link show when a
/// report has arrived, so the server sends nothing for its sake.
class HitReporter {
 public:
  explicit HitReporter(const MatchContext& context);

  /// The server will want to hear that nothing more is to be said of this round.
  void expect(const Key& round) { wanted_through_ = std::max(wanted_through_, round.tick + span_); }
  void add(const HitClaim& claim);
  /// The server has reported all that happened through `tick`, and every claim about that has been added.
  void advance(Tick tick) { through_ = std::max(through_, tick); }

  struct Link {
    std::int64_t sequence;            ///< Of the next packet.
    const SequenceWindow& delivered;  ///< Some of the packets that have arrived.
    double round_trip_s, loss;
  };
  /// What the next packet carries, which is usually nothing.
  Bytes next_report(const Link& link, double now_s);

 private:
  struct Queued {
    HitClaim claim;
    Tick through_before = 0;
  };

  bool has_news() const;
  void make_report();

  Tick span_, heartbeat_;
  SlidingArray<Queued> queue_;
  bool has_gap_ = false;
  Tick through_ = 0, wanted_through_ = 0;
  HitReportHead sent_;
  HitReportWriter::Buffer buffer_{};
  Bytes report_;             ///< Empty once it has arrived.
  SequenceWindow carriers_;  ///< The packets that carried it.
  int copies_left_ = 0;
  double retry_s_ = 0;
};

}  // namespace fairshot::detail
