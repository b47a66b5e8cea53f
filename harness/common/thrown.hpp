#pragma once

#include <exception>
#include <new>
#include <string>

namespace fairshot::harness {

inline constexpr const char* out_of_memory_text = "there is not enough memory to finish this";

/// Within a `catch`, what was thrown. A user's game may throw anything.
inline std::string thrown_text() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return out_of_memory_text;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "the game threw something that is not a std::exception";
  }
}

}  // namespace fairshot::harness
