// What the sweep's vector code shares. Highway includes this once for each instruction set.
#if defined(FAIRSHOT_SWEEP_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef FAIRSHOT_SWEEP_LANES
#undef FAIRSHOT_SWEEP_LANES
#else
#define FAIRSHOT_SWEEP_LANES
#endif

#include <hwy/highway.h>

#include "sweep/bundles.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, bundle_size>;
using FloatLanes = hn::Vec<Floats>;
constexpr std::size_t float_lanes = hn::MaxLanes(Floats());

HWY_INLINE FloatLanes all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE FloatLanes load(const float* values) { return hn::LoadU(Floats(), values); }

/// A point in each lane. `Vec3` would not do, because its functions are not compiled for this instruction set.
struct Points {
  FloatLanes x, y, z;

  HWY_INLINE Points operator+(const Points& b) const { return {x + b.x, y + b.y, z + b.z}; }
  HWY_INLINE Points operator-(const Points& b) const { return {x - b.x, y - b.y, z - b.z}; }
  HWY_INLINE Points operator*(FloatLanes scale) const { return {x * scale, y * scale, z * scale}; }
  HWY_INLINE Points operator*(const Points& b) const { return {x * b.x, y * b.y, z * b.z}; }
  HWY_INLINE FloatLanes dot(const Points& b) const { return x * b.x + y * b.y + z * b.z; }
  HWY_INLINE FloatLanes at_least_length() const { return hn::Abs(x) + hn::Abs(y) + hn::Abs(z); }
  HWY_INLINE Points cross(const Points& b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

HWY_INLINE Points all(Vec3f v) { return {all(v.x), all(v.y), all(v.z)}; }

/// The subtraction is in doubles, so the floats lose nothing by being far from the world's origin.
HWY_INLINE FloatLanes offsets_from(double origin, const double* values) {
  const hn::CappedTag<double, (float_lanes + 1) / 2> d;
  const hn::Rebind<float, decltype(d)> half;
  const auto lower = hn::DemoteTo(half, hn::LoadU(d, values) - hn::Set(d, origin));
#if HWY_TARGET == HWY_SCALAR
  return lower;
#else
  return hn::Combine(Floats(), hn::DemoteTo(half, hn::LoadU(d, values + float_lanes / 2) - hn::Set(d, origin)), lower);
#endif
}

/// A segment in each lane, as seen from a point that moves evenly over the step. Seen so, it is still straight.
struct RelativeSegments {
  FloatLanes start;
  Points from, to;
  FloatLanes size_m;  ///< At least the length of anything that went into them.

  HWY_INLINE RelativeSegments(const Segments& s, std::size_t i, const Vec3d& origin_from, const Vec3d& origin_to)
      : start(load(s.start_fraction + i)),
        from{offsets_from(origin_from.x, s.from_x + i), offsets_from(origin_from.y, s.from_y + i),
             offsets_from(origin_from.z, s.from_z + i)},
        to{offsets_from(origin_to.x, s.to_x + i), offsets_from(origin_to.y, s.to_y + i),
           offsets_from(origin_to.z, s.to_z + i)} {
    const Vec3f travel(origin_to - origin_from);
    from = from - all(travel) * start;
    size_m = hn::Max(from.at_least_length(), to.at_least_length()) + start * all(travel).at_least_length();
  }

  HWY_INLINE FloatLanes rounding_m() const { return size_m * all(rounding_per_m) + all(1e-4F); }

  HWY_INLINE hn::Mask<Floats> come_within(float radius_m) const {
    const Points back = from - to;
    const FloatLanes nearest = from.dot(back) / (back.dot(back) + all(1e-30F));
    const Points gap = from - back * hn::Min(hn::Max(nearest, all(0)), all(1));
    const FloatLanes reach_m = all(radius_m) + rounding_m();
    return gap.dot(gap) - reach_m * reach_m <= all(0);  // Subtracted, so that two infinities compare false.
  }
};

/// For up to 8 lanes.
template <class D>
HWY_INLINE unsigned lane_bits(D d, hn::Mask<D> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  return bytes[0];
}

}  // namespace fairshot::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
