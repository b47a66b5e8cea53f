#pragma once

#include <array>
#include <bit>

#include "support/storage.hpp"

namespace fairshot::detail {

/// A set of entity slots. Going through it takes time only for its members, and gives them in order.
class SlotSet {
 public:
  explicit SlotSet(Memory memory) : words_(memory) {}

  /// Makes room for the slots below `count`.
  void reserve(std::size_t count) { words_.resize(std::max(words_.size(), (count + 63) / 64)); }
  std::size_t size() const { return size_; }
  bool contains(std::uint16_t slot) const { return slot / 64U < words_.size() && (words_[slot / 64] & bit(slot)) != 0; }

  void insert(std::uint16_t slot) {
    if (contains(slot)) return;
    reserve(slot + 1U);
    words_[slot / 64] |= bit(slot);
    used_words_[slot / 4096] |= bit(slot / 64);
    ++size_;
  }
  void erase(std::uint16_t slot) {
    if (!contains(slot)) return;
    words_[slot / 64] ^= bit(slot);
    if (words_[slot / 64] == 0) used_words_[slot / 4096] ^= bit(slot / 64);
    --size_;
  }
  void clear() {
    for_each_word([&](std::size_t word) { words_[word] = 0; });
    used_words_ = {};
    size_ = 0;
  }

  /// `visit` may erase the slot that it is given. It may or may not be given those that it inserts.
  template <typename Visit>
  void for_each(Visit visit) const {
    for_each_word([&](std::size_t word) {
      for (std::uint64_t rest = words_[word]; rest != 0; rest &= rest - 1)
        visit(static_cast<std::uint16_t>(64 * word + std::countr_zero(rest)));
    });
  }

 private:
  static std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << index % 64; }

  template <typename Visit>
  void for_each_word(Visit visit) const {
    for (std::size_t group = 0; 64 * group < words_.size(); ++group) {
      for (std::uint64_t rest = used_words_[group]; rest != 0; rest &= rest - 1)
        visit(64 * group + std::countr_zero(rest));
    }
  }

  Vector<std::uint64_t> words_;
  std::array<std::uint64_t, 16> used_words_{};
  std::size_t size_ = 0;
};

}  // namespace fairshot::detail
