// The independent scorer. It is told only what a game could see: what each client drew and fired, what the server
// fired and awarded, and the final true states. It works out for itself what each round hit on its shooter's screen
// and among true poses.
#pragma once

#include "score/scoring/client_scorer.hpp"

namespace fairshot::harness {

/// What a server shows after an update.
struct ServerReport {
  std::span<const FiredRound> fired;
  std::span<const Hit> hits;
  std::span<const SettledInput> settled_inputs;
  std::span<const Clamp> clamps;
  double match_s = 0;  ///< See `FrameReport`.
  Tick tick = 0;       ///< The server's newest.
};

class Scorer {
 public:
  /// `game` is an instance of the scorer's own. It and the observers must outlive the scorer.
  Scorer(const Playable& game, const Settings& settings, std::vector<RoundObserver*> observers = {})
      : rules_(game, settings), observers_(std::move(observers)), truth_(rules_) {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;

  /// The result lives as long as the scorer. See `ClientScorer` for `blank_row`.
  ClientScorer& add_client(const ShotRow& blank_row) { return add_client(blank_row, observers_); }
  /// Its rounds are told to `observers`, which must outlive the scorer, in place of the scorer's own.
  ClientScorer& add_client(const ShotRow& blank_row, std::span<RoundObserver* const> observers);
  /// From now on, what the server says about `seat` is about `client`.
  void assign_seat(ClientId seat, ClientScorer& client);

  void server_updated(const ServerReport& report);
  /// Each final tick in turn, after the update that made it so. The arguments are those of `Server::changes_at`.
  void finalise(Tick tick, std::span<const EntityView> awake, std::span<const EntityId> removed = {});
  Interest& interest() { return truth_.interest; }

  /// The most steps that a round can last.
  Tick longest_flight_steps() const;

 private:
  template <typename Event>
  void route(std::span<const Event> events);
  ClientScorer* in_seat(ClientId seat) const { return seat < by_seat_.size() ? by_seat_[seat] : nullptr; }
  ClientScorer* controller_of(EntityId id) const;

  ScoringRules rules_;
  std::vector<RoundObserver*> observers_;
  Truth truth_;
  PeekMeter peeks_{rules_};
  Claims claims_;
  std::vector<std::unique_ptr<ClientScorer>> clients_;
  std::vector<ClientScorer*> by_seat_;
  std::vector<std::pair<Tick, EntityId>> struck_;  ///< The targets of hits in steps that are not yet final.
  std::vector<EntityId> struck_now_;
};

}  // namespace fairshot::harness
