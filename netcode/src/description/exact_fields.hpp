#pragma once

#include "fairshot/description.hpp"

namespace fairshot::detail {

/// The most that an owner may be sent of one entity, so that it always fits a packet.
inline constexpr std::size_t max_exact_bytes = 512;

/// The fields that an owner receives, bit for bit, in the description's order.
class ExactFields {
 public:
  explicit ExactFields(const Record& record);

  std::size_t packed_bytes() const { return packed_bytes_; }
  void pack(const void* state, std::byte* packed) const;
  /// A number that is not finite becomes zero, and a flag 0 or 1.
  void unpack(const std::byte* packed, void* state) const;
  bool equal(const void* a, const void* b) const;
  /// Lets the server see that an owner's prediction is right, so that it need not send the state.
  std::uint32_t checksum(EntityId id, std::uint8_t teleports, const void* state) const;

 private:
  std::vector<const Field*> fields_;
  std::size_t packed_bytes_ = 0;
};

}  // namespace fairshot::detail
