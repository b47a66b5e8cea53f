#pragma once

#include "description/quantiser.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// A state as sent is these lanes, which the library keeps, and then the game's.
enum HeaderLane : std::uint8_t { rounds_fired_lane, teleports_lane, owner_lane, header_lanes };

using SentLanes = std::array<Lane, header_lanes + max_state_lanes>;

/// Codes a state as its differences from a prediction. The prediction uses whole numbers only, so that it is the same
/// on every platform, whatever the game's floats do.
class StateCodec {
 public:
  StateCodec(const Quantiser& quantiser, int tick_hz);

  std::size_t lane_count() const { return lane_count_; }
  /// Stands in for a baseline that the client does not have.
  static const SentLanes& no_baseline();

  void write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed) const;
  void read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed) const;

 private:
  /// The lanes that `group` is expected to have. Those of earlier groups are known in `state`.
  std::array<Lane, 4> predict(const LaneGroup& group, const Lane* state, const Lane* baseline, Tick elapsed) const;

  std::vector<LaneGroup> groups_;
  std::size_t lane_count_;
  int velocity_ = -1, angular_velocity_ = -1;  ///< First lanes.
  std::int64_t travel_gain_ = 0, turn_gain_ = 0;
};

}  // namespace fairshot::detail
