#include <algorithm>
#include <bit>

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

/// A bundle's segments in the hull's frame.
struct Chords {
  float from[3][bundle_size], along[3][bundle_size];
  float margin_m[bundle_size];  ///< The path is never farther from the chord than this.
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

HWY_INLINE void store_chords(const PartCull::Batch& batch, const RelativeSegments& relative, Chords& chords,
                             std::size_t lane) {
  const Quat a = batch.hull.from.orientation, b = batch.hull.to.orientation;
  const Points axis_b = all({b.x, b.y, b.z}), along = relative.to - relative.from;
  const FloatLanes of_a = all(1) - relative.start, of_b = relative.start * all(dot(a, b) < 0 ? -1 : 1);
  const Points axis = all({a.x, a.y, a.z}) * of_a + axis_b * of_b;
  const FloatLanes w = all(a.w) * of_a + all(b.w) * of_b;
  const Points from = to_axes(relative.from, axis, w, all(2) / (axis.dot(axis) + w * w));
  store(from, chords.from, lane);
  store(to_axes(relative.to, axis_b, all(b.w), all(2 / dot(b, b))) - from, chords.along, lane);

  const auto sag_per_length = static_cast<float>(batch.frame.to_axes({.speed = 1}).sag_m(1));
  const auto sag_per_distance = static_cast<float>(batch.frame.to_axes({.distance = 1}).sag_m(1));
  const FloatLanes sag_m = hn::Sqrt(along.dot(along)) * all(sag_per_length) + relative.size_m * all(sag_per_distance);
  hn::StoreU(sag_m + relative.rounding_m(), Floats(), chords.margin_m + lane);
}

/// A bit for each of the bundle's own segments that comes within the hull's radius. Those get their chords.
HWY_INLINE unsigned near_chords(const PartCull::Batch& batch, std::size_t bundle, Chords& chords) {
  const std::size_t first = first_in_bundle(batch.segments, bundle);
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < bundle_size; lane += float_lanes) {
    const RelativeSegments relative(batch.segments, first + lane, batch.hull.from.position, batch.hull.to.position);
    const unsigned near = lane_bits(Floats(), relative.come_within(batch.boxes.radius_m));
    if (near != 0) store_chords(batch, relative, chords, lane);
    bits |= near << lane;
  }
  return bits & (~0U << (bundle * bundle_size - first));
}

/// Adds the parts whose boxes one chord passes through.
HWY_INLINE Approach* add_approaches(const PartCull::Batch& batch, std::uint32_t segment, const Chords& chords,
                                    std::size_t chord, Approach* end) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> words;
  const Points from = all(chords.from, chord), along = all(chords.along, chord);
  const FloatLanes margin_m = all(chords.margin_m[chord]);
  std::uint32_t index = 0;
  for (const PartBoxes::Group& group : batch.boxes.groups) {
    for (std::size_t lane = 0; lane < bundle_size; lane += float_lanes, index += float_lanes) {
      FloatLanes enter = all(0), exit = all(1);
#pragma GCC unroll 3
      for (const PartBoxes::Slabs& slabs : group.axes) {
        const Points normal = load(slabs.normal, lane);
        const FloatLanes per_m = all(1) / (normal.dot(along) + all(1e-20F));
        const FloatLanes middle = (load(slabs.middle_m + lane) - normal.dot(from)) * per_m;
        const FloatLanes half = (load(slabs.half_m + lane) + margin_m) * hn::Abs(per_m);
        enter = hn::Max(enter, middle - half), exit = hn::Min(exit, middle + half);
      }
      const auto shared_layers = hn::And(hn::LoadU(words, group.layers + lane), hn::Set(words, batch.layers));
      unsigned bits = lane_bits(d, hn::AndNot(hn::RebindMask(d, shared_layers == hn::Zero(words)), enter <= exit));
      float enters[float_lanes], exits[float_lanes];
      hn::StoreU(enter, d, enters), hn::StoreU(exit, d, exits);
      for (; bits != 0; bits &= bits - 1) {
        const unsigned i = std::countr_zero(bits);
        *end++ = {segment, index + i, enters[i], exits[i]};
      }
    }
  }
  return end;
}

Approach* list_approaches(const PartCull::Batch& batch, Approach* end) {
  for (const std::uint32_t bundle : batch.bundles) {
    Chords chords;
    for (unsigned bits = near_chords(batch, bundle, chords); bits != 0; bits &= bits - 1) {
      const unsigned chord = std::countr_zero(bits);
      end = add_approaches(batch, first_in_bundle(batch.segments, bundle) + chord, chords, chord, end);
    }
  }
  return end;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {

HWY_EXPORT(list_approaches);

std::span<Approach> PartCull::approaches(const Batch& batch) {
  Approach* const first = room_for(most_bundles * bundle_size * batch.boxes.groups.size() * bundle_size, approaches_);
  return {first, HWY_DYNAMIC_DISPATCH(list_approaches)(batch, first)};
}

}  // namespace fairshot::detail
#endif
