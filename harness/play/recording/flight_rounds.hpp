// A flight recording's rounds, strikes and verdicts, joined as a recording stores them.
#pragma once

#include <functional>

#include "play/recording/capture.hpp"
#include "play/recording/flight_game.hpp"
#include "play/recording/flight_tracks.hpp"

namespace fairshot::harness {

/// It takes a round, and its hit as seen and as registered. Either may be null.
using TakeRound = std::function<void(const CapturedRound&, const CapturedHit* seen, const CapturedHit* registered)>;

/// Gives each hit between the header's ticks, and as many of the other rounds as a replay draws.
void for_each_flight_round(const Flight& flight, const FlightTracks& tracks, const FlightGame& game,
                           const RecordedMatch& match, const TakeRound& take);

}  // namespace fairshot::harness
