// The game that a flight recording is shown with.
#pragma once

#include "fairshot/flight.hpp"
#include "play/match/match_spec.hpp"

namespace fairshot::harness {

/// The game that was played, if it is one of `games` and has not changed since. Otherwise, a stand-in that has the
/// recording's hulls at rest, in open space.
class FlightGame {
 public:
  /// `flight` must outlive this.
  FlightGame(const Flight& flight, std::span<const GameMaker> games);

  /// Its groups are the recording's players.
  const MatchSpec& spec() const { return spec_; }
  std::uint64_t seed() const { return seed_; }
  /// Why the stand-in is used. It is empty if it is not.
  const std::string& why_not_real() const { return why_not_real_; }

  /// A state that is safe to give the game, with only those fields of `recorded` that are within their ranges.
  std::vector<std::uint64_t> state_of(const EntityType& type, Bytes recorded, const Pose& pose) const;

 private:
  void find_real_game(const Flight& flight, std::span<const GameMaker> games);

  MatchSpec spec_;
  std::uint64_t seed_;
  std::string why_not_real_;
  bool reads_states_ = false;
};

}  // namespace fairshot::harness
