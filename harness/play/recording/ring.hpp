#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace fairshot::harness {

/// A queue that hands its old items out again, buffers and all, so that it stops allocating once it has grown.
template <typename Item>
class Ring {
 public:
  /// The new last item, to be overwritten.
  Item& push() {
    if (size_ == items_.size()) {
      std::rotate(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(first_), items_.end());
      first_ = 0;
      items_.resize(size_ + size_ / 8 + 4);
    }
    return items_[place(size_++)];
  }

  template <typename Predicate>
  void pop_while(Predicate is_old) {
    for (; size_ > 0 && is_old(items_[first_]); --size_) first_ = place(1);
  }

  template <typename Predicate>
  void pop_newest_while(Predicate is_unwanted) {
    while (size_ > 0 && is_unwanted((*this)[size_ - 1])) --size_;
  }

  std::size_t size() const { return size_; }
  /// From the oldest.
  const Item& operator[](std::size_t index) const { return items_[place(index)]; }

 private:
  std::size_t place(std::size_t index) const {
    return first_ + index < items_.size() ? first_ + index : first_ + index - items_.size();
  }

  std::vector<Item> items_;
  std::size_t first_ = 0, size_ = 0;
};

}  // namespace fairshot::harness
