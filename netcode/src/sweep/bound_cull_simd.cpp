#include <algorithm>
#include <cstddef>
#include <limits>

#include "sweep/bound_cull.hpp"
#include "sweep/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/bound_cull_simd.cpp"
#include <hwy/foreach_target.h>

#include "sweep/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {

constexpr std::size_t bundle_size = 32;
constexpr std::size_t most_doubles = 8;
constexpr double infinity = std::numeric_limits<double>::infinity();
using Doubles = hn::CappedTag<double, most_doubles>;
using OneDouble = hn::CappedTag<double, 1>;

/// The range of one coordinate. New values come first in `Min` and `Max`, so that a NaN is passed over.
template <class D>
struct Range {
  hn::Vec<D> low, high;

  HWY_INLINE Range() : low(hn::Set(D(), infinity)), high(hn::Set(D(), -infinity)) {}
  HWY_INLINE void add(const double* values) {
    const auto v = hn::LoadU(D(), values);
    low = hn::Min(v, low), high = hn::Max(v, high);
  }
};

/// Fills one axis of the bundles' boxes, and of the box around them all.
template <class D>
HWY_INLINE void box_bundles(D d, const double* from, const double* to, std::size_t count, double* lows, double* highs,
                            double& low, double& high) {
  constexpr std::size_t lanes = hn::MaxLanes(d);
  double lowest = infinity, highest = -infinity;
  for (std::size_t first = 0; first < count; first += bundle_size) {
    Range<D> starts, ends;
    if (first + bundle_size <= count) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < bundle_size; i += lanes) starts.add(from + first + i), ends.add(to + first + i);
    } else {
      for (std::size_t i = first; i < count; i += lanes) {
        const std::size_t at = std::min(i, count - lanes);
        starts.add(from + at), ends.add(to + at);
      }
    }
    lowest = std::min(lowest, *lows++ = hn::GetLane(hn::MinOfLanes(d, hn::Min(starts.low, ends.low))));
    highest = std::max(highest, *highs++ = hn::GetLane(hn::MaxOfLanes(d, hn::Max(starts.high, ends.high))));
  }
  low = lowest, high = highest;
}

/// With the axes across the lanes, as bounds are not stored by column. A fourth lane holds what follows z, unused.
HWY_INLINE bool reaches_box(const TargetBound& bound, const double* low, const double* high) {
  static_assert(offsetof(TargetBound, to) + 4 * sizeof(double) <= sizeof(TargetBound));
  const hn::CappedTag<double, 4> d;
  const auto radius = hn::Set(d, bound.radius_m);
  unsigned axes = 0;
  for (std::size_t axis = 0; axis < 3; axis += hn::MaxLanes(d)) {
    const auto from = hn::LoadU(d, reinterpret_cast<const double*>(&bound) + axis);
    const auto to = hn::LoadU(d, reinterpret_cast<const double*>(&bound) + 3 + axis);
    axes |= lane_bits(d, hn::And(hn::Min(from, to) <= hn::LoadU(d, high + axis) + radius,
                                 hn::Max(from, to) >= hn::LoadU(d, low + axis) - radius))
            << axis;
  }
  return (axes & 7) == 7;
}

void find_near_bounds(BoundCull::State& state) {
  const Segments& s = *state.segments;
  const double* const from[] = {s.from_x, s.from_y, s.from_z};
  const double* const to[] = {s.to_x, s.to_y, s.to_z};
  double low[4] = {}, high[4] = {};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double *const lows = state.boxes + axis * state.stride, *const highs = lows + 3 * state.stride;
    if (s.count < hn::Lanes(Doubles())) {
      box_bundles(OneDouble(), from[axis], to[axis], s.count, lows, highs, low[axis], high[axis]);
    } else {
      box_bundles(Doubles(), from[axis], to[axis], s.count, lows, highs, low[axis], high[axis]);
    }
  }
  // Bits first: a store whose address waits on a comparison would hold up the loads behind it.
  std::uint32_t* near = state.next_near;
  for (std::size_t first = 0; first < state.bounds.size(); first += 64) {
    std::uint64_t bits = 0;
    for (std::size_t i = std::min(first + 64, state.bounds.size()); i-- > first;) {
      bits = 2 * bits + reaches_box(state.bounds[i], low, high);
    }
    for (; bits != 0; bits &= bits - 1) *near++ = first + std::countr_zero(bits);
  }
  state.end_near = near;
}

/// A bit for each of the segments from `first` to `end` that enters the bound, in whose frame it is still straight. The
/// last vector reaches back, so there must be a vector's worth before `end`.
template <class D>
HWY_INLINE std::uint64_t entering_bits(D d, const Segments& s, std::size_t first, std::size_t end,
                                       const TargetBound& bound) {
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const Points<D> centre_from = each_lane(d, bound.from), centre_to = each_lane(d, bound.to);
  const Points<D> travel = centre_to - centre_from;
  const auto radius_squared = hn::Set(d, double{bound.radius_m} * bound.radius_m);
  std::uint64_t bits = 0;
  for (std::size_t next = first; next < end; next += lanes) {
    const std::size_t i = std::min(next, end - lanes);
    const auto start = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), s.start_fraction + i));
    const Points<D> to = load_points(d, s.to_x + i, s.to_y + i, s.to_z + i) - centre_to;
    const Points<D> along =
        to - (load_points(d, s.from_x + i, s.from_y + i, s.from_z + i) - centre_from - travel * start);
    // The nearest point's squared distance, times the squared length, needs no division.
    const auto length_squared = along.dot(along) + hn::Set(d, 1e-30);
    const auto past = to.dot(along);
    const auto back = hn::Min(hn::Max(past, hn::Zero(d)), length_squared);
    const auto enters = (to.dot(to) - radius_squared) * length_squared <= back * (past + past - back);
    bits |= std::uint64_t{lane_bits(d, enters) >> (next - i)} << (next - first);
  }
  return bits;
}

bool next_entered_bound(BoundCull::State& state) {
  const Doubles d;
  const Segments& s = *state.segments;
  const std::size_t bundles = hwy::DivCeil(s.count, bundle_size);
  std::size_t count = 0;
  while (count == 0 && state.next_near != state.end_near) {
    const TargetBound& bound = state.bounds[*state.next_near++];
    const double from[] = {bound.from.x, bound.from.y, bound.from.z}, to[] = {bound.to.x, bound.to.y, bound.to.z};
    for (std::size_t bundle = 0; bundle < bundles; bundle += hn::Lanes(d)) {
      auto overlap = hn::FirstN(d, bundles - bundle);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double *const lows = state.boxes + axis * state.stride + bundle, *const highs = lows + 3 * state.stride;
        overlap = hn::And(overlap, hn::LoadU(d, lows) <= hn::Set(d, std::max(from[axis], to[axis]) + bound.radius_m));
        overlap = hn::And(overlap, hn::LoadU(d, highs) >= hn::Set(d, std::min(from[axis], to[axis]) - bound.radius_m));
      }
      for (unsigned overlaps = lane_bits(d, overlap); overlaps != 0; overlaps &= overlaps - 1) {
        const std::size_t first = (bundle + std::countr_zero(overlaps)) * bundle_size;
        const std::size_t end = std::min(first + bundle_size, s.count);
        std::uint64_t bits = end < hn::Lanes(d) ? entering_bits(OneDouble(), s, first, end, bound)
                                                : entering_bits(d, s, first, end, bound);
        for (; bits != 0; bits &= bits - 1) state.entering[count++] = first + std::countr_zero(bits);
      }
    }
  }
  state.entering_count = count;
  return count > 0;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {

HWY_EXPORT(find_near_bounds);
HWY_EXPORT(next_entered_bound);

void BoundCull::start(const Segments& segments, std::span<const TargetBound> bounds) {
  const std::size_t bundles = hwy::DivCeil(segments.count, HWY_NAMESPACE::bundle_size);
  state_.segments = &segments;
  state_.bounds = bounds;
  state_.stride = hwy::RoundUpTo(bundles, HWY_NAMESPACE::most_doubles);
  state_.boxes = room_for(6 * state_.stride, boxes_);
  state_.next_near = room_for(bounds.size() + segments.count, indices_);
  state_.entering = state_.next_near + bounds.size();
  HWY_DYNAMIC_DISPATCH(find_near_bounds)(state_);
}

bool BoundCull::next() { return HWY_DYNAMIC_DISPATCH(next_entered_bound)(state_); }

}  // namespace fairshot::detail
#endif
