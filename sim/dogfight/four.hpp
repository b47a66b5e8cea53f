// Four floats that are written as one. Each lane rounds exactly as a float does, so an aircraft flies alike in any
// batch.
#pragma once

#include <cmath>
#include <cstdint>

#include "fairshot/math.hpp"

namespace fairshot::sim {

struct Four {
  using Values = float __attribute__((vector_size(16)));
  using Bits = std::int32_t __attribute__((vector_size(16)));

  Four(float each = 0) : lanes{each, each, each, each} {}
  Four(Values values) : lanes(values) {}
  /// Lane `i` is `value(i)`.
  template <typename Value>
  static Four of(Value value) {
    return Values{value(0), value(1), value(2), value(3)};
  }

  friend Four operator+(Four a, Four b) { return a.lanes + b.lanes; }
  friend Four operator-(Four a, Four b) { return a.lanes - b.lanes; }
  friend Four operator*(Four a, Four b) { return a.lanes * b.lanes; }
  friend Four operator/(Four a, Four b) { return a.lanes / b.lanes; }
  friend Four operator-(Four a) { return -a.lanes; }
  friend Bits operator<(Four a, Four b) { return a.lanes < b.lanes; }

  friend Four min(Four a, Four b) { return b.lanes < a.lanes ? b.lanes : a.lanes; }
  friend Four max(Four a, Four b) { return a.lanes < b.lanes ? b.lanes : a.lanes; }
  friend Four clamp(Four a, Four low, Four high) { return min(max(a, low), high); }
  friend Four abs(Four a) { return reinterpret_cast<Values>(reinterpret_cast<Bits>(a.lanes) & 0x7fffffff); }
  friend Four sqrt(Four a) {
    return of([&](int i) { return std::sqrt(a.lanes[i]); });
  }

  Values lanes;
};

inline Four choose(Four::Bits condition, Four yes, Four no) { return condition ? yes.lanes : no.lanes; }

using FourVectors = Vec3<Four>;

template <typename Value>
FourVectors four_vectors(Value value) {
  return {Four::of([&](int i) { return value(i).x; }), Four::of([&](int i) { return value(i).y; }),
          Four::of([&](int i) { return value(i).z; })};
}

inline Vec3f lane_of(const FourVectors& v, std::size_t i) { return {v.x.lanes[i], v.y.lanes[i], v.z.lanes[i]}; }

/// Four of `Quat`.
struct FourTurns {
  FourVectors axis;
  Four w;

  FourTurns inverse() const { return {-axis, w}; }
  FourVectors rotate(const FourVectors& v) const {
    const FourVectors twice = cross(axis, v) * 2;
    return v + twice * w + cross(axis, twice);
  }
  /// After one short step of turning about its own axes. It must not be zero.
  FourTurns turned(const FourVectors& body_rate_radps, float dt_s) const {
    const FourVectors a = axis, b = body_rate_radps * (dt_s / 2);
    const FourVectors v{w * b.x + a.x + a.y * b.z - a.z * b.y, w * b.y - a.x * b.z + a.y + a.z * b.x,
                        w * b.z + a.x * b.y - a.y * b.x + a.z};
    const Four s = w - a.x * b.x - a.y * b.y - a.z * b.z;
    const Four scale = 1 / sqrt(dot(v, v) + s * s);
    return {v * scale, s * scale};
  }
  Quat lane(std::size_t i) const { return {axis.x.lanes[i], axis.y.lanes[i], axis.z.lanes[i], w.lanes[i]}; }
};

}  // namespace fairshot::sim
