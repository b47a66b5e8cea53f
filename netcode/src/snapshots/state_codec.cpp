#include "snapshots/state_codec.hpp"

#include <cmath>

namespace fairshot::detail {
namespace {

constexpr int fixed_bits = 20;
constexpr std::int64_t fixed_one = std::int64_t{1} << fixed_bits;

std::int64_t fixed_gain(double gain) { return std::llround(std::min(gain * fixed_one, 0x1p40)); }
std::int64_t fixed_rounded(std::int64_t value) { return ((value >> (fixed_bits - 1)) + 1) >> 1; }

/// The trapezoid rule on a rate that is known at both ends. It wraps where the numbers are absurd.
std::int64_t integrate(Lane from, Lane to, Tick elapsed, std::int64_t gain) {
  const auto sum = static_cast<std::uint64_t>(std::int64_t{from} + to);
  return fixed_rounded(
      static_cast<std::int64_t>(sum * static_cast<std::uint64_t>(elapsed) * static_cast<std::uint64_t>(gain)));
}

/// `q` turned about its own axes by twice the fixed-point vector `half_turn`.
std::array<Lane, 4> turned_lanes(const Lane* q, std::array<std::int64_t, 3> half_turn) {
  auto [x, y, z] = half_turn;
  const std::int64_t square = fixed_rounded(x * x + y * y + z * z);
  const std::int64_t sine_share = fixed_one - square / 6;
  const std::int64_t w = fixed_one - square / 2;
  x = fixed_rounded(x * sine_share);
  y = fixed_rounded(y * sine_share);
  z = fixed_rounded(z * sine_share);
  const auto lane = [](std::int64_t value) { return static_cast<Lane>(fixed_rounded(value)); };
  return {lane(q[3] * x + q[0] * w + q[1] * z - q[2] * y), lane(q[3] * y - q[0] * z + q[1] * w + q[2] * x),
          lane(q[3] * z + q[0] * y - q[1] * x + q[2] * w), lane(q[3] * w - q[0] * x - q[1] * y - q[2] * z)};
}

}  // namespace

StateCodec::StateCodec(const Quantiser& quantiser, int tick_hz)
    : groups_{{rounds_fired_lane, 1}, {teleports_lane, 2}}, lane_count_(header_lanes + quantiser.lane_count()) {
  double velocity_step = 0;
  for (LaneGroup group : quantiser.groups()) {
    group.first += header_lanes;
    groups_.push_back(group);
    if (group.role == Role::velocity) {
      velocity_ = group.first;
      velocity_step = group.step;
    } else if (group.role == Role::angular_velocity) {
      angular_velocity_ = group.first;
      turn_gain_ = fixed_gain(group.step * fixed_one / (4.0 * tick_hz));
    } else if (group.role == Role::position) {
      travel_gain_ = fixed_gain(velocity_step / (2.0 * tick_hz * group.step));
    }
  }
}

const SentLanes& StateCodec::no_baseline() {
  static constexpr SentLanes zeros{};
  return zeros;
}

std::array<Lane, 4> StateCodec::predict(const LaneGroup& group, const Lane* state, const Lane* baseline,
                                        Tick elapsed) const {
  std::array<Lane, 4> expected{};
  for (int i = 0; i < group.count; ++i) expected[i] = baseline[group.first + i];
  if (group.role == Role::position && velocity_ >= 0) {
    for (int i = 0; i < 3; ++i) {
      const int rate = velocity_ + i;
      expected[i] = wrapping_add(expected[i], integrate(baseline[rate], state[rate], elapsed, travel_gain_));
    }
  } else if (group.role == Role::orientation && angular_velocity_ >= 0) {
    std::array<std::int64_t, 3> half_turn{};
    for (int i = 0; i < 3; ++i) {
      const int rate = angular_velocity_ + i;
      half_turn[i] = std::clamp(integrate(baseline[rate], state[rate], elapsed, turn_gain_), -fixed_one, fixed_one);
    }
    return turned_lanes(expected.data(), half_turn);
  }
  return expected;
}

void StateCodec::write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed) const {
  for (const LaneGroup& group : groups_) {
    out.differences(state + group.first, predict(group, state, baseline, elapsed).data(), group.count);
  }
}

void StateCodec::read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed) const {
  for (const LaneGroup& group : groups_) {
    std::array<Lane, 4> values = predict(group, state, baseline, elapsed);
    in.differences(values.data(), group.count);
    for (int i = 0; i < group.count; ++i) state[group.first + i] = values[i];
  }
}

}  // namespace fairshot::detail
