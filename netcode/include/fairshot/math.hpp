// Vectors, rotations and poses.
//
// Units are metres, seconds and radians. Axes are right-handed with z up. A body looks along its +x, with +y to its
// left. World positions are doubles, so they stay precise to well under a millimetre at 100 km from the origin.
#pragma once

#include <cassert>
#include <cmath>

namespace fairshot {

template <typename T>
struct Vec3 {
  T x{}, y{}, z{};

  template <typename U>
  constexpr explicit operator Vec3<U>() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
  constexpr Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  constexpr Vec3& operator-=(Vec3 b) { return *this = *this - b; }
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator*(Vec3 a, T scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
  friend constexpr Vec3 operator*(T scale, Vec3 a) { return a * scale; }
  friend constexpr Vec3 operator/(Vec3 a, T divisor) { return a * (T{1} / divisor); }
  friend constexpr bool operator==(Vec3, Vec3) = default;

  friend constexpr T dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr Vec3 lerp(Vec3 a, Vec3 b, T fraction) { return a + (b - a) * fraction; }
  friend T length(Vec3 a) { return std::sqrt(dot(a, a)); }
  /// The zero vector stays zero.
  friend Vec3 normalised(Vec3 a) {
    const T size = length(a);
    return size > 0 ? a / size : a;
  }
};
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

/// A unit quaternion that rotates from body space to world space.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;

  static Quat about(Vec3f unit_axis, float angle_rad) {
    assert(angle_rad == 0 || !(std::abs(dot(unit_axis, unit_axis) - 1) > 0.01F));
    const Vec3f v = unit_axis * std::sin(angle_rad / 2);
    return {v.x, v.y, v.z, std::cos(angle_rad / 2)};
  }
  /// Applies the rotation b, and then a.
  friend constexpr Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
  }
  friend constexpr bool operator==(Quat, Quat) = default;
  friend constexpr float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
  friend constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
  /// A zero quaternion becomes the identity.
  friend Quat normalised(Quat q) {
    const float size = std::sqrt(dot(q, q));
    if (!(size > 0)) return {};
    const float scale = 1 / size;
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
  }
  /// Normalised linear interpolation (nlerp) along the shorter arc. All rotations are interpolated this way between
  /// ticks.
  friend Quat lerp(Quat a, Quat b, float fraction) {
    const float u = 1 - fraction;
    const float v = dot(a, b) < 0 ? -fraction : fraction;
    return normalised(Quat{a.x * u + b.x * v, a.y * u + b.y * v, a.z * u + b.z * v, a.w * u + b.w * v});
  }
};

template <typename T>
constexpr Vec3<T> rotate(Quat q, Vec3<T> v) {
  const Vec3<T> axis{q.x, q.y, q.z};
  const Vec3<T> twice = cross(axis, v) * T{2};
  return v + twice * T{q.w} + cross(axis, twice);
}

/// Integrates `orientation` over one short step at the angular velocity `body_rate_radps`, given in body space.
inline Quat turned(Quat orientation, Vec3f body_rate_radps, float dt_s) {
  const Vec3f half = body_rate_radps * (dt_s / 2);
  return normalised(orientation * Quat{half.x, half.y, half.z, 1});
}

struct Pose {
  Vec3d position;
  Quat orientation;

  Vec3d to_world(Vec3f local) const { return position + Vec3d(rotate(orientation, local)); }
  Vec3f to_local(Vec3d world) const { return rotate(inverse(orientation), Vec3f(world - position)); }
  friend Pose lerp(const Pose& a, const Pose& b, float fraction) {
    return {lerp(a.position, b.position, double{fraction}), lerp(a.orientation, b.orientation, fraction)};
  }
};

}  // namespace fairshot
