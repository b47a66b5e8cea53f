#pragma once

#include "description/scalars.hpp"

namespace fairshot::detail {

/// The fields that an owner receives, bit for bit, in the description's order. A text or a list is its length and
/// the items in use.
class ExactFields {
 public:
  explicit ExactFields(const Record& record);

  /// With every text and list full.
  std::size_t max_packed_bytes() const { return max_packed_bytes_; }
  bool has_fixed_size() const { return has_fixed_size_; }
  std::size_t packed_bytes(const void* state) const;
  /// Returns how many bytes it wrote.
  std::size_t pack(const void* state, std::byte* packed) const;
  /// Reads at most `max_packed_bytes`. A number that is not finite becomes zero, a flag 0 or 1, a length at most the
  /// capacity, and text UTF-8.
  void unpack(const std::byte* packed, void* state) const;
  bool equal(const void* a, const void* b) const;
  /// Lets the server see that an owner's prediction is right, or nearly so. See checksum.hpp.
  std::uint32_t checksum(EntityId id, std::uint8_t teleports, const void* state) const;

 private:
  std::vector<const Field*> fields_;
  std::size_t max_packed_bytes_ = 0;
  bool has_fixed_size_ = true;
};

}  // namespace fairshot::detail
