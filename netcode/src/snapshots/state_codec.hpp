#pragma once

#include "snapshots/item_codec.hpp"

namespace fairshot::detail {

/// A state as sent is these lanes, which the library keeps, and then the game's.
enum HeaderLane : std::uint8_t {
  rounds_fired_lane,
  teleports_lane,
  controller_lane,
  controller_lag_lane,
  header_lanes
};

using SentLanes = std::array<Lane, header_lanes + max_state_lanes + max_item_lanes>;

/// Codes a state as its differences from a prediction. The prediction uses whole numbers only, so that it is the same
/// on every platform, whatever the game's floats do. The code depends on nothing but the two states, so clients with
/// the same baseline can share it.
class StateCodec {
 public:
  /// The longest code: an escape and a flag for each number, and every text and list full.
  static std::size_t max_bytes(const Quantiser& quantiser) {
    return 6 * (header_lanes + quantiser.number_count()) + (max_container_bits(quantiser) + 7) / 8;
  }

  StateCodec(const Quantiser& quantiser, int tick_hz);

  std::size_t lane_count() const { return lane_count_; }
  /// Stands in for a baseline that the client does not have, with no time elapsed.
  static const SentLanes& no_baseline();

  void write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed) const;
  void read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed) const;

 private:
  /// One description of the format serves both ways. `Coder` writes or reads flags and lanes.
  template <typename Coder, typename State>
  void code(Coder& coder, State* state, const Lane* baseline, Tick elapsed) const;
  std::array<Lane, 3> predict_position(const Lane* state, const Lane* baseline, Tick elapsed) const;
  std::array<Lane, 4> predict_orientation(const Lane* state, const Lane* baseline, Tick elapsed) const;
  /// The old velocity, turned as the body has.
  std::array<Lane, 3> steer_velocity(const Lane* state, const Lane* baseline) const;

  Quantiser quantiser_;
  /// Real vectors, such as held controls, and the other fields without a role in motion, which mostly stay the same.
  std::vector<LaneGroup> lively_, quiet_;
  std::size_t lane_count_;
  int position_ = -1, orientation_ = -1, velocity_ = -1, angular_velocity_ = -1;  ///< First lanes.
  std::int64_t travel_gain_ = 0, turn_gain_ = 0;
  std::int64_t unit_length_ = 0, unit_gain_ = 0;  ///< Of the orientation, in its steps, and into fixed point.
};

}  // namespace fairshot::detail
