#pragma once

#include <bit>
#include <cassert>

#include "support/storage.hpp"

namespace fairshot::detail {

/// A queue whose elements keep their ever-rising indices. It allocates only when it holds more than it ever has.
template <typename T>
class SlidingArray {
 public:
  using Index = std::int64_t;

  explicit SlidingArray(Memory memory) : values_(memory) {}

  Index begin() const { return begin_; }
  Index end() const { return end_; }
  bool holds(Index index) const { return index >= begin_ && index < end_; }
  T& operator[](Index index) { return values_[place(index)]; }
  const T& operator[](Index index) const { return values_[place(index)]; }

  /// Adds `count` elements that lie next to each other in memory, and returns the index of the first.
  Index append(std::size_t count) {
    // The run may have to skip as much again, to get past the end of the memory.
    reserve(static_cast<std::size_t>(end_ - begin_) + 2 * count);
    const std::size_t room = values_.size() - (static_cast<std::size_t>(end_) & (values_.size() - 1));
    if (room < count) end_ += static_cast<Index>(room);
    return std::exchange(end_, end_ + static_cast<Index>(count));
  }
  void drop_before(Index index) {
    assert(index >= begin_ && index <= end_);
    begin_ = index;
  }
  void reserve(std::size_t count) {
    if (count <= values_.size()) return;
    Vector<T> larger(std::bit_ceil(count), values_.get_allocator());
    for (Index i = begin_; i < end_; ++i) larger[static_cast<std::size_t>(i) & (larger.size() - 1)] = (*this)[i];
    values_.swap(larger);
  }

 private:
  std::size_t place(Index index) const {
    assert(holds(index));
    return static_cast<std::size_t>(index) & (values_.size() - 1);
  }

  Vector<T> values_;
  Index begin_ = 0, end_ = 0;
};

}  // namespace fairshot::detail
