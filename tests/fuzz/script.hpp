#pragma once

#include <algorithm>
#include <cstring>

#include "fairshot/basics.hpp"

namespace fairshot::testing {

/// A fuzzer's input, read as a list of decisions. Past its end, all is zero or empty.
class Script {
 public:
  explicit Script(Bytes bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  Bytes take(std::size_t count) {
    const Bytes taken = rest_.first(std::min(count, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  template <typename Number>
  Number number() {
    Number value = 0;
    const Bytes bytes = take(sizeof value);
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(&value));
    return value;
  }
  std::uint8_t byte() { return number<std::uint8_t>(); }
  Bytes chunk() { return take(byte()); }
  Bytes rest() { return take(rest_.size()); }

 private:
  Bytes rest_;
};

}  // namespace fairshot::testing
