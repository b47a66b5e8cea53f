#pragma once

#include "support/storage.hpp"

namespace fairshot::detail {

/// A list that grows by blocks of one size, so its elements never move and it leaves no outgrown memory behind. A
/// `std::deque` has blocks too small for large elements.
template <typename T>
class BlockArray {
 public:
  explicit BlockArray(Memory memory) : blocks_(memory) {}

  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return blocks_[index / block_size][index % block_size]; }
  const T& operator[](std::size_t index) const { return blocks_[index / block_size][index % block_size]; }
  /// Adds a default element, and returns its index.
  std::size_t add() {
    if (size_ % block_size == 0) blocks_.emplace_back(block_size);
    return size_++;
  }

 private:
  static constexpr std::size_t block_size = 32;

  Vector<Vector<T>> blocks_;
  std::size_t size_ = 0;
};

}  // namespace fairshot::detail
