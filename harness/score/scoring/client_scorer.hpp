// Scores one client: its rounds, its inputs and its view.
#pragma once

#include <map>

#include "score/scoring/correction_meter.hpp"
#include "score/scoring/flights.hpp"
#include "score/scoring/peek_meter.hpp"
#include "score/scoring/response_meter.hpp"
#include "score/scoring/round_observer.hpp"
#include "score/scoring/round_record.hpp"
#include "score/scoring/starvation_meter.hpp"
#include "score/scoring/victim_meter.hpp"
#include "score/scoring/view_meter.hpp"

namespace fairshot::harness {

/// For each slot, the clients whose screens have ever shown an entity in it as their own, by their rising numbers.
using Claims = SlotMap<std::vector<std::uint16_t>>;

class ClientScorer {
 public:
  /// `blank_row` holds what all this client's rows share: seed, client, group and fair distance.
  ClientScorer(const ScoringRules& rules, const Truth& truth, PeekMeter& peeks, Claims& claims, std::uint16_t number,
               const ShotRow& blank_row, std::span<RoundObserver* const> observers);

  /// Nothing counts until this names the ticks that do. None of them may have been drawn yet.
  void score_ticks(Tick first, Tick last);
  /// Whether `tick` counts. Those before the client's first do not.
  bool scores(Tick tick) const { return first_drawn_ && tick >= first_tick() && tick <= last_; }
  std::uint64_t scored_ticks() const;

  /// From the client: each tick that an update ran, and then its frame. A tick that is no later than the last means
  /// that its clock went back.
  void drew_tick(Tick tick, std::span<const EntityView> entities);
  void drew_frame(const FrameReport& report);
  /// It will draw no more.
  void left() { as_victim_.close(); }
  /// Whether its screen shows `id` as its own.
  bool controls(EntityId id) const;

  /// Whether it drew the true entity's jump in step `tick` at that very tick.
  bool predicted_jump(const Mover& mover, Tick tick) const;
  EntityId author_of(const Key& round) const;

  // From the server.
  void add(const FiredRound& round);
  /// `victim` controls the target, and is null if nobody does.
  void add(const Hit& hit, ClientScorer* victim);
  void add(const SettledInput& input);
  void add(const Clamp& clamp);
  /// The truth now reaches to `tick`.
  void finalise(Tick tick);

  /// Every scored round and input has its verdict.
  bool settled() const;
  /// Gives rounds that are still open the verdict of what is known so far.
  Tally finish();

 private:
  /// A confirmation that takes longer counts as having taken this long.
  static constexpr double longest_confirmation_s = 10;

  /// A round's key, tick first, and its `duplicate`.
  using Order = std::tuple<Tick, EntityId, std::uint8_t, std::uint32_t>;
  static Order order_of(const Key& key, std::uint32_t duplicate = 0) {
    return {key.tick, key.entity, key.index, duplicate};
  }

  Tick first_tick() const { return std::max(first_, *first_drawn_); }
  std::span<const EntityView> without_props(std::span<const EntityView> entities);
  std::span<const Drawn> without_props(std::span<const Drawn> frame);
  void claim_own(const Scene& step);
  void abandon_from(Tick tick);
  OpenRound* record_of(const Key& key, RoundKindId kind, std::uint32_t duplicate = 0);
  OpenRound* record_of_client_round(const FiredRound& fired);
  FlightEvents seen_events();
  void add_seen(RoundRecord& round, const Impact& impact);
  void launch_truth(OpenRound& round);

  // In client_verdicts.cpp.
  void measure(const RoundRecord& round, Strike& strike) const;
  void measure_firing(const RoundRecord& round, RegisteredStrike& hit) const;
  bool measure_due_strikes(RoundRecord& round) const;
  bool is_decided(const OpenRound& round) const;
  Cause cause_of(const OpenRound& whole, const RoundRecord& round) const;
  void close(OpenRound& round);
  void add_row(const OpenRound& whole, const RoundRecord& round);

  const ScoringRules& rules_;
  const SceneHistory& truth_;
  const KillLedger& kills_;
  PeekMeter& peeks_;
  Claims& claims_;
  std::uint16_t number_;
  ShotRow blank_row_;
  std::span<RoundObserver* const> observers_;
  Tally tally_;

  Tick first_ = std::numeric_limits<Tick>::max(), last_ = std::numeric_limits<Tick>::max();
  std::optional<Tick> first_drawn_;
  Tick drawn_tick_ = std::numeric_limits<Tick>::min(), final_tick_ = std::numeric_limits<Tick>::min();
  Tick abandoned_through_ = std::numeric_limits<Tick>::min();  ///< The newest tick that a clock going back gave up.
  std::uint32_t resyncs_ = 0;
  ClientId id_ = no_client;
  double frame_s_ = 0, frame_ticks_ = 0;
  Tick shown_tick_ = 0;  ///< The newest tick as of the last frame.
  std::optional<std::uint64_t> corrections_;

  std::pmr::unsynchronized_pool_resource memory_;
  std::pmr::map<Order, OpenRound> rounds_{&memory_};
  std::vector<RoundRecord*> unmeasured_;  ///< Rounds with a strike whose tick is not yet final.
  ServerNotes notes_{&memory_};
  Spawns spawns_;
  std::vector<EntityView> actors_;  ///< What is not a prop, of the newest drawn tick.
  std::vector<std::size_t> actor_places_;
  std::vector<Drawn> drawn_actors_;
  SceneHistory drawn_;
  ViewMeter view_;
  VictimMeter as_victim_;
  ResponseMeter responses_;
  StarvationMeter starvation_;
  CorrectionMeter corrected_fields_{rules_.description};
  Flights seen_flights_, true_flights_;
};

}  // namespace fairshot::harness
