#pragma once

#include <stdexcept>

namespace fairshot::harness {

/// The user's file or argument is wrong. The message names the file, the place and the cause. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fairshot::harness
