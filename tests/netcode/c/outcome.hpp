#pragma once

#include <gtest/gtest.h>

#include "support/twin_match.hpp"

namespace fairshot::testing {

/// That the call fails with `code`, and a message that holds `words`.
template <typename Function, typename... Arguments>
::testing::AssertionResult fails(fairshot_result code, std::string_view words, Function function,
                                 Arguments... arguments) {
  fairshot_error error{};
  const fairshot_result result = function(arguments..., &error);
  if (result == code && error.code == code && std::string_view(error.message).find(words) != std::string_view::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "result " << result << ": " << error.message;
}

template <typename Function, typename... Arguments>
::testing::AssertionResult refused(std::string_view words, Function function, Arguments... arguments) {
  return fails(FAIRSHOT_INVALID_ARGUMENT, words, function, arguments...);
}

inline std::string text_of(fairshot_bytes bytes) { return {static_cast<const char*>(bytes.data), bytes.size}; }

}  // namespace fairshot::testing
