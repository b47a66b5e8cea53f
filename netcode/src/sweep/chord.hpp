// The two ends of a straight piece of path, worked on together.
#pragma once

#include "fairshot/math.hpp"

namespace fairshot::detail {

/// A value at each end. One number stands for the same at both.
class Ends {
 public:
  Ends(double both = 0) : pair_{both, both} {}  // NOLINT(google-explicit-constructor)
  Ends(double first, double second) : pair_{first, second} {}

  double first() const { return pair_[0]; }
  double second() const { return pair_[1]; }

#ifdef __GNUC__
  // Every 64-bit processor has two lanes of doubles, so this needs no dispatch.
  friend Ends operator+(Ends a, Ends b) { return a.pair_ += b.pair_, a; }
  friend Ends operator-(Ends a, Ends b) { return a.pair_ -= b.pair_, a; }
  friend Ends operator*(Ends a, Ends b) { return a.pair_ *= b.pair_, a; }
  friend Ends operator/(Ends a, Ends b) { return a.pair_ /= b.pair_, a; }

 private:
  double pair_ __attribute__((vector_size(2 * sizeof(double))));
#else
  friend Ends operator+(Ends a, Ends b) { return {a.first() + b.first(), a.second() + b.second()}; }
  friend Ends operator-(Ends a, Ends b) { return {a.first() - b.first(), a.second() - b.second()}; }
  friend Ends operator*(Ends a, Ends b) { return {a.first() * b.first(), a.second() * b.second()}; }
  friend Ends operator/(Ends a, Ends b) { return {a.first() / b.first(), a.second() / b.second()}; }

 private:
  double pair_[2];
#endif
};

using Chord = Vec3<Ends>;

inline Chord chord(const Vec3d& from, const Vec3d& to) { return {{from.x, to.x}, {from.y, to.y}, {from.z, to.z}}; }
inline Vec3d start_of(const Chord& c) { return {c.x.first(), c.y.first(), c.z.first()}; }
inline Vec3d end_of(const Chord& c) { return {c.x.second(), c.y.second(), c.z.second()}; }

}  // namespace fairshot::detail
