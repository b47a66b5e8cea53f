// A flight recording's poses, sorted so that an entity can be found at any time.
#pragma once

#include <map>

#include "fairshot/flight.hpp"

namespace fairshot::harness {

/// One entity's recorded poses, in truth or in one client's view.
class FlightTrack {
 public:
  struct Sample {
    double ticks = 0;
    FlightBody body;
    Bytes state;
  };

  /// Samples that are further apart than `longest_gap_ticks` have nothing between them, unless the entity `sleeps`.
  FlightTrack(double longest_gap_ticks, bool sleeps) : longest_gap_ticks_(longest_gap_ticks), sleeps_(sleeps) {}

  /// Its pose is blended between the samples on either side, and all else is the earlier one's.
  std::optional<Sample> at(double ticks) const;

  std::vector<Sample> samples;  ///< In order of time.

 private:
  double longest_gap_ticks_;
  bool sleeps_;
};

class FlightTracks {
 public:
  using Cast = std::map<std::pair<EntityId, TypeId>, FlightTrack>;

  explicit FlightTracks(const Flight& flight);

  /// By viewer, with `no_client` for the truth.
  const std::map<ClientId, Cast>& casts() const { return casts_; }
  std::optional<FlightTrack::Sample> find(ClientId viewer, EntityId id, double ticks) const;

 private:
  std::map<ClientId, Cast> casts_;
};

inline double ticks_of(const FlightStrike& strike) { return static_cast<double>(strike.tick - 1) + strike.fraction; }

}  // namespace fairshot::harness
