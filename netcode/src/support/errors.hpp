// The library reports a failure as an `Error` value: in a `Result<T>`, or in a `std::optional<Error>` when there is
// nothing else to return. Misuse by the calling code is an assertion, and no call throws an exception of its own.
//
// A malformed packet is routine, and wording an error for it would allocate. So a decoder just returns nothing.
#pragma once

#include "fairshot/basics.hpp"

namespace fairshot::detail {

inline std::optional<Error> error_unless(bool holds, const char* cause) {
  if (holds) return std::nullopt;
  return Error{cause};
}

/// Puts the place of an error before its cause.
inline Error error_in(const std::string& place, const Error& error) { return {place + ": " + error.message}; }

}  // namespace fairshot::detail
