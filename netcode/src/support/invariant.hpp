// For the `validate` functions, which return the first broken invariant as an error.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "fairshot/basics.hpp"

#define FAIRSHOT_INVARIANT(condition)                                            \
  do {                                                                           \
    if (!(condition)) return ::fairshot::Error{"broken invariant: " #condition}; \
  } while (false)

#define FAIRSHOT_VALIDATE_PART(part)                                                \
  do {                                                                              \
    if (std::optional<::fairshot::Error> broken = (part).validate()) return broken; \
  } while (false)

namespace fairshot::detail {

/// A build with `FAIRSHOT_VALIDATE` checks the whole of a server or client after each update, and stops at a fault.
template <typename Whole>
void validate_if_built_to([[maybe_unused]] const Whole& whole) {
#ifdef FAIRSHOT_VALIDATE
  if (const std::optional<Error> broken = whole.validate()) {
    std::fprintf(stderr, "fairshot: %s\n", broken->message.c_str());
    std::abort();
  }
#endif
}

}  // namespace fairshot::detail
