// The numbers of a field, in any game's state or input.
#pragma once

#include <algorithm>

#include "fairshot/description.hpp"

namespace fairshot::playground {

inline bool is_real(const Field& field) { return field.scalar == Scalar::f32 || field.scalar == Scalar::f64; }

inline double read_number(const Field& field, std::size_t element, const void* state) {
  return with_scalar_type(field.scalar, [&](auto number) {
    std::memcpy(&number, static_cast<const std::byte*>(state) + field.offset + element * sizeof number, sizeof number);
    return static_cast<double>(number);
  });
}

/// Clamped to the field's range. A sum is not, since what one tick cannot take waits for the next.
inline void write_number(const Field& field, std::size_t element, void* state, double value) {
  constexpr double widest = 0x1p53;
  if (field.role != Role::sum || !is_real(field)) value = std::clamp(value, field.min, field.max);
  if (!is_real(field)) value = std::round(std::clamp(value, -widest, widest));
  with_scalar_type(field.scalar, [&](auto number) {
    number = static_cast<decltype(number)>(value);
    std::memcpy(static_cast<std::byte*>(state) + field.offset + element * sizeof number, &number, sizeof number);
  });
}

}  // namespace fairshot::playground
