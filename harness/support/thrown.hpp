#pragma once

#include <exception>
#include <string>

namespace fairshot::harness {

/// Within a `catch`, what was thrown. A user's game may throw anything.
inline std::string thrown_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "the game threw something that is not a std::exception";
  }
}

}  // namespace fairshot::harness
