// What the sweep's vector code shares. Highway includes this once for each instruction set.
#if defined(FAIRSHOT_SWEEP_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef FAIRSHOT_SWEEP_LANES
#undef FAIRSHOT_SWEEP_LANES
#else
#define FAIRSHOT_SWEEP_LANES
#endif

#include <hwy/highway.h>

#include "fairshot/math.hpp"

HWY_BEFORE_NAMESPACE();
namespace fairshot::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A point in each lane. `Vec3` would not do, because its functions are not compiled for this instruction set.
template <class D>
struct Points {
  hn::Vec<D> x, y, z;

  HWY_INLINE Points operator+(const Points& b) const { return {x + b.x, y + b.y, z + b.z}; }
  HWY_INLINE Points operator-(const Points& b) const { return {x - b.x, y - b.y, z - b.z}; }
  HWY_INLINE Points operator*(hn::Vec<D> scale) const { return {x * scale, y * scale, z * scale}; }
  HWY_INLINE hn::Vec<D> dot(const Points& b) const { return x * b.x + y * b.y + z * b.z; }
  HWY_INLINE Points cross(const Points& b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

template <class D>
HWY_INLINE Points<D> each_lane(D d, Vec3<hn::TFromD<D>> v) {
  return {hn::Set(d, v.x), hn::Set(d, v.y), hn::Set(d, v.z)};
}

template <class D>
HWY_INLINE Points<D> load_points(D d, const hn::TFromD<D>* x, const hn::TFromD<D>* y, const hn::TFromD<D>* z) {
  return {hn::LoadU(d, x), hn::LoadU(d, y), hn::LoadU(d, z)};
}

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
