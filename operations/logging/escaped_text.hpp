#pragma once

#include <fmt/format.h>

#include <string>

namespace fairshot::operations {

/// One line of valid UTF-8, which cannot steer a terminal. Texts that differ stay different.
inline std::string escaped_text(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace fairshot::operations
