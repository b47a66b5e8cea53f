// How everything above the library reports errors. The library returns an `Error` and never throws. The games, the
// harness, the reports and the command throw: `InputError` if the user can mend the cause, and any other
// `std::exception` if not. The functions here are the only place where an `Error` becomes an exception, and `main` is
// the only place where an exception becomes an exit status.
#pragma once

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "fairshot/basics.hpp"

namespace fairshot {

/// The user's file or argument is wrong. The message names the file, the place and the cause. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws the library's error, if there is one, as a `Thrown`. `context` and a colon start the message.
template <typename Thrown = std::runtime_error>
void throw_if_error(const std::optional<Error>& error, const std::string& context = {}) {
  if (error) throw Thrown(context.empty() ? error->message : context + ": " + error->message);
}

/// The same for a call that gives a value.
template <typename Thrown = std::runtime_error, typename T>
T value_or_throw(Result<T> result, const std::string& context = {}) {
  if (!result) throw_if_error<Thrown>(Error{result.error()}, context);
  return std::move(*result);
}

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

}  // namespace fairshot
