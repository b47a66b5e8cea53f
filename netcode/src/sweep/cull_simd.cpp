#include <algorithm>
#include <bit>
#include <limits>

#include "sweep/cull.hpp"

// These two would add compile time and no speed.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/cull_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t bundle_size = 32;
constexpr std::size_t most_doubles = 8;
constexpr std::size_t most_floats = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();
using Doubles = hn::CappedTag<double, most_doubles>;
using OneDouble = hn::CappedTag<double, 1>;
using Floats = hn::CappedTag<float, most_floats>;

template <class D>
HWY_INLINE unsigned lane_bits(D d, hn::Mask<D> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  return bytes[0] | unsigned{bytes[1]} << 8;
}

template <class V>
HWY_INLINE V dot3(V ax, V ay, V az, V bx, V by, V bz) {
  return hn::Add(hn::Add(hn::Mul(ax, bx), hn::Mul(ay, by)), hn::Mul(az, bz));
}

/// The range of one coordinate over a bundle. New values come first in `Min` and `Max`, so that a NaN is passed over.
template <class D>
HWY_INLINE void bundle_range(D d, const double* from, const double* to, std::size_t first, std::size_t end, double& low,
                             double& high) {
  auto low_from = hn::Set(d, infinity), low_to = low_from;
  auto high_from = hn::Set(d, -infinity), high_to = high_from;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t i = first; i < end; i += lanes) {
    const std::size_t at = std::min(i, end - lanes);
    const auto a = hn::LoadU(d, from + at), b = hn::LoadU(d, to + at);
    low_from = hn::Min(a, low_from), low_to = hn::Min(b, low_to);
    high_from = hn::Max(a, high_from), high_to = hn::Max(b, high_to);
  }
  low = hn::GetLane(hn::MinOfLanes(d, hn::Min(low_from, low_to)));
  high = hn::GetLane(hn::MaxOfLanes(d, hn::Max(high_from, high_to)));
}

template <class D>
HWY_INLINE void box_bundles_with(D d, BoundCull::State& state) {
  const Segments& s = *state.segments;
  const double* const from[] = {s.from_x, s.from_y, s.from_z};
  const double* const to[] = {s.to_x, s.to_y, s.to_z};
  double low[] = {infinity, infinity, infinity}, high[] = {-infinity, -infinity, -infinity};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double* const lows = state.boxes + axis * state.stride;
    double* const highs = lows + 3 * state.stride;
    for (std::size_t first = 0, bundle = 0; first < s.count; first += bundle_size, ++bundle) {
      bundle_range(d, from[axis], to[axis], first, std::min(first + bundle_size, s.count), lows[bundle], highs[bundle]);
      low[axis] = std::min(low[axis], lows[bundle]);
      high[axis] = std::max(high[axis], highs[bundle]);
    }
  }
  state.low = {low[0], low[1], low[2]};
  state.high = {high[0], high[1], high[2]};
}

void box_bundles(BoundCull::State& state) {
  if (state.segments->count < hn::Lanes(Doubles())) return box_bundles_with(OneDouble(), state);
  box_bundles_with(Doubles(), state);
}

/// A bit for each segment from `i` on that enters the bound, in whose frame it is still straight.
template <class D>
HWY_INLINE unsigned entering_bits(D d, const Segments& s, std::size_t i, const TargetBound& bound) {
  const auto start = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), s.start_fraction + i));
  const Vec3d travel = bound.to - bound.from;
  const auto x = hn::Sub(hn::LoadU(d, s.to_x + i), hn::Set(d, bound.to.x));
  const auto y = hn::Sub(hn::LoadU(d, s.to_y + i), hn::Set(d, bound.to.y));
  const auto z = hn::Sub(hn::LoadU(d, s.to_z + i), hn::Set(d, bound.to.z));
  const auto ax =
      hn::Sub(hn::LoadU(d, s.from_x + i), hn::Add(hn::Set(d, bound.from.x), hn::Mul(hn::Set(d, travel.x), start)));
  const auto ay =
      hn::Sub(hn::LoadU(d, s.from_y + i), hn::Add(hn::Set(d, bound.from.y), hn::Mul(hn::Set(d, travel.y), start)));
  const auto az =
      hn::Sub(hn::LoadU(d, s.from_z + i), hn::Add(hn::Set(d, bound.from.z), hn::Mul(hn::Set(d, travel.z), start)));
  const auto dx = hn::Sub(ax, x), dy = hn::Sub(ay, y), dz = hn::Sub(az, z);
  // The squared distance of the nearest point, times the squared length, which needs no division.
  const auto length2 = hn::Add(dot3(dx, dy, dz, dx, dy, dz), hn::Set(d, 1e-30));
  const auto toward = hn::Neg(dot3(x, y, z, dx, dy, dz));
  const auto nearest = hn::Min(hn::Max(toward, hn::Zero(d)), length2);
  const auto outside = hn::Sub(dot3(x, y, z, x, y, z), hn::Set(d, double{bound.radius_m} * bound.radius_m));
  return lane_bits(d, hn::Le(hn::Mul(outside, length2), hn::Mul(nearest, hn::Sub(hn::Add(toward, toward), nearest))));
}

HWY_INLINE void list_entering(BoundCull::State& state, std::size_t bundle, const TargetBound& bound) {
  const Segments& s = *state.segments;
  const std::size_t first = bundle * bundle_size, count = std::min(bundle_size, s.count - first);
  const std::size_t lanes = hn::Lanes(Doubles());
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) bits |= std::uint64_t{entering_bits(Doubles(), s, first + i, bound)} << i;
  for (; i < count; ++i) bits |= std::uint64_t{entering_bits(OneDouble(), s, first + i, bound)} << i;
  for (; bits != 0; bits &= bits - 1) state.entering[state.entering_count++] = first + std::countr_zero(bits);
}

bool next_entered_bound(BoundCull::State& state) {
  const Doubles d;
  const std::size_t bundles = (state.segments->count + bundle_size - 1) / bundle_size;
  state.entering_count = 0;
  while (state.next_target < state.bounds.size()) {
    const TargetBound& b = state.bounds[state.next_target++];
    const double low[] = {std::min(b.from.x, b.to.x) - b.radius_m, std::min(b.from.y, b.to.y) - b.radius_m,
                          std::min(b.from.z, b.to.z) - b.radius_m};
    const double high[] = {std::max(b.from.x, b.to.x) + b.radius_m, std::max(b.from.y, b.to.y) + b.radius_m,
                           std::max(b.from.z, b.to.z) + b.radius_m};
    if (std::max({low[0] - state.high.x, low[1] - state.high.y, low[2] - state.high.z, state.low.x - high[0],
                  state.low.y - high[1], state.low.z - high[2]}) > 0) {
      continue;
    }
    for (std::size_t first = 0; first < bundles; first += hn::Lanes(d)) {
      auto overlap = hn::FirstN(d, bundles - first);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double* const lows = state.boxes + axis * state.stride + first;
        overlap = hn::And(overlap, hn::And(hn::Le(hn::LoadU(d, lows), hn::Set(d, high[axis])),
                                           hn::Ge(hn::LoadU(d, lows + 3 * state.stride), hn::Set(d, low[axis]))));
      }
      for (unsigned bits = lane_bits(d, overlap); bits != 0; bits &= bits - 1) {
        list_entering(state, first + std::countr_zero(bits), b);
      }
    }
    if (state.entering_count > 0) return true;
  }
  return false;
}

std::size_t list_near_spheres(const float* spheres, std::size_t stride, Vec3f from, Vec3f along, float within_m,
                              std::uint32_t* near) {
  const Floats d;
  const Vec3f per_length = along / (dot(along, along) + 1e-30F);
  std::size_t count = 0;
  for (std::size_t first = 0; first < stride; first += hn::Lanes(d)) {
    const auto x = hn::Sub(hn::LoadU(d, spheres + first), hn::Set(d, from.x));
    const auto y = hn::Sub(hn::LoadU(d, spheres + stride + first), hn::Set(d, from.y));
    const auto z = hn::Sub(hn::LoadU(d, spheres + 2 * stride + first), hn::Set(d, from.z));
    const auto reach = hn::Add(hn::LoadU(d, spheres + 3 * stride + first), hn::Set(d, within_m));
    const auto ahead = dot3(x, y, z, hn::Set(d, per_length.x), hn::Set(d, per_length.y), hn::Set(d, per_length.z));
    const auto nearest = hn::Min(hn::Max(ahead, hn::Zero(d)), hn::Set(d, 1.0F));
    const auto dx = hn::Sub(x, hn::Mul(nearest, hn::Set(d, along.x)));
    const auto dy = hn::Sub(y, hn::Mul(nearest, hn::Set(d, along.y)));
    const auto dz = hn::Sub(z, hn::Mul(nearest, hn::Set(d, along.z)));
    unsigned bits = lane_bits(d, hn::Le(dot3(dx, dy, dz, dx, dy, dz), hn::Mul(reach, reach)));
    for (; bits != 0; bits &= bits - 1) near[count++] = first + std::countr_zero(bits);
  }
  return count;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {
namespace {

using HWY_NAMESPACE::bundle_size;
using HWY_NAMESPACE::most_doubles;
using HWY_NAMESPACE::most_floats;

template <typename T>
T* at_least(std::pmr::vector<T>& scratch, std::size_t size) {
  if (scratch.size() < size) scratch.resize(std::bit_ceil(size));
  return scratch.data();
}

}  // namespace

HWY_EXPORT(box_bundles);
HWY_EXPORT(next_entered_bound);
HWY_EXPORT(list_near_spheres);

void BoundCull::start(const Segments& segments, std::span<const TargetBound> bounds) {
  const std::size_t stride = hwy::RoundUpTo(hwy::DivCeil(segments.count, bundle_size), most_doubles);
  state_ = {.segments = &segments,
            .bounds = bounds,
            .boxes = at_least(boxes_, 6 * stride),
            .stride = stride,
            .entering = at_least(entering_, segments.count)};
  HWY_DYNAMIC_DISPATCH(box_bundles)(state_);
}

bool BoundCull::next() { return HWY_DYNAMIC_DISPATCH(next_entered_bound)(state_); }

void PartCull::start(const MovingHull& hull, std::uint32_t layers) {
  const std::size_t count = std::min(hull.parts_from.size(), hull.parts_to.size());
  stride_ = hwy::RoundUpTo(count, most_floats);
  at_least(near_, stride_);
  float* const spheres = at_least(spheres_, 4 * stride_);
  // No line is near a sphere of this radius.
  std::fill_n(spheres + 3 * stride_, stride_, std::numeric_limits<float>::quiet_NaN());
  for (std::size_t i = 0; i < count; ++i) {
    const Part& part = hull.parts_to[i];
    if (!part.enabled || (part.layers & layers) == 0) continue;
    const Vec3f travel = part.centre - hull.parts_from[i].centre;
    spheres[i] = part.centre.x;
    spheres[stride_ + i] = part.centre.y;
    spheres[2 * stride_ + i] = part.centre.z;
    spheres[3 * stride_ + i] = part.radius_m() + std::abs(travel.x) + std::abs(travel.y) + std::abs(travel.z);
  }
}

std::span<const std::uint32_t> PartCull::near(Vec3f from, Vec3f to, float within_m) {
  const Vec3f along = to - from;
  const float rounding_m = 1e-3F + 1e-6F * (std::abs(along.x) + std::abs(along.y) + std::abs(along.z));
  return {near_.data(), HWY_DYNAMIC_DISPATCH(list_near_spheres)(spheres_.data(), stride_, from, along,
                                                                within_m + rounding_m, near_.data())};
}

}  // namespace fairshot::detail
#endif
