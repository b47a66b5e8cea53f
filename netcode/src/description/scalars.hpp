// Reads and writes the scalars of a field, whatever their type.
#pragma once

#include <algorithm>
#include <numbers>

#include "fairshot/description.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

inline constexpr std::size_t max_state_bytes = 4096;
/// The most that one entity's state may take in a snapshot, exact or quantised, so that it fits a packet.
inline constexpr std::size_t max_record_bytes = 960;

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

/// So do its items, if it has any, and their fields.
inline bool lies_inside(const Field& field, std::size_t struct_bytes) {
  if (std::uint64_t{field.offset} + field_bytes(field) > struct_bytes) return false;
  const ItemLayout& items = field.items;
  const auto is_in_item = [&](const Field& member) { return lies_inside(member, items.bytes); };
  return !field.has_items() || (items.offset >= sizeof items.capacity && items.bytes > 0 &&
                                items.offset + std::size_t{items.capacity} * items.bytes <= field_bytes(field) &&
                                std::ranges::all_of(field.item_fields, is_in_item));
}

inline const std::byte* field_in(const void* state, const Field& field) {
  return static_cast<const std::byte*>(state) + field.offset;
}

inline const std::byte* item_in(const void* state, const Field& field, std::size_t index) {
  return static_cast<const std::byte*>(state) + field.item_offset(index);
}
inline std::byte* item_in(void* state, const Field& field, std::size_t index) {
  return static_cast<std::byte*>(state) + field.item_offset(index);
}

/// Zeroes a text or a list, and gives it room for `count` items or as many as fit. Returns how many.
inline std::size_t reset_items(const Field& field, std::size_t count, void* state) {
  std::memset(static_cast<std::byte*>(state) + field.offset, 0, field_bytes(field));
  count = std::min<std::size_t>(count, field.items.capacity);
  store(state, field.offset, static_cast<std::uint16_t>(count));
  return count;
}

/// Fills a text that `reset_items` has sized.
inline void fill_text(const Field& field, const void* bytes, void* state) {
  const std::size_t size = field.item_count(state);
  copy_utf8({static_cast<const char*>(bytes), size}, {reinterpret_cast<char*>(item_in(state, field, 0)), size});
}

/// A list's spare room, and the padding of its items, do not count.
inline bool same_field(const Field& field, const void* a, const void* b) {
  if (std::memcmp(field_in(a, field), field_in(b, field), field_bytes(field)) == 0) return true;
  if (!field.has_items() || field.item_count(a) != field.item_count(b)) return false;
  if (field.items.is_text) return std::memcmp(item_in(a, field, 0), item_in(b, field, 0), field.item_count(a)) == 0;
  for (std::size_t i = 0; i < field.item_count(a); ++i) {
    for (const Field& member : field.item_fields) {
      if (!same_field(member, item_in(a, field, i), item_in(b, field, i))) return false;
    }
  }
  return true;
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
