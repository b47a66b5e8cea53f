#include "spatial/box_grid.hpp"

namespace fairshot::detail {
namespace {

constexpr double level_ratio = 4;
/// The last takes whatever is larger still.
constexpr std::uint32_t level_count = 6;
/// Up to this many boxes, it is quicker to read them all than to find their cells.
constexpr std::size_t undivided_boxes = 128;
constexpr std::size_t boxes_per_cell = 4;

}  // namespace

void BoxGrid::reserve(std::size_t count) {
  places_.reserve(std::bit_ceil(count));
  levels_.reserve(level_count);
  for (double cell_m = cell_m_; levels_.size() < level_count; cell_m *= level_ratio)
    levels_.emplace_back(cell_m, levels_.get_allocator().resource());
  for (Level& level : levels_) {
    if (level.side == 1) level.cells.front().reserve(std::min(std::bit_ceil(count), undivided_boxes));
  }
}

std::uint32_t BoxGrid::level_for(const Box& box) {
  const double extent_m = std::max(box.high.x - box.low.x, box.high.y - box.low.y);
  std::uint32_t level = 0;
  while (level + 1 < level_count && extent_m * levels_[level].per_m > 1) ++level;
  levels_[level].extent_m = std::max(levels_[level].extent_m, extent_m);
  return level;
}

void BoxGrid::put(std::uint32_t level, const Item& item) {
  const std::uint32_t cell = levels_[level].cell_of(item.box);
  Vector<Item>& items = levels_[level].cells[cell];
  places_[item.handle] = {level, cell, static_cast<std::uint32_t>(items.size())};
  items.push_back(item);
  if (++levels_[level].count > std::max(undivided_boxes, boxes_per_cell * levels_[level].cells.size())) widen(level);
}

BoxGrid::Item BoxGrid::take(Handle handle) {
  const Place place = places_[handle];
  Vector<Item>& items = levels_[place.level].cells[place.cell];
  const Item taken = std::exchange(items[place.index], items.back());
  places_[items.back().handle].index = place.index;
  items.pop_back();
  --levels_[place.level].count;
  return taken;
}

void BoxGrid::widen(std::uint32_t level) {
  Level& widened = levels_[level];
  while (static_cast<std::size_t>(widened.side * widened.side) < widened.count / 2) widened.side *= 2;
  const auto former = std::exchange(
      widened.cells,
      Vector<Vector<Item>>(static_cast<std::size_t>(widened.side * widened.side), widened.cells.get_allocator()));
  widened.count = 0;
  for (const Vector<Item>& items : former) {
    for (const Item& item : items) put(level, item);
  }
}

BoxGrid::Handle BoxGrid::insert(std::uint16_t slot, const Box& box) {
  if (levels_.empty()) reserve(1);
  auto handle = static_cast<Handle>(places_.size());
  if (free_ != none) {
    handle = std::exchange(free_, places_[free_].index);
  } else {
    places_.emplace_back();
  }
  put(level_for(box), {box, handle, slot});
  ++size_;
  return handle;
}

void BoxGrid::move(Handle handle, const Box& box) {
  const std::uint32_t level = level_for(box);
  const Place& place = places_[handle];
  if (place.level == level && place.cell == levels_[level].cell_of(box)) {
    levels_[level].cells[place.cell][place.index].box = box;
  } else {
    put(level, {box, handle, take(handle).slot});
  }
}

void BoxGrid::erase(Handle handle) {
  take(handle);
  places_[handle].index = std::exchange(free_, handle);
  --size_;
}

}  // namespace fairshot::detail
