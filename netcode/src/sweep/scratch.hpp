#pragma once

#include <bit>
#include <memory_resource>
#include <vector>

namespace fairshot::detail {

/// Room for `size` values. It never shrinks, so that steady play allocates nothing.
template <typename T>
T* room_for(std::size_t size, std::pmr::vector<T>& scratch) {
  if (scratch.size() < size) scratch.resize(std::bit_ceil(size));
  return scratch.data();
}

}  // namespace fairshot::detail
