#include "description/exact_fields.hpp"

#include <algorithm>
#include <bit>

#include "description/checksum.hpp"

namespace fairshot::detail {
namespace {

using PackedLength = std::uint16_t;

std::size_t most_packed_bytes(const Field& field) {
  if (!field.has_items()) return field_bytes(field);
  std::size_t item_bytes = field.items.is_text ? 1 : 0;
  for (const Field& member : field.item_fields) item_bytes += most_packed_bytes(member);
  return sizeof(PackedLength) + field.items.capacity * item_bytes;
}

/// Calls `on_reals(field, packed)` with the packed bytes of each field of real numbers.
template <typename OnReals>
std::byte* pack_field(const Field& field, const void* state, std::byte* packed, OnReals& on_reals) {
  if (!field.has_items()) {
    std::byte* end = std::copy_n(field_in(state, field), field_bytes(field), packed);
    if (is_real(field.scalar)) on_reals(field, packed);
    return end;
  }
  const std::size_t count = field.item_count(state);
  store(packed, 0, static_cast<PackedLength>(count));
  packed += sizeof(PackedLength);
  if (field.items.is_text) return std::copy_n(item_in(state, field, 0), count, packed);
  for (std::size_t i = 0; i < count; ++i) {
    for (const Field& member : field.item_fields)
      packed = pack_field(member, item_in(state, field, i), packed, on_reals);
  }
  return packed;
}

std::uint64_t mixed_bits(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  return value ^ value >> 32;
}

/// Takes the real numbers out of a packed state, and sums them. Each has a weight of its own, so that their errors
/// seldom cancel.
class RealSum {
 public:
  explicit RealSum(std::uint64_t seed) : weight_bits_(seed) {}

  void operator()(const Field& field, std::byte* packed) {
    const double units = checksum_per_step / field.step;
    const std::uint32_t width = scalar_bytes(field.scalar);
    for (std::uint32_t at = 0; at < field.count * width; at += width) {
      const double value = read_real(packed, at, field.scalar);
      weight_bits_ = weight_bits_ * 0x9e3779b97f4a7c15 + 1;
      const double weight = static_cast<double>(static_cast<std::int64_t>(weight_bits_ >> 44 | 1 << 20)) * 0x1p-21;
      const double term = value * (units * weight);
      if (!(std::abs(term) < 0x1p62)) continue;
      const auto whole = static_cast<std::uint32_t>(static_cast<std::int64_t>(term));
      sum_ += (weight_bits_ >> 43 & 1) != 0 ? whole : 0 - whole;
      last_bits_ = mixed_bits(last_bits_ ^ std::bit_cast<std::uint64_t>(value));
      write_real(packed, at, field.scalar, 0);
    }
  }

  /// A small hash tells apart numbers that are too close for their sum to.
  std::uint32_t total() const { return sum_ + static_cast<std::uint32_t>(last_bits_ >> 51); }

 private:
  std::uint64_t weight_bits_, last_bits_ = 0;
  std::uint32_t sum_ = 0;
};

const std::byte* unpack_field(const Field& field, const std::byte* packed, void* state) {
  if (!field.has_items()) {
    copy_field(field, packed, state);
    for_each_scalar(field, [&, scalar = field.scalar](std::uint32_t at) {
      if (is_real(scalar) && !std::isfinite(read_real(state, at, scalar))) write_real(state, at, scalar, 0);
      if (scalar == Scalar::boolean) store(state, at, load<std::uint8_t>(state, at) != 0);
    });
    return packed + field_bytes(field);
  }
  const std::size_t count = reset_items(field, load<PackedLength>(packed, 0), state);
  packed += sizeof(PackedLength);
  if (field.items.is_text) {
    fill_text(field, packed, state);
    return packed + count;
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (const Field& member : field.item_fields) packed = unpack_field(member, packed, item_in(state, field, i));
  }
  return packed;
}

}  // namespace

ExactFields::ExactFields(const Record& record) {
  for (const Field& field : record.fields) {
    if (field.audience == Audience::server) continue;
    fields_.push_back(&field);
    max_packed_bytes_ += most_packed_bytes(field);
    has_fixed_size_ &= !field.has_items();
  }
}

std::size_t ExactFields::packed_bytes(const void* state) const {
  std::array<std::byte, max_record_bytes> packed;
  return has_fixed_size_ ? max_packed_bytes_ : pack(state, packed.data());
}

std::size_t ExactFields::pack(const void* state, std::byte* packed) const {
  assert(max_packed_bytes_ <= max_record_bytes);
  std::byte* end = packed;
  const auto keep_reals = [](const Field& /*field*/, std::byte* /*packed*/) {};
  for (const Field* field : fields_) end = pack_field(*field, state, end, keep_reals);
  return static_cast<std::size_t>(end - packed);
}

void ExactFields::unpack(const std::byte* packed, void* state) const {
  for (const Field* field : fields_) packed = unpack_field(*field, packed, state);
}

bool ExactFields::equal(const void* a, const void* b) const {
  return std::all_of(fields_.begin(), fields_.end(), [&](const Field* field) { return same_field(*field, a, b); });
}

std::uint32_t ExactFields::checksum(EntityId id, std::uint8_t teleports, const void* state) const {
  std::array<std::byte, max_record_bytes + 8> packed;
  std::uint64_t hash = mixed_bits(std::uint64_t{teleports} << 32 | id.value());
  RealSum reals(hash);
  std::byte* end = packed.data();
  for (const Field* field : fields_) end = pack_field(*field, state, end, reals);
  store(end, 0, std::uint64_t{0});
  for (const std::byte* at = packed.data(); at < end; at += 8) hash = mixed_bits(hash ^ load<std::uint64_t>(at, 0));
  return static_cast<std::uint32_t>(hash) + reals.total();
}

}  // namespace fairshot::detail
