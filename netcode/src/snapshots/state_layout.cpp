#include "snapshots/state_layout.hpp"

#include "snapshots/fixed_motion.hpp"

namespace fairshot::detail {

StateLayout::StateLayout(const Quantiser& quantiser, int tick_hz)
    : groups{{rounds_fired_lane, 1}, {teleports_lane, 3}}, number_count(header_lanes + quantiser.number_count()) {
  double velocity_step = 0;
  for (const LaneGroup& lanes : quantiser.groups()) {
    StateGroup group{static_cast<std::uint8_t>(header_lanes + lanes.first), static_cast<std::uint8_t>(lanes.count),
                     lanes.real, static_cast<std::uint8_t>(lanes.difference_bits)};
    if (lanes.role == Role::velocity) {
      velocity = group;
      velocity_step = lanes.step;
    } else if (lanes.role == Role::angular_velocity) {
      spin = group;
      turn_gain = fixed_gain(lanes.step * fixed_one / (4.0 * tick_hz));
    } else if (lanes.role == Role::position) {
      position = group;
      travel_gain = fixed_gain(velocity_step / (2.0 * tick_hz * lanes.step));
    } else if (lanes.role == Role::orientation) {
      orientation = group;
      unit_length = std::llround(std::clamp(1 / lanes.step, 1.0, 0x1p24));
      unit_gain = fixed_one * fixed_one / unit_length;
    } else {
      if (group.is_real && control_count + group.count <= max_control_lanes) {
        group.control = static_cast<std::int8_t>(control_count);
        for (int i = 0; i < group.count; ++i) control_lanes[control_count++] = group.first + i;
      }
      groups.push_back(group);
    }
  }
}

}  // namespace fairshot::detail
