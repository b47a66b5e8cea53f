// Reads and writes the scalars of a field, whatever their type.
#pragma once

#include <algorithm>
#include <numbers>

#include "fairshot/description.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

inline constexpr std::size_t max_state_bytes = 4096;

constexpr std::uint32_t scalar_bytes(Scalar scalar) {
  return with_scalar_type(scalar, [](auto zero) { return std::uint32_t{sizeof zero}; });
}

constexpr bool is_real(Scalar scalar) { return scalar == Scalar::f32 || scalar == Scalar::f64; }

inline double read_real(const void* state, std::uint32_t offset, Scalar scalar) {
  assert(is_real(scalar));
  return scalar == Scalar::f32 ? load<float>(state, offset) : load<double>(state, offset);
}

inline void write_real(void* state, std::uint32_t offset, Scalar scalar, double value) {
  assert(is_real(scalar));
  scalar == Scalar::f32 ? store(state, offset, static_cast<float>(value)) : store(state, offset, value);
}

/// Any integer scalar, exactly. A `u64` is moved down by 2^63, which keeps the order of values and their differences.
using Ordinal = std::int64_t;

/// Turns an integer's 64 bits into its ordinal, or back.
constexpr std::int64_t flip_ordinal(std::int64_t bits, Scalar scalar) {
  return scalar == Scalar::u64 ? bits ^ INT64_MIN : bits;
}

inline Ordinal read_integer(const void* state, std::uint32_t offset, Scalar scalar) {
  assert(!is_real(scalar));
  const auto read = [&]<typename T>(T /*zero*/) { return static_cast<std::int64_t>(load<T>(state, offset)); };
  return flip_ordinal(with_scalar_type(scalar, read), scalar);
}

inline void write_integer(void* state, std::uint32_t offset, Scalar scalar, Ordinal value) {
  const std::int64_t bits = flip_ordinal(value, scalar);
  with_scalar_type(scalar, [&]<typename T>(T /*zero*/) { store(state, offset, static_cast<T>(bits)); });
  assert(read_integer(state, offset, scalar) == value);
}

/// The values that a field can have on the wire: ordinals for an integer, and multiples of its step for a real.
struct WireRange {
  std::int64_t min, max;

  std::int64_t clamp(std::int64_t value) const { return std::clamp(value, min, max); }
};

/// The field's range must fit its type. `min` exceeds `max` if the range holds no such value.
inline WireRange wire_range(const Field& field) {
  if (is_real(field.scalar)) {
    assert(field.min / field.step >= INT32_MIN && field.max / field.step <= INT32_MAX);
    // So that an end of the range which is a whole number of steps stays inside it, whatever the division rounds to.
    constexpr double slack_steps = 1e-4;
    return {static_cast<std::int64_t>(std::ceil(field.min / field.step - slack_steps)),
            static_cast<std::int64_t>(std::floor(field.max / field.step + slack_steps))};
  }
  assert(field.min >= default_field({field.scalar, 1}).min && field.max <= default_field({field.scalar, 1}).max);
  // As a double, the largest value of a 64-bit type is rounded up to one that the type cannot hold.
  const auto ordinal = [&](double end) -> Ordinal {
    if (end >= (field.scalar == Scalar::u64 ? 0x1p64 : 0x1p63)) return INT64_MAX;
    if (field.scalar != Scalar::u64) return static_cast<Ordinal>(end);
    return flip_ordinal(static_cast<std::int64_t>(static_cast<std::uint64_t>(end)), field.scalar);
  };
  return {ordinal(std::ceil(field.min)), ordinal(std::floor(field.max))};
}

inline std::size_t field_bytes(const Field& field) { return std::size_t{field.count} * scalar_bytes(field.scalar); }

inline bool lies_inside(const Field& field, const Record& record) {
  return std::uint64_t{field.offset} + field_bytes(field) <= record.initial_state.size();
}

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

/// Calls `visit(offset)` for each scalar of a field.
template <typename Visit>
void for_each_scalar(const Field& field, Visit visit) {
  for (std::uint32_t i = 0; i < field.count; ++i) visit(field.offset + i * scalar_bytes(field.scalar));
}

/// Like `for_each_scalar`, but a rotation is visited once for each quaternion.
template <typename Visit>
void for_each_value(const Field& field, Visit visit) {
  if (field.blend != Blend::rotation) return for_each_scalar(field, visit);
  for (std::uint32_t i = 0; i < field.count / 4U; ++i) visit(field.offset + i * std::uint32_t{sizeof(Quat)});
}

}  // namespace fairshot::detail
