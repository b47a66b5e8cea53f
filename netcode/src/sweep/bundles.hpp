// Segments are culled in bundles of neighbours, of one size on every instruction set.
#pragma once

#include <algorithm>
#include <cassert>
#include <limits>

#include "fairshot/sweep.hpp"

namespace fairshot::detail {

inline constexpr std::size_t bundle_size = 8;
/// The culls work in floats, and allow this much error for each metre of the lengths that they handle.
inline constexpr float rounding_per_m = 4e-6F;

inline std::size_t bundle_count(const Segments& segments) { return (segments.count + bundle_size - 1) / bundle_size; }

/// The last bundle reaches back into the one before, so that nothing is read past the end.
inline std::size_t first_in_bundle(const Segments& segments, std::size_t bundle) {
  assert(segments.count >= bundle_size && bundle < bundle_count(segments));
  return std::min(bundle * bundle_size, segments.count - bundle_size);
}

/// Makes a whole bundle of too few segments, by adding ones that are nowhere.
class PaddedBundle {
 public:
  const Segments& fill(const Segments& few) {
    assert(few.count <= bundle_size);
    const double* const sources[] = {few.from_x, few.from_y, few.from_z, few.to_x, few.to_y, few.to_z};
    for (auto& column : columns_) std::fill_n(column, bundle_size, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < few.count; ++i) {
#pragma GCC unroll 6
      for (std::size_t column = 0; column < 6; ++column) columns_[column][i] = sources[column][i];
      starts_[i] = few.start_fraction[i];
    }
    whole_ = {bundle_size, columns_[0], columns_[1], columns_[2], columns_[3], columns_[4], columns_[5], starts_};
    return whole_;
  }

 private:
  double columns_[6][bundle_size] = {};
  float starts_[bundle_size] = {};
  Segments whole_;
};

}  // namespace fairshot::detail
