// How messages are cut up, and what each channel may hold.
#pragma once

#include <algorithm>
#include <bit>

#include "fairshot/description.hpp"

namespace fairshot::detail {

/// Four fill a packet, and usually fit beside a client's inputs.
inline constexpr std::size_t fragment_bytes = 220;

/// Counts a channel's fragments, from 0. Only the low 32 bits are sent.
using FragmentNumber = std::int64_t;

struct Fragment {
  FragmentNumber number = 0;
  std::uint32_t index = 0;  ///< Within its message. Only an unreliable channel sends it.
  std::uint32_t later = 0;  ///< How many more its message has. A reliable channel only sends whether there are any.
  Bytes bytes;
};

inline FragmentNumber nearest_number(std::uint32_t low_bits, FragmentNumber near) {
  return near + static_cast<std::int32_t>(low_bits - static_cast<std::uint32_t>(near));
}

inline bool is_typed(const Channel& channel) { return !channel.message.initial_state.empty(); }

/// A bound that depends on the fields alone, since peers may lay a struct out differently.
inline std::size_t max_wire_bytes(std::span<const Field> fields) {
  constexpr std::size_t most_bytes_per_number = 10;
  std::size_t bytes = 1;
  for (const Field& field : fields) {
    bytes += field.has_items() ? most_bytes_per_number + field.items.capacity * max_wire_bytes(field.item_fields)
                               : most_bytes_per_number * field.count;
  }
  return bytes;
}

/// Of one message as it is sent.
inline std::size_t max_wire_bytes(const Channel& channel) {
  return is_typed(channel) ? max_wire_bytes(channel.message.fields) : channel.max_bytes;
}

inline std::size_t fragment_count(std::size_t bytes) {
  return std::max<std::size_t>(1, (bytes + fragment_bytes - 1) / fragment_bytes);
}

/// What may wait at either end of a channel.
inline std::size_t max_waiting_bytes(const Channel& channel) { return 2 * max_wire_bytes(channel) + 64 * 1024; }

/// How far past the oldest undelivered fragment a reliable sender goes, and so what a receiver must hold.
inline FragmentNumber fragment_window(const Channel& channel) {
  return static_cast<FragmentNumber>(
      std::clamp<std::size_t>(std::bit_ceil(fragment_count(max_wire_bytes(channel))), 256, 1024));
}

}  // namespace fairshot::detail
