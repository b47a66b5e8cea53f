#include <algorithm>
#include <tuple>

#include "sweep/instruction_sets.hpp"
#include "sweep/part_cull.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/part_cull_simd.cpp"
#include <hwy/foreach_target.h>

#include "sweep/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {

using Floats = hn::CappedTag<float, 8>;
using FloatLanes = hn::Vec<Floats>;
using FloatPoints = Points<Floats>;
constexpr std::size_t float_lanes = hn::MaxLanes(Floats());

HWY_INLINE FloatLanes all(float value) { return hn::Set(Floats(), value); }

/// `v` along the axes that a quaternion gives, where `scale` is 2 over its squared length.
HWY_INLINE FloatPoints to_axes(const FloatPoints& v, const FloatPoints& axis, FloatLanes w, FloatLanes scale) {
  const FloatPoints across = axis.cross(v);
  return v + (axis.cross(across) - across * w) * scale;
}

HWY_INLINE FloatPoints to_axes(const FloatPoints& v, Quat q) {
  return to_axes(v, each_lane(Floats(), {q.x, q.y, q.z}), all(q.w), all(2 / dot(q, q)));
}

/// A segment in each lane, in the hull's frame.
struct Chords {
  FloatPoints from, along;
  FloatLanes margin_m;  ///< The path is never farther from the chord than this.
  hn::Mask<Floats> in_use;
};

HWY_INLINE Chords chords_of(const PartCull::Batch& batch, std::span<const std::uint32_t> chosen) {
  const Floats d;
  const Segments& s = batch.segments;
  float rows[7][float_lanes];
#pragma GCC unroll 7
  for (float* row : rows) hn::StoreU(all(0), d, row);
  for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
    const std::uint32_t i = chosen[lane];
    const Vec3f from(Vec3d{s.from_x[i], s.from_y[i], s.from_z[i]} - batch.frame.origin(s.start_fraction[i]));
    const Vec3f to(Vec3d{s.to_x[i], s.to_y[i], s.to_z[i]} - batch.hull.to.position);
    rows[0][lane] = from.x, rows[1][lane] = from.y, rows[2][lane] = from.z;
    rows[3][lane] = to.x, rows[4][lane] = to.y, rows[5][lane] = to.z;
    rows[6][lane] = s.start_fraction[i];
  }
  const FloatPoints from = load_points(d, rows[0], rows[1], rows[2]), to = load_points(d, rows[3], rows[4], rows[5]);
  const FloatLanes start = hn::LoadU(d, rows[6]);

  const Quat a = batch.hull.from.orientation, b = batch.hull.to.orientation;
  const FloatLanes of_a = all(1) - start, of_b = start * all(dot(a, b) < 0 ? -1 : 1);
  const FloatPoints axis = each_lane(d, {a.x, a.y, a.z}) * of_a + each_lane(d, {b.x, b.y, b.z}) * of_b;
  const FloatLanes w = all(a.w) * of_a + all(b.w) * of_b;
  const FloatPoints from_in_hull = to_axes(from, axis, w, all(2) / (axis.dot(axis) + w * w));

  const FloatLanes length = hn::Sqrt((to - from).dot(to - from));
  const FloatLanes distance = hn::Sqrt(hn::Max(from.dot(from), to.dot(to)));
  const auto sag_per_length = static_cast<float>(batch.frame.to_axes({.speed = 1}).sag_m(1));
  const auto sag_per_distance = static_cast<float>(batch.frame.to_axes({.distance = 1}).sag_m(1));
  return {from_in_hull, to_axes(to, b) - from_in_hull,
          length * all(sag_per_length) + distance * all(sag_per_distance + 4e-6F) + all(1e-4F),
          hn::FirstN(d, chosen.size())};
}

/// How far any point of a part can be, during the step, from where it ends.
HWY_INLINE float movement_m(const Part& from, const Part& to) {
  if (&from == &to) return 0;
  const Quat a = from.orientation, b = to.orientation;
  const float sign = dot(a, b) < 0 ? -1 : 1;
  const Quat change{a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z, a.w - sign * b.w};
  return length(to.centre - from.centre) + 2 * std::sqrt(dot(change, change)) * to.radius_m();
}

HWY_INLINE void clip_to_slab(FloatLanes from, FloatLanes along, FloatLanes half_m, FloatLanes& enter,
                             FloatLanes& exit) {
  const FloatLanes per_m = all(1) / (along + all(1e-20F));
  const FloatLanes a = (half_m - from) * per_m, b = (hn::Neg(half_m) - from) * per_m;
  enter = hn::Max(enter, hn::Min(a, b));
  exit = hn::Min(exit, hn::Max(a, b));
}

/// A bit for each part from `first` to `end` whose sphere some chord passes through.
HWY_INLINE std::uint64_t near_parts(const PartCull::Batch& batch, const Chords& chords, std::size_t first,
                                    std::size_t end) {
  const Floats d;
  const FloatPoints per_length = chords.along * (all(1) / (chords.along.dot(chords.along) + all(1e-30F)));
  std::uint64_t bits = 0;
  for (std::size_t index = end; index-- > first;) {
    const Part& part = batch.hull.parts_to[index];
    bits *= 2;
    if (!part.enabled || (part.layers & batch.layers) == 0) continue;
    const FloatPoints centre = each_lane(d, part.centre) - chords.from;
    const FloatPoints gap = centre - chords.along * hn::Min(hn::Max(centre.dot(per_length), all(0)), all(1));
    const FloatLanes reach = chords.margin_m + all(part.radius_m() + movement_m(batch.hull.parts_from[index], part));
    bits += !hn::AllFalse(d, hn::And(chords.in_use, gap.dot(gap) <= reach * reach));
  }
  return bits;
}

/// A bit for each chord that passes through the part's box, and the stretches that are inside.
HWY_INLINE unsigned through_part_box(const Chords& chords, const Part& part_from, const Part& part, float* enters,
                                     float* exits) {
  const Floats d;
  FloatPoints from = chords.from - each_lane(d, part.centre), along = chords.along;
  if (part.orientation != Quat{}) from = to_axes(from, part.orientation), along = to_axes(along, part.orientation);
  const FloatLanes margin = chords.margin_m + all(movement_m(part_from, part));
  const Vec3f half = part.half_box_m();
  FloatLanes enter = all(0), exit = all(1);
  clip_to_slab(from.x, along.x, all(half.x) + margin, enter, exit);
  clip_to_slab(from.y, along.y, all(half.y) + margin, enter, exit);
  clip_to_slab(from.z, along.z, all(half.z) + margin, enter, exit);
  hn::StoreU(enter, d, enters), hn::StoreU(exit, d, exits);
  return lane_bits(d, hn::And(chords.in_use, enter <= exit));
}

std::size_t list_approaches(const PartCull::Batch& batch, std::size_t part_count, Approach* approaches) {
  std::size_t count = 0;
  for (std::size_t done = 0; done < batch.chosen.size(); done += float_lanes) {
    const auto chosen = batch.chosen.subspan(done, std::min(float_lanes, batch.chosen.size() - done));
    const Chords chords = chords_of(batch, chosen);
    for (std::size_t first = 0; first < part_count; first += 64) {
      for (auto near = near_parts(batch, chords, first, std::min(first + 64, part_count)); near != 0;
           near &= near - 1) {
        const std::uint32_t index = first + std::countr_zero(near);
        float enters[float_lanes], exits[float_lanes];
        unsigned lanes =
            through_part_box(chords, batch.hull.parts_from[index], batch.hull.parts_to[index], enters, exits);
        for (; lanes != 0; lanes &= lanes - 1) {
          const int lane = std::countr_zero(lanes);
          approaches[count++] = {chosen[lane], index, enters[lane], exits[lane]};
        }
      }
    }
  }
  return count;
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fairshot::detail {

HWY_EXPORT(list_approaches);

std::span<const Approach> PartCull::approaches(const Batch& batch) {
  const std::size_t parts = std::min(batch.hull.parts_from.size(), batch.hull.parts_to.size());
  Approach* const first = room_for(batch_size * parts, approaches_);
  Approach* const end = first + HWY_DYNAMIC_DISPATCH(list_approaches)(batch, parts, first);
  std::sort(first, end, [](const Approach& a, const Approach& b) {
    return std::tie(a.segment, a.enter, a.part_index) < std::tie(b.segment, b.enter, b.part_index);
  });
  return {first, end};
}

}  // namespace fairshot::detail
#endif
