// Motion in whole numbers, which are the same on every platform, whatever the game's floats do.
#pragma once

#include <algorithm>
#include <cmath>

#include "description/quantiser.hpp"

namespace fairshot::detail {

inline constexpr int fixed_bits = 20;
inline constexpr std::int64_t fixed_one = std::int64_t{1} << fixed_bits;

using Whole3 = Vec3<std::int64_t>;

inline std::int64_t fixed_gain(double gain) { return std::llround(std::min(gain * fixed_one, 0x1p40)); }
inline std::int64_t fixed_rounded(std::int64_t value) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + fixed_one / 2) >> fixed_bits;
}
inline Whole3 fixed_rounded(Whole3 v) { return {fixed_rounded(v.x), fixed_rounded(v.y), fixed_rounded(v.z)}; }
inline Whole3 whole3(const Lane* lanes) { return {lanes[0], lanes[1], lanes[2]}; }

/// The trapezoid rule on a rate that is known at both ends. It wraps where the numbers are absurd.
inline Whole3 fixed_integral(const Lane* from, const Lane* to, Tick elapsed, std::int64_t gain) {
  const std::uint64_t scale = static_cast<std::uint64_t>(elapsed) * static_cast<std::uint64_t>(gain);
  const auto axis = [&](int i) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(std::int64_t{from[i]} + to[i]) * scale);
  };
  return fixed_rounded(Whole3{axis(0), axis(1), axis(2)});
}

inline Whole3 clamped(Whole3 v, std::int64_t limit) {
  return {std::clamp(v.x, -limit, limit), std::clamp(v.y, -limit, limit), std::clamp(v.z, -limit, limit)};
}

/// A quaternion in fixed point, whose parts are at most 1.
struct FixedTurn {
  Whole3 axis;
  std::int64_t w = fixed_one;

  /// The vector part of the turn to `other`, about this one's own axes, by the shorter way.
  Whole3 half_turn_to(const FixedTurn& other) const {
    const Whole3 half_turn = fixed_rounded(other.axis * w - axis * other.w - cross(axis, other.axis));
    return is_opposite(other) ? -half_turn : half_turn;
  }
  /// Not quite of unit length.
  FixedTurn half_way_to(const FixedTurn& other) const {
    const std::int64_t sign = is_opposite(other) ? -1 : 1;
    const Whole3 sum = axis + other.axis * sign;
    return {{sum.x >> 1, sum.y >> 1, sum.z >> 1}, (w + other.w * sign) >> 1};
  }
  bool is_opposite(const FixedTurn& other) const { return w * other.w + dot(axis, other.axis) < 0; }
};

/// A body's own axes, in the world's, in fixed point.
struct FixedAxes {
  FixedAxes() = default;
  explicit FixedAxes(const FixedTurn& turn) {
    const auto [x, y, z] = turn.axis;
    const std::int64_t w = turn.w, diagonal = w * w - x * x - y * y - z * z;
    const auto scaled = [](Whole3 v) { return Whole3{v.x >> fixed_bits, v.y >> fixed_bits, v.z >> fixed_bits}; };
    forward = scaled({diagonal + 2 * x * x, 2 * (x * y + w * z), 2 * (x * z - w * y)});
    left = scaled({2 * (x * y - w * z), diagonal + 2 * y * y, 2 * (y * z + w * x)});
    up = scaled({2 * (x * z + w * y), 2 * (y * z - w * x), diagonal + 2 * z * z});
  }

  Whole3 to_body(Whole3 v) const { return fixed_rounded(Whole3{dot(forward, v), dot(left, v), dot(up, v)}); }
  Whole3 to_world(Whole3 v) const { return fixed_rounded(forward * v.x + left * v.y + up * v.z); }
  /// The world's z, as the body sees it.
  Whole3 zenith() const { return {forward.z, left.z, up.z}; }

  Whole3 forward{fixed_one, 0, 0}, left{0, fixed_one, 0}, up{0, 0, fixed_one};
};

/// The lanes `q`, turned about their own axes by twice the fixed-point vector `half_turn`, whose parts are at most 1.
inline std::array<Lane, 4> turned_lanes(const Lane* q, Whole3 half_turn) {
  const std::int64_t square = fixed_rounded(dot(half_turn, half_turn));
  const std::int64_t w = fixed_one - square / 2;
  const auto [x, y, z] = fixed_rounded(half_turn * (fixed_one - square / 6));
  const auto lane = [](std::int64_t value) { return static_cast<Lane>(fixed_rounded(value)); };
  return {lane(q[3] * x + q[0] * w + q[1] * z - q[2] * y), lane(q[3] * y - q[0] * z + q[1] * w + q[2] * x),
          lane(q[3] * z + q[0] * y - q[1] * x + q[2] * w), lane(q[3] * w - q[0] * x - q[1] * y - q[2] * z)};
}

/// The last, if several are as large.
inline int largest_part(const std::array<Lane, 4>& q) {
  int largest = 3;
#pragma GCC unroll 3
  for (int i = 2; i >= 0; --i) {
    if (std::abs(std::int64_t{q[i]}) > std::abs(std::int64_t{q[largest]})) largest = i;
  }
  return largest;
}

/// The size of the fourth part of a quaternion of length `unit`. A double's root is exact enough to round down alike
/// on every platform.
inline Lane remaining_part(std::int64_t unit, const std::array<Lane, 3>& others) {
  const Whole3 parts = clamped(whole3(others.data()), unit);
  const std::int64_t square = std::max<std::int64_t>(unit * unit - dot(parts, parts), 0);
  return (static_cast<Lane>(std::sqrt(static_cast<double>(4 * square))) + 1) / 2;
}

}  // namespace fairshot::detail
