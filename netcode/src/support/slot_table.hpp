#pragma once

#include "support/storage.hpp"

namespace fairshot::detail {

/// A map from entity slots to small values, whose memory follows its size and not the world's.
template <typename Value>
class SlotTable {
 public:
  explicit SlotTable(Memory memory) : cells_(least_cells, memory) {}

  std::size_t size() const { return size_; }
  /// Valid until the table changes.
  const Value* find(std::uint16_t slot) const {
    const Cell& cell = cells_[place_of(slot)];
    return cell.slot != no_slot ? &cell.value : nullptr;
  }

  /// The slot must be new.
  void insert(std::uint16_t slot, Value value) {
    assert(slot != no_slot && find(slot) == nullptr);
    if (2 * ++size_ > cells_.size()) {
      const Vector<Cell> former = std::exchange(cells_, Vector<Cell>(2 * cells_.size(), cells_.get_allocator()));
      for (const Cell& cell : former) {
        if (cell.slot != no_slot) cells_[place_of(cell.slot)] = cell;
      }
    }
    cells_[place_of(slot)] = {slot, value};
  }

  /// The slot must be there.
  void erase(std::uint16_t slot) {
    assert(find(slot) != nullptr);
    --size_;
    std::size_t hole = place_of(slot);
    // Each later cell of the run moves back, unless that would put it before its home.
    for (std::size_t next = wrap(hole + 1); cells_[next].slot != no_slot; next = wrap(next + 1)) {
      if (wrap(next - home_of(cells_[next].slot)) >= wrap(next - hole))
        cells_[std::exchange(hole, next)] = cells_[next];
    }
    cells_[hole] = {};
  }

  /// Calls `visit(slot, value)` in no particular order. It must not change the table.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Cell& cell : cells_) {
      if (cell.slot != no_slot) visit(cell.slot, cell.value);
    }
  }

 private:
  static constexpr std::uint16_t no_slot = 0xffff;
  static constexpr std::size_t least_cells = 32;
  struct Cell {
    std::uint16_t slot = no_slot;
    Value value{};
  };

  std::size_t wrap(std::size_t index) const { return index & (cells_.size() - 1); }
  /// Fibonacci hashing, which spreads a run of slots evenly.
  std::size_t home_of(std::uint16_t slot) const {
    return static_cast<std::size_t>(std::uint64_t{slot * 0x9e3779b9U} * cells_.size() >> 32);
  }
  /// The slot's cell, or the free one that it would take.
  std::size_t place_of(std::uint16_t slot) const {
    std::size_t place = home_of(slot);
    while (cells_[place].slot != slot && cells_[place].slot != no_slot) place = wrap(place + 1);
    return place;
  }

  Vector<Cell> cells_;
  std::size_t size_ = 0;
};

}  // namespace fairshot::detail
