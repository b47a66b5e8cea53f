// The closing zone. Its state names the ticks of one phase, so it is sent only when the next phase begins.
#pragma once

#include "royale/figures.hpp"

namespace fairshot::sim {

struct Zone {
  /// Where it is safe.
  Circle at(Tick tick) const;
  Circle next() const { return {to_centre, to_radius_m}; }

  Vec3d from_centre, to_centre;
  double from_radius_m = 0, to_radius_m = 0;
  Tick closes_at = 0, closed_at = 0;
  std::uint8_t phase = 0;  ///< A place in `RoyaleMap::zone_phases`.
};

EntityType zone_type();

/// The circles of one match. Each lies within the one before, and the last is about the middle of a town.
class ZonePlan {
 public:
  /// `pace` divides the length of every phase.
  ZonePlan(const RoyaleMap& map, std::uint64_t seed, double pace);

  /// The zone as `phase` begins.
  Zone begin(std::size_t phase, const Moment& moment) const;
  /// The zone once it has closed for good.
  Zone end(const Moment& moment) const;
  bool is_last(const Zone& zone) const { return zone.phase + 1U == phases_.size(); }
  const Circle& first_circle() const { return circles_.front(); }
  const Circle& last_circle() const { return circles_.back(); }

 private:
  std::span<const ZonePhase> phases_;
  double pace_;
  std::vector<Circle> circles_;  ///< The whole map, and then where each phase ends.
};

}  // namespace fairshot::sim
