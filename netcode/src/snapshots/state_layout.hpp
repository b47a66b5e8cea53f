// Where a type's numbers lie in a state as it is sent, and in which order they are coded.
#pragma once

#include "description/quantiser.hpp"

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
/// Without texts and lists.
inline constexpr std::size_t max_sent_numbers = header_lanes + max_state_lanes;

/// Real numbers without a role in motion, such as held controls. Only so many are predicted, or help to predict.
inline constexpr int max_control_lanes = 12;

/// A lane is predicted from *signals*: numbers that both sides know by the time that it is coded. These are where
/// each kind starts, in the order in which they become known. Vectors are along the body's own axes.
enum Signal : std::uint8_t {
  constant_signal = 0,
  old_control_signals = 1,
  old_spin_signals = old_control_signals + max_control_lanes,
  old_velocity_signals = old_spin_signals + 3,
  old_zenith_signals = old_velocity_signals + 3,
  control_change_signals = old_zenith_signals + 3,
  spin_change_signals = control_change_signals + max_control_lanes,
  zenith_signals = spin_change_signals + 3,
  steering_signals = zenith_signals + 3,  ///< The body's turn, crossed with its old velocity.
  drag_signals = steering_signals + 3,    ///< The old velocity times its size, as in any fluid.
  velocity_change_signals = drag_signals + 3,
  swerve_signals = velocity_change_signals + 3,  ///< The turn, crossed with the change of velocity.
  signal_count = swerve_signals + 3
};
using Signals = std::array<Lane, signal_count>;

struct StateGroup {
  bool exists() const { return count > 0; }

  std::uint8_t first = 0, count = 0;
  bool is_real = false;
  std::uint8_t range_bits = 32;  ///< The most that one of its values takes, with its sign.
  std::int8_t control = -1;      ///< Of its first lane, among the controls.
};

struct StateLayout {
  StateLayout(const Quantiser& quantiser, int tick_hz);

  /// Calls `visit(group)` for each, in the order of coding.
  template <typename Visit>
  void for_each_group(Visit visit) const {
    for (const StateGroup& group : groups) visit(group);
    for (const StateGroup& group : {spin, orientation, velocity, position}) {
      if (group.exists()) visit(group);
    }
  }

  std::vector<StateGroup> groups;  ///< All but those of motion.
  StateGroup spin, orientation, velocity, position;
  std::size_t number_count;  ///< Of the lanes before any text or list.
  int control_count = 0;
  std::array<std::uint8_t, max_control_lanes> control_lanes{};
  std::int64_t travel_gain = 0, turn_gain = 0;
  std::int64_t unit_length = 0, unit_gain = 0;  ///< Of the orientation, in its steps, and into fixed point.
};

}  // namespace fairshot::detail
