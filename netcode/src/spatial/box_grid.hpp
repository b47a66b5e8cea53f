#pragma once

#include <array>

#include "spatial/box.hpp"
#include "support/storage.hpp"

namespace fairshot::detail {

/// A spatial index of boxes, each of which belongs to an entity slot.
///
/// It is a loose grid over x and y with several levels. A box lies in one cell, that of its low corner, on the finest
/// level whose cells are as large. Each level wraps round, and has more cells the more boxes it holds. So the world
/// needs no bounds, and no query reads more than all the boxes.
class BoxGrid {
 public:
  using Handle = std::uint32_t;
  static constexpr Handle none = UINT32_MAX;

  /// `cell_m` is the side of the finest cells, which should be about that of a usual query.
  BoxGrid(double cell_m, Memory memory) : cell_m_(cell_m), levels_(memory), places_(memory) {}

  std::size_t size() const { return size_; }
  /// Makes room for so many boxes, as far as the first and only cell of a level takes them.
  void reserve(std::size_t count);
  Handle insert(std::uint16_t slot, const Box& box);
  void move(Handle handle, const Box& box);
  void erase(Handle handle);
  const Box& box(Handle handle) const {
    const Place& place = places_[handle];
    return levels_[place.level].cells[place.cell][place.index].box;
  }

  /// Calls `visit(slot, box)` for each box that meets `area`. It must not change the grid.
  template <typename Visit>
  void for_each_meeting(const Box& area, Visit visit) const {
    const auto search = [&](const Vector<Item>& cell) {
      for (const Item& item : cell) {
        if (item.box.meets(area)) visit(item.slot, item.box);
      }
    };
    for (const Level& level : levels_) {
      if (level.count == 0) continue;
      if (level.side == 1) {
        search(level.cells.front());
        continue;
      }
      const std::int64_t first_x = level.column(area.low.x - level.extent_m);
      const std::int64_t first_y = level.column(area.low.y - level.extent_m);
      const std::int64_t last_x = std::min(level.column(area.high.x), first_x + level.side - 1);
      const std::int64_t last_y = std::min(level.column(area.high.y), first_y + level.side - 1);
      for (std::int64_t y = first_y; y <= last_y; ++y) {
        for (std::int64_t x = first_x; x <= last_x; ++x) search(level.cells[level.cell_at(x, y)]);
      }
    }
  }

 private:
  struct Item {
    Box box;
    Handle handle;
    std::uint16_t slot;
  };
  struct Level {
    Level(double cell_m, Memory memory) : per_m(1 / cell_m), cells(1, memory) {}

    std::int64_t column(double at_m) const {
      constexpr double furthest = 0x1p40;
      const double cells_out = at_m * per_m;
      // The offset makes truncation round down. A NaN lands on the lowest.
      return static_cast<std::int64_t>((cells_out > -furthest ? std::min(cells_out, furthest) : -furthest) + furthest);
    }
    std::uint32_t cell_at(std::int64_t x, std::int64_t y) const {
      return static_cast<std::uint32_t>((y & (side - 1)) * side + (x & (side - 1)));
    }
    std::uint32_t cell_of(const Box& box) const { return cell_at(column(box.low.x), column(box.low.y)); }

    double per_m;
    double extent_m = 0;    ///< Of the largest box that it has had.
    std::int64_t side = 1;  ///< In cells, a power of two.
    std::size_t count = 0;
    Vector<Vector<Item>> cells;
  };
  struct Place {
    std::uint32_t level = 0, cell = 0;
    std::uint32_t index = 0;  ///< In its cell. That of a free handle is the next free one.
  };

  /// Notes its extent there too.
  std::uint32_t level_for(const Box& box);
  void put(std::uint32_t level, const Item& item);
  Item take(Handle handle);
  void widen(std::uint32_t level);

  double cell_m_;
  Vector<Level> levels_;
  Vector<Place> places_;  ///< By handle.
  Handle free_ = none;
  std::size_t size_ = 0;
};

}  // namespace fairshot::detail
