#pragma once

#include <string_view>

namespace fairshot::detail {

/// A name as records keep it: up to 128 bytes, without half a UTF-8 character.
inline std::string_view shortened_name(std::string_view name) {
  std::size_t size = 128;
  if (name.size() <= size) return name;
  while (size > 0 && (static_cast<unsigned char>(name[size]) & 0xc0) == 0x80) --size;
  return name.substr(0, size);
}

}  // namespace fairshot::detail
