// Reads and writes a field's scalars as doubles, which hold every one of them exactly.
#pragma once

#include <numbers>

#include "fairshot/description.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

constexpr std::uint32_t scalar_bytes(Scalar scalar) {
  switch (scalar) {
    case Scalar::boolean:
    case Scalar::u8:
      return 1;
    case Scalar::u16:
      return 2;
    case Scalar::f64:
      return 8;
    default:
      return 4;
  }
}

constexpr bool is_real(Scalar scalar) { return scalar == Scalar::f32 || scalar == Scalar::f64; }

inline double read_scalar(const void* state, std::uint32_t offset, Scalar scalar) {
  switch (scalar) {
    case Scalar::f32:
      return load<float>(state, offset);
    case Scalar::f64:
      return load<double>(state, offset);
    case Scalar::boolean:
    case Scalar::u8:
      return load<std::uint8_t>(state, offset);
    case Scalar::u16:
      return load<std::uint16_t>(state, offset);
    default:
      return load<std::int32_t>(state, offset);
  }
}

/// `value` must fit the scalar.
inline void write_scalar(void* state, std::uint32_t offset, Scalar scalar, double value) {
  switch (scalar) {
    case Scalar::f32:
      return store(state, offset, static_cast<float>(value));
    case Scalar::f64:
      return store(state, offset, value);
    case Scalar::boolean:
    case Scalar::u8:
      return store(state, offset, static_cast<std::uint8_t>(value));
    case Scalar::u16:
      return store(state, offset, static_cast<std::uint16_t>(value));
    default:
      return store(state, offset, static_cast<std::int32_t>(value));
  }
}

inline std::size_t field_bytes(const Field& field) { return std::size_t{field.count} * scalar_bytes(field.scalar); }

inline const std::byte* field_in(const void* state, const Field& field) {
  return static_cast<const std::byte*>(state) + field.offset;
}

inline bool same_field(const Field& field, const void* a, const void* b) {
  return std::memcmp(field_in(a, field), field_in(b, field), field_bytes(field)) == 0;
}

inline void copy_field(const Field& field, const std::byte* from, void* state) {
  std::memcpy(static_cast<std::byte*>(state) + field.offset, from, field_bytes(field));
}

/// Between -pi and pi.
inline double wrapped_angle(double angle_rad) {
  return std::abs(angle_rad) <= std::numbers::pi ? angle_rad : std::remainder(angle_rad, 2 * std::numbers::pi);
}

/// Calls `visit(offset)` for each scalar of a field, or for each quaternion of a rotation.
template <typename Visit>
void for_each_value(const Field& field, Visit visit) {
  const std::uint32_t stride = field.blend == Blend::rotation ? 4 : 1;
  for (std::uint32_t i = 0; i < field.count; i += stride) visit(field.offset + i * scalar_bytes(field.scalar));
}

}  // namespace fairshot::detail
