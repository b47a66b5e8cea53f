#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <limits>

#include "sweep/bound_cull.hpp"
#include "sweep/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/bound_cull_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "sweep/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {

// Boxes are made of keys. A double's key is its upper 32 bits, read as a float. Keys are in the same order as their
// doubles and 13 cm apart at 100 km, twice as many fit in a vector, and making them takes no arithmetic.
static_assert(std::endian::native == std::endian::little);

HWY_INLINE FloatLanes key_of(const double& value) {
  float key = 0;
  std::memcpy(&key, reinterpret_cast<const std::byte*>(&value) + sizeof key, sizeof key);
  return all(key);
}

/// In no particular order.
HWY_INLINE FloatLanes keys_of(const double* values) {
  const auto* halves = reinterpret_cast<const float*>(values);
  return hn::OddEven(load(halves + float_lanes), load(halves + 1));
}

/// The doubles with this key that are nearest to zero and farthest from it.
HWY_INLINE std::pair<double, double> values_of(float key) {
  const std::uint64_t upper = std::uint64_t{std::bit_cast<std::uint32_t>(key)} << 32;
  return {std::bit_cast<double>(upper), std::bit_cast<double>(upper | 0xffffffff)};
}

using Box = BoundCull::Box;
using Axes = hn::CappedTag<double, 4>;
constexpr std::size_t axis_lanes = hn::MaxLanes(Axes());

/// A range of keys in each lane.
struct Ranges {
  FloatLanes low, high;

  static HWY_INLINE Ranges empty() {
    return {all(std::numeric_limits<float>::infinity()), all(-std::numeric_limits<float>::infinity())};
  }
  /// The new keys come first in `Min` and `Max`, so that a NaN is passed over.
  HWY_INLINE Ranges with(FloatLanes lows, FloatLanes highs) const { return {hn::Min(lows, low), hn::Max(highs, high)}; }

  /// False if the box's key is NaN, as that of an infinite radius is.
  HWY_INLINE hn::Mask<Floats> miss(const Box& box, std::size_t axis) const {
    return hn::Or(low > key_of(box.high[axis]), high < key_of(box.low[axis]));
  }
};

// A vector of boxes is stored as its low x, high x, low y, and so on.
constexpr std::size_t axis_floats = 2 * float_lanes, box_floats = 3 * axis_floats;

HWY_INLINE Ranges load_ranges(const float* axis) { return {load(axis), load(axis + float_lanes)}; }

HWY_INLINE void store(const Ranges& ranges, float* axis) {
  hn::StoreU(ranges.low, Floats(), axis), hn::StoreU(ranges.high, Floats(), axis + float_lanes);
}

/// One axis of each of a run of bundles, spread over the lanes. None starts after `last`.
struct BundleRanges {
  const double *from, *to;
  std::size_t last = std::numeric_limits<std::size_t>::max();

  HWY_INLINE Ranges operator[](std::size_t bundle) const {
    const std::size_t first = std::min(bundle * bundle_size, last);
    Ranges ranges = Ranges::empty();
#pragma GCC unroll 2
    for (std::size_t i = 0; i < bundle_size; i += float_lanes) {
      const FloatLanes starts = keys_of(from + first + i), ends = keys_of(to + first + i);
      ranges = ranges.with(starts, starts).with(ends, ends);
    }
    return ranges;
  }
};

/// One axis of each of a run of stored vectors of boxes. Those after `last` repeat it.
struct StoredRanges {
  const float* axis;
  std::size_t last;

  HWY_INLINE Ranges operator[](std::size_t i) const { return load_ranges(axis + std::min(i, last) * box_floats); }
};

#if HWY_TARGET != HWY_SCALAR
/// Halves the lanes that each takes up, and interleaves them.
HWY_INLINE Ranges folded(const Ranges& a, const Ranges& b) {
  const Floats d;
  return Ranges{hn::InterleaveLower(d, a.low, b.low), hn::InterleaveLower(d, a.high, b.high)}.with(
      hn::InterleaveUpper(d, a.low, b.low), hn::InterleaveUpper(d, a.high, b.high));
}
#endif

/// Lane `i` holds the range of all the lanes of `source[first + i]`.
template <std::size_t lanes = float_lanes, class Source>
HWY_INLINE Ranges one_to_a_lane(const Source& source, std::size_t first = 0) {
  if constexpr (lanes == 1) return source[first];
#if HWY_TARGET != HWY_SCALAR
  if constexpr (lanes == 4) {
    const Ranges a = source[first], b = source[first + 1], c = source[first + 2], d = source[first + 3];
    return folded(folded(a, c), folded(b, d));
  }
  if constexpr (lanes == 8) {
    const Floats d;
    const Ranges a = one_to_a_lane<4>(source, first), b = one_to_a_lane<4>(source, first + 4);
    return Ranges{hn::ConcatUpperLower(d, b.low, a.low), hn::ConcatUpperLower(d, b.high, a.high)}.with(
        hn::ConcatLowerUpper(d, b.low, a.low), hn::ConcatLowerUpper(d, b.high, a.high));
  }
#endif
}

/// Returns the box around them all. Bounds are not stored by column, so the axes go across the lanes.
HWY_INLINE Box box_bounds(std::span<const TargetBound> bounds, Box* boxes) {
  static_assert(offsetof(TargetBound, to) + 4 * sizeof(double) <= sizeof(TargetBound));
  const Axes d;
  Box whole;
  for (std::size_t axis = 0; axis < 3; axis += axis_lanes) {
    auto lowest = hn::Inf(d), highest = hn::Neg(lowest);
    Box* box = boxes;
#pragma GCC unroll 4
    for (const TargetBound& bound : bounds) {
      const auto from = hn::LoadU(d, reinterpret_cast<const double*>(&bound) + axis);
      const auto to = hn::LoadU(d, reinterpret_cast<const double*>(&bound) + 3 + axis);
      const auto radius_m = hn::PromoteTo(d, hn::Set(hn::Rebind<float, Axes>(), bound.radius_m));
      const auto low = hn::Min(from, to) - radius_m, high = hn::Max(from, to) + radius_m;
      hn::Store(low, d, box->low + axis), hn::Store(high, d, box->high + axis);
      lowest = hn::Min(low, lowest), highest = hn::Max(high, highest);
      ++box;
    }
    hn::Store(lowest, d, whole.low + axis), hn::Store(highest, d, whole.high + axis);
  }
  return whole;
}

/// A block is a vector of bundles.
constexpr std::size_t block_size = float_lanes * bundle_size;

/// Reading the segments takes most of the time, so a block that one axis shows to be outside `field` is left empty
/// without reading the others. Battles are mostly flat, so z comes first.
template <bool whole>
HWY_INLINE void box_block(const Segments& s, std::size_t first, const Box& field, float* boxes) {
  const double* const from[] = {s.from_x, s.from_y, s.from_z};
  const double* const to[] = {s.to_x, s.to_y, s.to_z};
  for (std::size_t axis = 3; axis-- > 0;) {
    const Ranges ranges =
        whole ? one_to_a_lane(BundleRanges{from[axis] + first, to[axis] + first})
              : one_to_a_lane(BundleRanges{from[axis], to[axis], s.count - bundle_size}, first / bundle_size);
    if (hn::AllTrue(Floats(), ranges.miss(field, axis))) {
      for (std::size_t i = 0; i < box_floats; i += axis_floats) store(Ranges::empty(), boxes + i);
      return;
    }
    store(ranges, boxes + axis * axis_floats);
  }
  // Boxing does not read these, and the test of a bound would wait for them. A cache line holds 16.
  for (std::size_t i = first; i < std::min(first + block_size, s.count); i += 16) hwy::Prefetch(s.start_fraction + i);
}

HWY_INLINE void box_bundles(const Segments& s, const Box& field, float* boxes) {
  std::size_t first = 0;
  for (; first + block_size <= s.count; first += block_size, boxes += box_floats)
    box_block<true>(s, first, field, boxes);
  if (first < s.count) box_block<false>(s, first, field, boxes);
}

/// Returns the box around them all.
HWY_INLINE Box box_blocks(const float* bundle_boxes, std::size_t blocks, float* block_boxes) {
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Ranges whole = Ranges::empty();
    for (std::size_t first = 0; first < blocks; first += float_lanes) {
      const Ranges ranges = one_to_a_lane(StoredRanges{bundle_boxes + axis * axis_floats, blocks - 1}, first);
      store(ranges, block_boxes + first / float_lanes * box_floats + axis * axis_floats);
      whole = whole.with(ranges.low, ranges.high);
    }
    const auto lows = values_of(hn::GetLane(hn::MinOfLanes(Floats(), whole.low)));
    const auto highs = values_of(hn::GetLane(hn::MaxOfLanes(Floats(), whole.high)));
    box.low[axis] = std::min(lows.first, lows.second), box.high[axis] = std::max(highs.first, highs.second);
  }
  return box;
}

HWY_INLINE bool overlap(const Box& a, const Box& b) {
  const Axes d;
  unsigned apart = 0;
  for (std::size_t axis = 0; axis < 3; axis += axis_lanes) {
    apart |= lane_bits(d, hn::Or(hn::Load(d, a.low + axis) > hn::Load(d, b.high + axis),
                                 hn::Load(d, a.high + axis) < hn::Load(d, b.low + axis)))
             << axis;
  }
  return (apart & 7) == 0;
}

void find_near_bounds(BoundCull::State& state) {
  box_bundles(*state.segments, box_bounds(state.bounds, state.bound_boxes), state.bundle_boxes);
  const Box box = box_blocks(state.bundle_boxes, hwy::DivCeil(state.segments->count, block_size), state.block_boxes);
  // Bits first: a store whose address waits on a comparison would hold up the loads behind it.
  std::uint32_t* near = state.next_near;
  for (std::size_t first = 0; first < state.bounds.size(); first += 64) {
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t i = std::min(first + 64, state.bounds.size()); i > first; --i) {
      bits = 2 * bits + overlap(state.bound_boxes[i - 1], box);
    }
    for (; bits != 0; bits &= bits - 1) *near++ = first + std::countr_zero(bits);
  }
  state.end_near = near;
}

/// A bit for each of a vector of boxes that `box` meets, out of the first `count`.
HWY_INLINE unsigned meets(const Box& box, const float* boxes, std::size_t count) {
  const auto missed = hn::Or(hn::Or(load_ranges(boxes).miss(box, 0), load_ranges(boxes + axis_floats).miss(box, 1)),
                             load_ranges(boxes + 2 * axis_floats).miss(box, 2));
  return ~lane_bits(Floats(), missed) & ((1U << std::min(count, float_lanes)) - 1);
}

/// Lists the bundles whose boxes meet the bound's.
HWY_INLINE std::span<const std::uint32_t> overlapping_bundles(const BoundCull::State& state, const Box& box) {
  const std::size_t bundles = bundle_count(*state.segments), blocks = hwy::DivCeil(bundles, float_lanes);
  std::uint32_t* end = state.overlapping;
  for (std::size_t first = 0; first < blocks; first += float_lanes) {
    for (unsigned met = meets(box, state.block_boxes + first / float_lanes * box_floats, blocks - first); met != 0;
         met &= met - 1) {
      const std::size_t block = first + std::countr_zero(met), bundle = block * float_lanes;
      for (unsigned bits = meets(box, state.bundle_boxes + block * box_floats, bundles - bundle); bits != 0;
           bits &= bits - 1) {
        *end++ = bundle + std::countr_zero(bits);
      }
    }
  }
  return {state.overlapping, end};
}

HWY_INLINE bool bundle_enters(const Segments& segments, std::size_t bundle, const TargetBound& bound) {
  for (std::size_t i = 0; i < bundle_size; i += float_lanes) {
    const RelativeSegments relative(segments, first_in_bundle(segments, bundle) + i, bound.from, bound.to);
    if (!hn::AllFalse(Floats(), relative.come_within(bound.radius_m))) return true;
  }
  return false;
}

bool next_entered_bound(BoundCull::State& state) {
  while (state.next_near != state.end_near) {
    const std::uint32_t target = *state.next_near++;
    for (auto bundles = overlapping_bundles(state, state.bound_boxes[target]); !bundles.empty();
         bundles = bundles.subspan(1)) {
      if (!bundle_enters(*state.segments, bundles.front(), state.bounds[target])) continue;
      state.entering = bundles;
      return true;
    }
  }
  return false;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {

HWY_EXPORT(find_near_bounds);
HWY_EXPORT(next_entered_bound);

void BoundCull::start(const Segments& segments, std::span<const TargetBound> bounds) {
  assert(segments.count >= bundle_size);
  const std::size_t bundles = bundle_count(segments);
  state_.segments = &segments;
  state_.bounds = bounds;
  const std::size_t floats = 6 * hwy::RoundUpTo(bundles, bundle_size);
  state_.bound_boxes = room_for(bounds.size(), bound_boxes_);
  state_.bundle_boxes = room_for(2 * floats, boxes_);
  state_.block_boxes = state_.bundle_boxes + floats;
  state_.next_near = room_for(bounds.size() + bundles, indices_);
  state_.overlapping = state_.next_near + bounds.size();
  HWY_DYNAMIC_DISPATCH(find_near_bounds)(state_);
}

bool BoundCull::next() { return HWY_DYNAMIC_DISPATCH(next_entered_bound)(state_); }

}  // namespace fairshot::detail
#endif
