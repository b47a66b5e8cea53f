// A checksum of predicted states that shows whether two differ, and also whether they differ by much. Real numbers are
// summed into it and everything else is hashed, so states that are nearly equal have checksums that are nearly equal.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <type_traits>

namespace fairshot::detail {

/// One quantisation step of a real number moves a checksum by between half of this and all of it.
inline constexpr std::int32_t checksum_per_step = 1 << 17;

enum class PredictionError : std::uint8_t {
  none,
  drift,  ///< Real numbers differ by less than about their precision, as they do where floats round differently.
  wrong,
};

/// A sum of 16 bits leaves out the lowest, so that drift takes only a small part of its range.
template <typename Sum>
inline constexpr int checksum_shift = sizeof(Sum) == 2 ? 6 : 0;

template <typename Sum>
void add_checksum(Sum& sum, std::uint32_t checksum) {
  sum = static_cast<Sum>(sum + (checksum >> checksum_shift<Sum>));
}

template <typename Sum>
PredictionError compare_checksums(Sum predicted, Sum actual) {
  const std::int64_t difference = static_cast<std::make_signed_t<Sum>>(predicted - actual);
  if (difference == 0) return PredictionError::none;
  return std::abs(difference) <= checksum_per_step / 2 >> checksum_shift<Sum> ? PredictionError::drift
                                                                              : PredictionError::wrong;
}

}  // namespace fairshot::detail
