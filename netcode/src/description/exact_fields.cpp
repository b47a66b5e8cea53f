#include "description/exact_fields.hpp"

#include <algorithm>

#include "description/scalars.hpp"

namespace fairshot::detail {

ExactFields::ExactFields(const Record& record) {
  for (const Field& field : record.fields) {
    if (field.audience == Audience::server) continue;
    fields_.push_back(&field);
    packed_bytes_ += field_bytes(field);
  }
}

void ExactFields::pack(const void* state, std::byte* packed) const {
  for (const Field* field : fields_) packed = std::copy_n(field_in(state, *field), field_bytes(*field), packed);
}

void ExactFields::unpack(const std::byte* packed, void* state) const {
  for (const Field* field : fields_) {
    copy_field(*field, packed, state);
    packed += field_bytes(*field);
    for_each_scalar(*field, [&, scalar = field->scalar](std::uint32_t at) {
      if (is_real(scalar) && !std::isfinite(read_real(state, at, scalar))) write_real(state, at, scalar, 0);
      if (scalar == Scalar::boolean) store(state, at, load<std::uint8_t>(state, at) != 0);
    });
  }
}

bool ExactFields::equal(const void* a, const void* b) const {
  return std::all_of(fields_.begin(), fields_.end(), [&](const Field* field) { return same_field(*field, a, b); });
}

std::uint32_t ExactFields::checksum(EntityId id, std::uint8_t teleports, const void* state) const {
  assert(packed_bytes_ <= max_exact_bytes);
  std::array<std::byte, max_exact_bytes + 8> packed;
  pack(state, packed.data());
  store(packed.data(), packed_bytes_, std::uint64_t{0});
  const auto mixed = [](std::uint64_t value) {
    value *= 0x9e3779b97f4a7c15;
    return value ^ value >> 32;
  };
  std::uint64_t sum = mixed(std::uint64_t{teleports} << 32 | id.value());
  for (std::size_t at = 0; at < packed_bytes_; at += 8) sum = mixed(sum ^ load<std::uint64_t>(packed.data(), at));
  return static_cast<std::uint32_t>(sum);
}

}  // namespace fairshot::detail
