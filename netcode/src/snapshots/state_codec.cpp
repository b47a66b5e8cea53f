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

/// The last, if several are as large.
int largest_part(const std::array<Lane, 4>& q) {
  int largest = 3;
  for (int i = 2; i >= 0; --i) {
    if (std::abs(std::int64_t{q[i]}) > std::abs(std::int64_t{q[largest]})) largest = i;
  }
  return largest;
}

std::int64_t miss(const Lane* vector, const Lane* expected) {
  std::int64_t sum = 0;
  for (int i = 0; i < 3; ++i) sum += std::abs(std::int64_t{vector[i]} - expected[i]);
  return sum;
}

/// The size of the fourth part of a quaternion of length `unit`. A double's root is exact enough to round down alike
/// on every platform.
Lane remaining_part(std::int64_t unit, const std::array<Lane, 3>& others) {
  std::int64_t square = unit * unit;
  for (const Lane each : others) {
    const std::int64_t part = std::clamp<std::int64_t>(each, -unit, unit);
    square -= part * part;
  }
  return (static_cast<Lane>(std::sqrt(static_cast<double>(4 * std::max<std::int64_t>(square, 0)))) + 1) / 2;
}

/// Follows the widths of a state's differences, which are all small in steady motion and all large in a jink.
class Scale {
 public:
  explicit Scale(Tick elapsed) : quarter_bits_(elapsed > 0 ? 4 : 32) {}

  int order() const { return std::clamp(quarter_bits_ / 4 - 1, 0, max_golomb_order); }
  void follow(std::uint32_t coded) {
    quarter_bits_ += (4 * static_cast<int>(std::bit_width(coded)) - quarter_bits_) >> 2;
  }
  /// The next lanes are usually wider by so many bits.
  void widen(int bits) { quarter_bits_ = std::max(0, quarter_bits_ + 4 * bits); }

 private:
  int quarter_bits_;
};

struct LaneWriter {
  template <typename Differs>
  bool flag(Differs differs) {
    const bool set = differs();
    out.flag(set);
    return set;
  }
  std::uint32_t lane(Lane value, Lane expected, int order) {
    const std::uint32_t coded = zigzag(wrapping_add(value, -std::int64_t{expected}));
    out.golomb(coded, order);
    return coded;
  }

  BitWriter out;
};

struct LaneReader {
  template <typename Differs>
  bool flag(Differs /*differs*/) {
    return in.flag();
  }
  std::uint32_t lane(Lane& value, Lane expected, int order) {
    const std::uint32_t coded = in.golomb(order);
    value = wrapping_add(expected, unzigzag(coded));
    return coded;
  }

  BitReader in;
};

bool lanes_differ(const Lane* a, const Lane* b, int first, int count) {
  Lane any = 0;
  for (int i = first; i < first + count; ++i) any |= a[i] ^ b[i];
  return any != 0;
}

}  // namespace

StateCodec::StateCodec(const Quantiser& quantiser, int tick_hz)
    : quantiser_(quantiser), quiet_{{teleports_lane, 3}}, lane_count_(header_lanes + quantiser.lane_count()) {
  assert(lane_count_ <= std::tuple_size_v<SentLanes> && tick_hz > 0);
  double velocity_step = 0;
  for (LaneGroup group : quantiser.groups()) {
    group.first += header_lanes;
    if (group.role == Role::velocity) {
      velocity_ = group.first;
      velocity_step = group.step;
    } else if (group.role == Role::angular_velocity) {
      angular_velocity_ = group.first;
      turn_gain_ = fixed_gain(group.step * fixed_one / (4.0 * tick_hz));
    } else if (group.role == Role::position) {
      position_ = group.first;
      travel_gain_ = fixed_gain(velocity_step / (2.0 * tick_hz * group.step));
    } else if (group.role == Role::orientation) {
      orientation_ = group.first;
      unit_length_ = std::llround(std::clamp(1 / group.step, 1.0, 0x1p24));
      unit_gain_ = fixed_one * fixed_one / unit_length_;
    } else {
      (group.real && group.count > 1 ? lively_ : quiet_).push_back(group);
    }
  }
}

const SentLanes& StateCodec::no_baseline() {
  static constexpr SentLanes zeros{};
  return zeros;
}

std::array<Lane, 3> StateCodec::predict_position(const Lane* state, const Lane* baseline, Tick elapsed) const {
  std::array<Lane, 3> expected{};
  for (int i = 0; i < 3; ++i) {
    const int rate = velocity_ + i;
    expected[i] = wrapping_add(baseline[position_ + i],
                               velocity_ < 0 ? 0 : integrate(baseline[rate], state[rate], elapsed, travel_gain_));
  }
  return expected;
}

std::array<Lane, 4> StateCodec::predict_orientation(const Lane* state, const Lane* baseline, Tick elapsed) const {
  std::array<std::int64_t, 3> half_turn{};
  for (int i = 0; i < 3 && angular_velocity_ >= 0; ++i) {
    const int rate = angular_velocity_ + i;
    half_turn[i] = std::clamp(integrate(baseline[rate], state[rate], elapsed, turn_gain_), -fixed_one, fixed_one);
  }
  return turned_lanes(baseline + orientation_, half_turn);
}

std::array<Lane, 3> StateCodec::steer_velocity(const Lane* state, const Lane* baseline) const {
  using Whole3 = Vec3<std::int64_t>;
  const auto rounded = [](Whole3 v) { return Whole3{fixed_rounded(v.x), fixed_rounded(v.y), fixed_rounded(v.z)}; };
  const auto part = [&](const Lane* lanes, int i) {
    return fixed_rounded(std::clamp<std::int64_t>(lanes[orientation_ + i], -unit_length_, unit_length_) * unit_gain_);
  };
  const Whole3 from{part(baseline, 0), part(baseline, 1), part(baseline, 2)};
  const Whole3 to{part(state, 0), part(state, 1), part(state, 2)};
  const std::int64_t from_w = part(baseline, 3), to_w = part(state, 3);
  const Whole3 axis = rounded(to * from_w - from * to_w + cross(from, to));
  const std::int64_t w = fixed_rounded(from_w * to_w + dot(from, to));
  const Lane* old = baseline + velocity_;
  const Whole3 twice = rounded(cross(axis, Whole3{old[0], old[1], old[2]}) * 2);
  const Whole3 change = rounded(twice * w + cross(axis, twice));
  return {wrapping_add(old[0], change.x), wrapping_add(old[1], change.y), wrapping_add(old[2], change.z)};
}

template <typename Coder, typename State>
void StateCodec::code(Coder& coder, State* state, const Lane* baseline, Tick elapsed) const {
  Scale scale(elapsed);
  const auto code_lane = [&](int lane, Lane expected) {
    scale.follow(coder.lane(state[lane], expected, scale.order()));
  };
  const auto differs = [&](const LaneGroup& group) { return lanes_differ(state, baseline, group.first, group.count); };
  const auto code_groups = [&](const std::vector<LaneGroup>& groups) {
    for (const LaneGroup& group : groups) {
      if (!coder.flag([&] { return differs(group); })) continue;
      for (int lane = group.first; lane < group.first + group.count; ++lane) code_lane(lane, baseline[lane]);
    }
  };

  // A fast gun's count rises by a few dozen between snapshots, whatever else happens.
  constexpr int rounds_order = 4;
  if (coder.flag([&] { return differs({rounds_fired_lane, 1}); }))
    coder.lane(state[rounds_fired_lane], baseline[rounds_fired_lane], rounds_order);
  if (coder.flag([&] { return std::any_of(quiet_.begin(), quiet_.end(), differs); })) code_groups(quiet_);
  code_groups(lively_);

  const auto moved = [&] {
    const auto changed = [&](int first, int count) {
      return first >= 0 && lanes_differ(state, baseline, first, count);
    };
    return changed(position_, 3) || changed(orientation_, 4) || changed(velocity_, 3) || changed(angular_velocity_, 3);
  };
  if (position_ < 0 || !coder.flag(moved)) return;
  if (angular_velocity_ >= 0 && coder.flag([&] { return lanes_differ(state, baseline, angular_velocity_, 3); })) {
    scale.widen(2);
    for (int lane = angular_velocity_; lane < angular_velocity_ + 3; ++lane) code_lane(lane, baseline[lane]);
    scale.widen(-1);
  }

  if (orientation_ >= 0) {
    const std::array<Lane, 4> turned = predict_orientation(state, baseline, elapsed);
    // The largest part follows from the others, to within their rounding.
    const int largest = largest_part(turned);
    std::array<Lane, 3> others{};
    for (int i = 0; i < 3; ++i) {
      const int part = i < largest ? i : i + 1;
      code_lane(orientation_ + part, turned[part]);
      others[i] = state[orientation_ + part];
    }
    const Lane size = remaining_part(unit_length_, others);
    coder.lane(state[orientation_ + largest], turned[largest] < 0 ? -size : size, 0);
  }

  if (velocity_ >= 0 && coder.flag([&] { return lanes_differ(state, baseline, velocity_, 3); })) {
    // Wings and wheels turn the velocity with the body. Nothing does in space.
    const Lane* expected = baseline + velocity_;
    std::array<Lane, 3> steered{};
    if (orientation_ >= 0) {
      steered = steer_velocity(state, baseline);
      const Lane* velocity = state + velocity_;
      if (coder.flag([&] { return miss(velocity, steered.data()) < miss(velocity, expected); }))
        expected = steered.data();
    }
    scale.widen(3);
    for (int i = 0; i < 3; ++i) code_lane(velocity_ + i, expected[i]);
    if (elapsed > 0) scale.widen(-2);
  }

  const std::array<Lane, 3> position = predict_position(state, baseline, elapsed);
  for (int i = 0; i < 3; ++i) code_lane(position_ + i, position[i]);
}

// Each coder has its own copy of the stream, which can then stay in registers.
void StateCodec::write(BitWriter& out, const Lane* state, const Lane* baseline, Tick elapsed) const {
  LaneWriter writer{out};
  code(writer, state, baseline, elapsed);
  out = writer.out;
  if (!quantiser_.containers().empty())
    write_containers(out, quantiser_, state + header_lanes, baseline + header_lanes);
}

void StateCodec::read(BitReader& in, Lane* state, const Lane* baseline, Tick elapsed) const {
  LaneReader reader{in};
  std::copy_n(baseline, lane_count_, state);
  code(reader, state, baseline, elapsed);
  in = reader.in;
  if (!quantiser_.containers().empty()) read_containers(in, quantiser_, state + header_lanes);
}

}  // namespace fairshot::detail
