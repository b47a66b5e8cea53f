#include "play/recording/flight_tracks.hpp"

#include <algorithm>

namespace fairshot::harness {

std::optional<FlightTrack::Sample> FlightTrack::at(double ticks) const {
  const auto after = std::ranges::upper_bound(samples, ticks, {}, &Sample::ticks);
  if (after == samples.begin()) return after->body.is_still != 0 ? std::optional(*after) : std::nullopt;
  Sample found = after[-1];
  if (found.body.is_gone != 0) return std::nullopt;
  if (after == samples.end() || after->ticks - found.ticks > longest_gap_ticks_ || after->body.is_gone != 0)
    return sleeps_ || found.ticks == ticks ? std::optional(found) : std::nullopt;
  if (after->body.teleports == found.body.teleports) {
    const auto share = static_cast<float>((ticks - found.ticks) / (after->ticks - found.ticks));
    found.body.pose = lerp(found.body.pose, after->body.pose, share);
  }
  return found;
}

FlightTracks::FlightTracks(const Flight& flight) {
  const double longest_gap_ticks = 0.35 * flight.header.tick_hz + 2;
  const auto add = [&](double ticks, const FlightBody& body, Bytes state) {
    const bool sleeps = body.viewer == no_client && flight.types[body.type].sleeps != 0;
    casts_[body.viewer]
        .try_emplace({body.id, body.type}, longest_gap_ticks, sleeps)
        .first->second.samples.push_back({ticks, body, state});
  };
  casts_[no_client];
  for (const Flight::Body& body : flight.bodies) add(static_cast<double>(body.tick), body, body.state);
  // Under any other policy, the pose that was judged is not the one that was drawn.
  const auto policy = static_cast<Policy>(flight.header.policy);
  for (const Flight::Strike& strike : flight.strikes) {
    if (policy != Policy::rewind && policy != Policy::reconstruct) break;
    if (strike.ruling != FlightStrike::Ruling::awarded || strike.key.client == no_client) continue;
    add(ticks_of(strike),
        {strike.tick, strike.target_pose, strike.target, strike.key.client, strike.victim, strike.type,
         strike.teleports, 1},
        strike.state);
  }
  for (auto& [viewer, cast] : casts_) {
    for (auto& [entity, track] : cast) std::ranges::stable_sort(track.samples, {}, &FlightTrack::Sample::ticks);
  }
}

std::optional<FlightTrack::Sample> FlightTracks::find(ClientId viewer, EntityId id, double ticks) const {
  const auto cast = casts_.find(viewer);
  if (cast == casts_.end()) return std::nullopt;
  const auto track = cast->second.lower_bound({id, 0});
  return track != cast->second.end() && track->first.first == id ? track->second.at(ticks) : std::nullopt;
}

}  // namespace fairshot::harness
