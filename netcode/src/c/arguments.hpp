// Checks that several C functions make of their arguments.
#pragma once

#include <algorithm>

#include "c/definition.hpp"

namespace fairshot::detail::c {

/// C could hold any byte where C++ has an enumeration or a `bool`.
inline bool well_formed(std::span<const fairshot_part> parts) {
  return std::all_of(parts.begin(), parts.end(), [](const fairshot_part& part) {
    return part.shape <= FAIRSHOT_SHAPE_CAPSULE && part.enabled <= 1;
  });
}
inline constexpr const char* malformed_part = "a part's shape is unknown, or its enabled is neither 0 nor 1";

inline std::span<const Part> given_parts(const fairshot_part* parts, std::size_t count, const char* name) {
  require(well_formed(given(parts, count, name)), malformed_part);
  return {twin_at(parts), count};
}

inline Ray given_ray(const fairshot_ray* ray) {
  const Ray checked = twin(given(ray, "ray"));
  require(std::isfinite(dot(checked.from, checked.from) + dot(checked.to, checked.to) + checked.radius_m) &&
              checked.radius_m >= 0,
          "a ray must be finite, and its radius not negative");
  return checked;
}

inline float given_fraction(float fraction) {
  require(fraction >= 0 && fraction <= 1, "a fraction must be from 0 to 1");
  return fraction;
}

inline Bytes given_message(const void* message, std::size_t size) {
  require(size <= max_message_bytes, "a message holds FAIRSHOT_MAX_MESSAGE_BYTES at most");
  return given_bytes(message, size, "message");
}

inline Bytes given_packet(const void* packet, std::size_t size) {
  require(size <= max_packet_bytes, "a packet holds FAIRSHOT_MAX_PACKET_BYTES at most");
  return given_bytes(packet, size, "packet");
}

[[noreturn]] void refuse_size(const void* state, std::size_t size, const Record& record);

/// Catches a binding that lays a game's struct out wrongly. Null and 0 pass.
inline void require_size(const void* state, std::size_t size, const Record& record) {
  if (size != (state != nullptr ? record.initial_state.size() : 0)) refuse_size(state, size, record);
}

inline const EntityType& given_type(const Description& description, fairshot_type_id type) {
  require(type < description.types.size(), "the game has no such type");
  return description.types[type];
}

/// Null and 0 stand for the initial state.
inline const void* given_state(const void* state, std::size_t size, const EntityType& type) {
  require_size(state, size, type);
  return state != nullptr ? state : type.initial_state.data();
}

const SettingKey& given_setting(const char* name);
Settings given_settings(std::span<const fairshot_setting> changes);

}  // namespace fairshot::detail::c
