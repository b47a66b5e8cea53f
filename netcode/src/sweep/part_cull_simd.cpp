#include <algorithm>
#include <bit>
#include <cassert>

#include "sweep/curved_path.hpp"
#include "sweep/instruction_sets.hpp"
#include "sweep/part_cull.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/part_cull_simd.cpp"
#include <hwy/foreach_target.h>

#include "sweep/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {

/// `v` along the axes that a quaternion gives, where `scale` is 2 over its squared length.
HWY_INLINE Points to_axes(const Points& v, const Points& axis, FloatLanes w, FloatLanes scale) {
  const Points across = axis.cross(v);
  return v + (axis.cross(across) - across * w) * scale;
}

/// The stretch of a line in each lane, as fractions of its length.
struct Stretches {
  FloatLanes enter, exit;

  HWY_INLINE Stretches() : enter(all(0)), exit(all(1)) {}

  /// Keeps what is within `half_m` of a plane that is `ahead_m` from the start of a line that moves `along_m` its way.
  HWY_INLINE void clip(FloatLanes ahead_m, FloatLanes along_m, FloatLanes half_m) {
    const FloatLanes per_m = all(1) / (along_m + all(1e-20F));
    const FloatLanes middle = ahead_m * per_m, half = half_m * hn::Abs(per_m);
    enter = hn::Max(enter, middle - half), exit = hn::Min(exit, middle + half);
  }
  /// The same for three planes at right angles, whose distances make one that must be within `radius_m`.
  HWY_INLINE void clip(const Points& ahead_m, const Points& along_m, FloatLanes radius_m) {
    const FloatLanes scale = all(1) / (along_m.dot(along_m) + all(1e-30F)), middle = ahead_m.dot(along_m) * scale;
    const Points gap = ahead_m - along_m * middle;
    const FloatLanes depth = radius_m * radius_m - gap.dot(gap), half = hn::Sqrt(hn::Abs(depth) * scale);
    enter = hn::IfThenElse(depth < all(0), all(2), hn::Max(middle - half, enter)), exit = hn::Min(middle + half, exit);
  }
  HWY_INLINE hn::Mask<Floats> remain() const { return enter <= exit; }
};

/// A bundle's segments in the hull's frame.
struct Chords {
  float from[3][bundle_size], along[3][bundle_size];
  float margin_m[bundle_size];  ///< The path is never farther from the chord than this.
  float straight[bundle_size];
};

HWY_INLINE void store(const Points& points, float (&rows)[3][bundle_size], std::size_t lane) {
  const Floats d;
  hn::StoreU(points.x, d, rows[0] + lane), hn::StoreU(points.y, d, rows[1] + lane);
  hn::StoreU(points.z, d, rows[2] + lane);
}

HWY_INLINE Points load(const float (&rows)[3][bundle_size], std::size_t lane) {
  return {load(rows[0] + lane), load(rows[1] + lane), load(rows[2] + lane)};
}

HWY_INLINE Points all(const float (&rows)[3][bundle_size], std::size_t lane) {
  return {all(rows[0][lane]), all(rows[1][lane]), all(rows[2][lane])};
}

/// Returns a bit for each that passes through the box around the hull.
HWY_INLINE unsigned store_chords(const PartCull::Batch& batch, const RelativeSegments& relative, Chords& chords,
                                 std::size_t lane) {
  const Quat a = batch.hull.from.orientation, b = batch.hull.to.orientation;
  const Points axis_b = all({b.x, b.y, b.z}), along = relative.to - relative.from;
  const FloatLanes of_a = all(1) - relative.start, of_b = relative.start * all(dot(a, b) < 0 ? -1 : 1);
  const Points axis = all({a.x, a.y, a.z}) * of_a + axis_b * of_b;
  const FloatLanes w = all(a.w) * of_a + all(b.w) * of_b;
  const Points from = to_axes(relative.from, axis, w, all(2) / (axis.dot(axis) + w * w));
  const Points chord = to_axes(relative.to, axis_b, all(b.w), all(2 / dot(b, b))) - from;
  store(from, chords.from, lane), store(chord, chords.along, lane);

  const auto sag_per_length = static_cast<float>(batch.frame.to_axes({.speed = 1}).sag_m(1));
  const auto sag_per_distance = static_cast<float>(batch.frame.to_axes({.distance = 1}).sag_m(1));
  const FloatLanes sag_m = hn::Sqrt(along.dot(along)) * all(sag_per_length) + relative.size_m * all(sag_per_distance);
  const FloatLanes margin_m = sag_m + relative.rounding_m();
  hn::StoreU(hn::Sqrt(all(static_cast<float>(straight_within_m)) / sag_m), Floats(), chords.straight + lane);
  hn::StoreU(margin_m, Floats(), chords.margin_m + lane);

  const Points ahead = all(batch.boxes.middle) - from, half_m = all(batch.boxes.half_m);
  Stretches inside;
  inside.clip(ahead.x, chord.x, half_m.x + margin_m);
  inside.clip(ahead.y, chord.y, half_m.y + margin_m);
  inside.clip(ahead.z, chord.z, half_m.z + margin_m);
  return lane_bits(Floats(), inside.remain());
}

/// A bit for each of the bundle's own segments that comes near the hull. Those get their chords.
HWY_INLINE unsigned near_chords(const PartCull::Batch& batch, std::size_t bundle, Chords& chords) {
  const std::size_t first = first_in_bundle(batch.segments, bundle);
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < bundle_size; lane += float_lanes) {
    const RelativeSegments relative(batch.segments, first + lane, batch.hull.from.position, batch.hull.to.position);
    const unsigned near = lane_bits(Floats(), relative.come_within(batch.boxes.radius_m));
    if (near != 0) bits |= (near & store_chords(batch, relative, chords, lane)) << lane;
  }
  return bits & (~0U << (bundle * bundle_size - first));
}

/// Adds one chord's crossing of each group.
HWY_INLINE Crossing* add_crossings(const PartCull::Batch& batch, std::uint32_t segment, const Chords& chords,
                                   std::size_t chord, Crossing* end) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> words;
  const Points from = all(chords.from, chord), along = all(chords.along, chord);
  const FloatLanes margin_m = all(chords.margin_m[chord]);
  const auto layers = hn::Set(words, batch.layers);
  for (const PartBoxes::Group& group : batch.boxes.groups) {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < bundle_size; lane += float_lanes) {
      Stretches inside;
      FloatLanes ahead_m[3], along_m[3], half_m[3];
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const PartBoxes::Slabs& slabs = group.axes[axis];
        const Points normal = load(slabs.normal, lane);
        ahead_m[axis] = load(slabs.middle_m + lane) - normal.dot(from), along_m[axis] = normal.dot(along);
        half_m[axis] = load(slabs.half_m + lane) + margin_m;
        inside.clip(ahead_m[axis], along_m[axis], half_m[axis]);
      }
      if (group.has_round) {
        const Points round = load(group.round, lane);
        inside.clip(Points{ahead_m[0], ahead_m[1], ahead_m[2]} * round,
                    Points{along_m[0], along_m[1], along_m[2]} * round, half_m[1]);
      }
      const auto no_shared_layer = hn::And(hn::LoadU(words, group.layers + lane), layers) == hn::Zero(words);
      bits |= lane_bits(d, hn::AndNot(hn::RebindMask(d, no_shared_layer), inside.remain())) << lane;
      hn::StoreU(inside.enter, d, end->enter + lane), hn::StoreU(inside.exit, d, end->exit + lane);
    }
    end->segment = segment, end->part_bits = bits;
    end->straight = chords.straight[chord];
    ++end;
  }
  return end;
}

/// Each stage is done for the whole batch before the next, so that the processor overlaps their long chains of results.
Crossing* list_crossings(const PartCull::Batch& batch, Crossing* end) {
  Chords chords[PartCull::most_bundles];
  unsigned near[PartCull::most_bundles];
  for (std::size_t i = 0; i < batch.bundles.size(); ++i) near[i] = near_chords(batch, batch.bundles[i], chords[i]);
  for (std::size_t i = 0; i < batch.bundles.size(); ++i) {
    const std::size_t first = first_in_bundle(batch.segments, batch.bundles[i]);
    for (unsigned bits = near[i]; bits != 0; bits &= bits - 1) {
      const unsigned chord = std::countr_zero(bits);
      end = add_crossings(batch, first + chord, chords[i], chord, end);
    }
  }
  return end;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {

HWY_EXPORT(list_crossings);

std::span<Crossing> PartCull::crossings(const Batch& batch) {
  assert(batch.bundles.size() <= most_bundles);
  Crossing* const first = room_for(most_bundles * bundle_size * batch.boxes.groups.size(), crossings_);
  return {first, HWY_DYNAMIC_DISPATCH(list_crossings)(batch, first)};
}

}  // namespace fairshot::detail
#endif
