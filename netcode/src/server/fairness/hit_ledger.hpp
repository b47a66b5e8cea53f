#pragma once

#include "server/fairness/open_rounds.hpp"
#include "server/flight/flight_recorder.hpp"
#include "server/judge/true_barriers.hpp"

namespace fairshot::detail {

/// Keeps the account of each client's hits, and compares it with the client's own. It only watches the judge: nothing
/// that decides a hit or a packet reads it.
class HitLedger {
 public:
  HitLedger(const MatchContext& context, const EntityStore& store, const Connections& connections,
            FlightRecorder& recorder);

  /// After a connection is opened, restarted or closed. Only a restart keeps the totals.
  void reset_client(ClientId client, bool keeps_totals);

  /// What a hit's victim was before the game applied the hit.
  struct Victim {
    ClientId controller = no_client;
    std::uint8_t teleports = 0;
    bool is_behind_cover = false;
    float ghost_m = 0;
  };
  Victim measure(const Hit& hit, std::uint32_t part_index);
  void award(const Hit& hit, const Victim& victim, const void* judged_state);
  void refuse(const Hit& hit, Clamp::Cause cause);
  void refuse_late_round(ClientId client, Tick fired);

  /// After the ticks of an update.
  void finish_update(const TickOutput& output);
  /// In place of an update. It waits for no more reports.
  void flush();

  std::span<const ContestedHit> contested() const { return contested_; }
  PlayerFairness fairness(const Connection& client) const;

 private:
  struct Reporter {
    std::uint64_t last_report = 0, missed_events = 0;
  };

  ContestedHit contested_by(const Key& round, RoundKindId kind, ClientId client, Tick tick) const;
  void note_output(const TickOutput& output);
  void read_report(ClientId client, Bytes report);
  bool is_possible(const HitClaim& claim) const;
  void add_claim(ClientId client, const HitClaim& claim);
  void explain(const HitClaim& claim, ContestedHit& hit) const;
  void close_due();
  void publish();

  const MatchContext& context_;
  const EntityStore& store_;
  const Connections& connections_;
  FlightRecorder& recorder_;
  Tick span_, next_closing_ = 0;
  TrueBarriers barriers_;
  std::pmr::deque<ShooterRecord> shooters_;  ///< By client.
  Vector<Reporter> reporters_;               ///< By client.
  OpenRounds open_;
  Vector<HitClaim> claims_;
  Vector<ContestedHit> closed_, contested_;
};

}  // namespace fairshot::detail
