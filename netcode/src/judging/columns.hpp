#pragma once

#include <algorithm>
#include <array>
#include <cassert>

#include "support/storage.hpp"

namespace fairshot::detail {

/// A queue of rows, stored as `count` arrays in one block. Rows join at the back and mostly leave at the front.
template <typename T, std::size_t count>
class Columns {
 public:
  explicit Columns(Memory memory) : values_(memory) {}

  std::size_t size() const { return size_; }
  T* operator[](std::size_t column) { return values_.data() + column * capacity_ + first_; }
  const T* operator[](std::size_t column) const { return values_.data() + column * capacity_ + first_; }

  void push_back(const std::array<T, count>& row) {
    if (first_ + size_ == capacity_) make_room();
    for (std::size_t column = 0; column < count; ++column) (*this)[column][size_] = row[column];
    ++size_;
  }
  void drop_front(std::size_t rows) {
    assert(rows <= size_);
    first_ += rows, size_ -= rows;
  }
  /// What the rows hold is unspecified.
  void reset(std::size_t rows) {
    first_ = size_ = 0;
    while (capacity_ < rows) grow();
    size_ = rows;
  }
  /// `rows` rise. Those past the end are ignored.
  void remove(std::span<const std::uint32_t> rows) {
    assert(std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end());
    rows = {rows.begin(), std::lower_bound(rows.begin(), rows.end(), size_)};
    if (rows.empty()) return;
    for (std::size_t column = 0; column < count; ++column) {
      T* const values = (*this)[column];
      T* kept_end = values + rows[0];
      for (std::size_t i = 0; i < rows.size(); ++i)
        kept_end = std::copy(values + rows[i] + 1, values + (i + 1 < rows.size() ? rows[i + 1] : size_), kept_end);
    }
    size_ -= rows.size();
  }

 private:
  void make_room() { first_ > size_ ? move_to(values_.data(), capacity_) : grow(); }
  void grow() {
    // Never a power of two, which would put every column in the same sets of the cache.
    const std::size_t capacity = 2 * capacity_ + 8;
    Vector<T> larger(count * capacity, values_.get_allocator());
    move_to(larger.data(), capacity);
    values_.swap(larger);
  }
  void move_to(T* block, std::size_t capacity) {
    for (std::size_t column = 0; column < count; ++column)
      std::copy_n((*this)[column], size_, block + column * capacity);
    first_ = 0;
    capacity_ = capacity;
  }

  Vector<T> values_;
  std::size_t capacity_ = 0, first_ = 0, size_ = 0;
};

}  // namespace fairshot::detail
