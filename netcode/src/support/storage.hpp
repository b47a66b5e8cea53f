#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <vector>

#include "fairshot/basics.hpp"

namespace fairshot::detail {

using Memory = std::pmr::memory_resource*;
template <typename T>
using Vector = std::pmr::vector<T>;

/// For a list whose length varies from tick to tick: room that ordinary play does not outgrow.
template <typename T>
Vector<T> with_room(std::size_t count, Memory memory) {
  Vector<T> values(memory);
  values.reserve(count);
  return values;
}

/// Empties a list, and gives its memory back.
template <typename T>
void release(Vector<T>& values) {
  Vector<T>(values.get_allocator()).swap(values);
}

template <typename T>
void sort_without_repeats(Vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Where a tick, or another rising number, lies in a ring.
inline std::size_t ring_place(std::int64_t number, std::size_t ring_size) {
  assert(std::has_single_bit(ring_size));
  return static_cast<std::size_t>(number) & (ring_size - 1);
}

/// Equal-sized states of a game's struct, each aligned to 8 bytes. Moving the array does not move them.
class StateArray {
 public:
  explicit StateArray(Memory memory) : words_(memory) {}
  StateArray(Memory memory, std::size_t state_bytes, std::size_t count) : words_(memory) { reset(state_bytes, count); }

  void reset(std::size_t state_bytes, std::size_t count) {
    state_bytes_ = static_cast<std::uint32_t>(state_bytes);
    stride_ = (state_bytes_ + 7) / 8;
    resize(count);
  }
  void reserve(std::size_t count) {
    if (words_.size() < count * stride_) words_.resize(count * stride_);
  }
  void resize(std::size_t count) { reserve(count_ = count); }
  /// Leaves no states, and gives their memory back.
  void release() { detail::release(words_), count_ = 0; }
  std::size_t size() const { return count_; }

  void* operator[](std::size_t index) { return words_.data() + index * stride_; }
  const void* operator[](std::size_t index) const { return words_.data() + index * stride_; }
  /// As a ring, whose size must be a power of two.
  void* at_tick(Tick tick) { return (*this)[ring_place(tick, count_)]; }
  const void* at_tick(Tick tick) const { return (*this)[ring_place(tick, count_)]; }

  void* copy(void* to, const void* from) const { return std::memcpy(to, from, state_bytes_); }

 private:
  Vector<std::uint64_t> words_;
  std::uint32_t state_bytes_ = 0, stride_ = 0;
  std::size_t count_ = 0;
};

/// The newest values of a sequence, by tick or snapshot number. Its size is a power of two.
template <typename T>
class Ring {
 public:
  Ring(Memory memory, std::size_t size) : values_(size, memory) {}
  T& operator[](std::int64_t index) { return values_[ring_place(index, values_.size())]; }
  const T& operator[](std::int64_t index) const { return values_[ring_place(index, values_.size())]; }
  void clear() { values_.assign(values_.size(), T{}); }

 private:
  Vector<T> values_;
};

template <typename T>
T load(const void* state, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(state) + offset, sizeof value);
  return value;
}

template <typename T>
void store(void* state, std::size_t offset, const T& value) {
  std::memcpy(static_cast<std::byte*>(state) + offset, &value, sizeof value);
}

}  // namespace fairshot::detail
