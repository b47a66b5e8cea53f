#pragma once

#include <stdexcept>

namespace fairshot::soak {

/// Something that must always hold did not.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace fairshot::soak
